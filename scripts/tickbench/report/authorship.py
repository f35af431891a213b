"""Whether tickbench wrote a file, judged by its content. Only such a file is ever replaced."""

import json
import re
import zipfile
from collections.abc import Callable
from pathlib import Path

from tickbench.base import paths
from tickbench.base.errors import UserError
from tickbench.kinds.registry import KINDS

SOFTWARE = "tickbench"
"""The `Software` field of our PNG files."""
EXPORT_OPENING = "# The run that left these results."
DOCTORS_REPORT = "report.txt"
_START_BYTES = 4096
_OF_TRIALS = "experiment,kind,server,server_type,config,repeat,status,"
# How every release has begun each table.
_HEADERS = {
    **dict.fromkeys(("trials", "attempts", "older_methods"), _OF_TRIALS),
    "verdicts": "experiment,kind,config,metric,server,baseline,",
    "slow_ticks": "experiment,server,repeat,at_s,ms,cause,",
    **dict.fromkeys(("holders", "waste"), "experiment,server,config,repeat,addon,holder,"),
    "leaks": "experiment,server,addon,holder,mib_per_hour,",
    "profiles": "experiment,server,config,repeat,level,name,",
    **dict.fromkeys(("kernel_push", "kernel_paths"), ".*,backend,calls,median_ms,"),
    "kernel_push_precision": "scenario,mobs,.*distance,",
    "kernel_storage": "world,chunks,data,bits,",
    **{
        sheet.name: ",".join(list(sheet.columns)[:5])
        for kind in KINDS.values()
        for sheet in kind.presentation.sheets
    },
}
_CHART = re.compile(
    r"kernel_(?:push|paths)\.png"
    r"|(.+)\.(?:(?:trials|timeline|probes|parity-\d+)\.png|flame-\d+\.svg)"
)
_MARKS = {
    ".md": rb"# tickbench summary\r?\n",
    ".html": rb'(?s).*<meta name="generator" content="tickbench ',
    ".svg": rb'<svg xmlns="[^"]+" width="\d+" height="\d+" viewBox="[\d ]+" font-family="monospace"'
    rb' font-size="\d+"( data-scale="[^"]+")?>\s*<rect width="100%" height="100%" fill="white"/>',
    ".json": rb'\{"findings":\[',
    ".png": b"(?s).*tEXtSoftware\0" + SOFTWARE.encode(),
}


def is_our_output(file: Path) -> bool:
    """Whether it is a summary, a report, a table or a picture of ours."""
    with file.open("rb") as stream:
        start = stream.read(_START_BYTES)
    if file.suffix == ".csv":
        header = _HEADERS.get(file.stem)
        return bool(header and re.match(header.encode(), start))
    if b"tEXtSoftware\0Matplotlib" in start:
        return is_named_as_a_chart(file)  # earlier releases did not sign theirs
    return bool((mark := _MARKS.get(file.suffix.lower())) and re.match(mark, start))


def is_named_as_a_chart(file: Path) -> bool:
    """Whether it has the place and name that the first release gave an experiment's chart."""
    if file.parent.name != paths.CHARTS.name or not (named := _CHART.fullmatch(file.name)):
        return False
    return not named[1] or (file.parents[1] / paths.TRIALS.name / named[1]).is_dir()


def is_our_run(file: Path) -> bool:
    """Whether a run.json is ours. A damaged one is, since writing it again is the remedy."""
    try:
        content = json.loads(file.read_bytes())
    except (ValueError, RecursionError):
        return True
    return isinstance(content, dict) and bool({"format", "plan"} & content.keys())


def is_our_export(file: Path) -> bool:
    """Whether a zip file is our export, with no files added since."""
    ours = (f"{paths.RESULTS}/", f"{paths.OWN_CONFIG.parent}/", paths.LOCK.name)
    try:
        with zipfile.ZipFile(file) as archive, archive.open(paths.OWN_CONFIG.as_posix()) as config:
            is_export = config.read(len(EXPORT_OPENING)) == EXPORT_OPENING.encode()
            return is_export and all(name.startswith(ours) for name in archive.namelist())
    except (zipfile.BadZipFile, KeyError, RuntimeError):
        return False


def is_our_checkup(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive, archive.open(DOCTORS_REPORT) as report:
            return b" it can be installed" in report.read(2**20)
    except (zipfile.BadZipFile, KeyError, RuntimeError):
        return False


def require_replaceable(file: Path, is_ours: Callable[[Path], bool] = is_our_output) -> None:
    if file.exists() and not (file.is_file() and is_ours(file)):
        raise UserError(
            f"{file} is in the way: tickbench did not write it, and so will not replace it. "
            "Move it, or write somewhere else."
        )
