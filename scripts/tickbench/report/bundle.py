"""A results folder that is small and safe to pass on, with what it takes to repeat the run."""

import contextlib
import json
import re
import shutil
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import yaml

from tickbench.analysis.results import Results
from tickbench.base import paths
from tickbench.planning.repeating import config_of, own_files
from tickbench.planning.run_file import RUN_FILE
from tickbench.planning.runs import Run
from tickbench.planning.sources import Sources
from tickbench.report.authorship import EXPORT_OPENING
from tickbench.report.sharing import cleaner_for
from tickbench.servers.downloads.lock import lock_text
from tickbench.servers.properties import WORLD_FOLDER
from tickbench.trials.attempts import RECORD
from tickbench.trials.outcome import Outcome
from tickbench.trials.seal import breaches, seal_of

# No figure is derived from these.
_LEFT_OUT = (
    "*.jfr",
    "*.cpuprofile",
    "*.heapsnapshot",
    "jvm-*",
    "hs_err_*",
    "crash-*",
    "server.properties",
    f"{WORLD_FOLDER}/*",
)
_TERRAIN = (".mca", ".mcc", ".linear")
_HEADER = f"""\
{EXPORT_OPENING} To repeat it, copy this folder without results/, and in the copy:
#     tickbench run
# A Mojang-based server also needs 'accept_eula: true', which only you may set.
"""


class Bundle:
    def __init__(self, run: Run, results: Results) -> None:
        self._run, self._results, self._cleaner = run, results, cleaner_for(results)
        self._files = own_files(run.plan)
        self._places = {path: _place(path, n) for n, path in enumerate(self._files, 1)}

    def write(self, folder: Path) -> None:
        plan, root = self._run.plan, folder / paths.RESULTS
        run = self._run.model_copy(update={"plan": plan.changed(sources=Sources())})
        self._write_data(root / RUN_FILE, json.loads(run.model_dump_json(by_alias=True)))
        for outcome in self._results.outcomes:
            self._write_attempt(outcome, root / outcome.address)
        for file in (each for each in plan.benchmark_files.values() if each.exists()):
            self._copy(file, root / file.parent.name / file.name)
        paths.write_atomically(folder / paths.OWN_CONFIG, "".join(self._config()))
        if artifacts := {k: a for s in plan.servers.values() for k, a in s.artifacts.items()}:
            self._write_data(folder / paths.LOCK, json.loads(lock_text(artifacts)))

    def _config(self) -> Iterator[str]:
        yield _HEADER
        for path, place in self._places.items():
            if "/" in place:
                yield f"# It needs your own {' '.join(f'{place}: {self._files[path]}'.split())}\n"
        config = self._clean(config_of(self._run.plan))
        yield yaml.safe_dump(config, sort_keys=False, allow_unicode=True, default_flow_style=None)

    def _write_attempt(self, outcome: Outcome, target: Path) -> None:
        source, record = outcome.attempt.folder, outcome.attempt.record
        target.mkdir(parents=True)
        for file in (
            each for each in source.rglob("*") if each.is_file() and not each.is_symlink()
        ):
            name = file.relative_to(source).as_posix()
            if not any(fnmatchcase(name, pattern) for pattern in _LEFT_OUT):
                self._copy(file, target / name)
        # A new seal must not make damaged evidence whole.
        if record and record.seal and not any(breaches(source, record.seal)):
            stored = json.loads((target / RECORD).read_bytes())
            stored["seal"] = {name: each.model_dump() for name, each in seal_of(target).items()}
            paths.write_atomically(target / RECORD, json.dumps(stored))

    def _copy(self, file: Path, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        if file.suffix in _TERRAIN:
            shutil.copyfile(file, target)
            return
        text = file.read_bytes().decode(errors="surrogateescape")
        parts = [text] if file.suffix in (".json", ".csv") else text.split("\n")
        cleaned = "\n".join(map(self._clean_text, parts))
        target.write_bytes(cleaned.encode(errors="surrogateescape"))

    def _clean_text(self, text: str) -> str:
        """JSON is cleaned value by value, so that it stays JSON."""
        if text.startswith("{"):
            with contextlib.suppress(ValueError):
                return json.dumps(self._clean(json.loads(text)))
        return self._cleaner(text)

    def _write_data(self, file: Path, data: object) -> None:
        paths.write_atomically(file, json.dumps(self._clean(data)))

    def _clean(self, data: Any) -> Any:
        return self._cleaner.throughout(data, self._places)


def _place(path: str, number: int) -> str:
    """Two files may have one name. A patch of ours needs no more than its name."""
    *_, parent, name = "", *re.split(r"[/\\]", path)
    is_ours = parent == "patches" and (paths.WORKFLOW / parent / name).is_dir()
    return name if is_ours else f"files/{number}/{name}"
