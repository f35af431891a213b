"""The files and folders that JVM flags name for writing, led into the trial's folder."""

import glob
import re
import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from tickbench.servers.platforms import JFR_RECORDING, Launch
from tickbench.servers.sandbox import TEMPORARY_FOLDER, sandbox_of
from tickbench.servers.server import Server

_MOVED = "jvm-files"
# In each pattern, the last group that matches is the path.
_FILE = re.compile(
    r'-Xlog:[^:]*:(?:file=)?(?!std(?:out|err)\b|#)(?:"([^"]+)"|((?:\w:[\\/])?[^:"]+))'
    r"|-Xloggc:(.+)"
    r"|-XX:(?:HeapDumpPath|(?:Error|Log|ReplayData|PerfDataSave)File|DumpLoadedClassList)=(.+)"
    r"|-XX:(?:ArchiveClassesAtExit|AOTCacheOutput)=(.+)"
    r'|-XX:StartFlightRecording[:=](?:.*,)?filename=(?:"([^"]+)"|([^,]+))'
    r"|-agentpath:[^=]*asyncProfiler[^=]*=(?:.*,)?file=([^,]+)"
)
_SCRATCH_FOLDER = re.compile(
    r"-D(?:(?:java\.io|jna|org\.sqlite|jansi|jline)\.tmpdir|io\.netty\.native\.workdir)=(.+)"
    r'|-XX:FlightRecorderOptions[:=](?:.*,)?repository=(?:"([^"]+)"|([^,]+))'
)
# These flags also take a folder, in which the JVM would choose the name.
_NAMES_IN_A_FOLDER = {"-XX:HeapDumpPath": "heap.hprof", "-XX:StartFlightRecording": "own.jfr"}
_STREAMS = re.compile(r"/dev/(null|stdout|stderr|fd/\d+)|NUL", re.IGNORECASE)


def with_files_inside(server: Server, launch: Launch, folder: Path) -> tuple[Launch, list[Path]]:
    """Points the flags' files into the trial's folder. Returns the launch and the files to keep."""
    folder, files = folder.resolve(), list[Path]()
    opened = sandbox.folders if (sandbox := sandbox_of(server)) else []
    temporary = folder / TEMPORARY_FOLDER
    temporary.mkdir(exist_ok=True)

    def led_inside(flag: str) -> str:
        found = _FILE.match(flag) or _SCRATCH_FOLDER.match(flag)
        if not found or _STREAMS.fullmatch(named := found[group := found.lastindex or 0]):
            return flag
        path = (folder / named).resolve()
        is_inside = path.is_relative_to(folder) and not _is_for_another_system(named)
        if not is_inside and any(map(path.is_relative_to, opened)):
            return flag
        if found.re is _SCRATCH_FOLDER:
            path = path if is_inside else temporary
            path.mkdir(parents=True, exist_ok=True)
        else:
            usual = next((v for k, v in _NAMES_IN_A_FOLDER.items() if flag.startswith(k)), "")
            is_folder = usual and (path.is_dir() or not path.suffix)
            if not is_inside:
                path = folder / _MOVED / ("" if is_folder else PureWindowsPath(named).name)
            path = path / usual if is_folder else path
            path.parent.mkdir(parents=True, exist_ok=True)
            files.extend([path] if path != folder / JFR_RECORDING else [])
        # A relative path also holds in a container.
        start, end = found.span(group)
        return flag[:start] + path.relative_to(folder).as_posix() + flag[end:]

    command, environment = [*map(led_inside, launch.command)], launch.environment
    # The JVM ignores TMPDIR. A container's own /tmp goes with it.
    if server.type.platform == "jvm" and not server.container:
        command.insert(1, f"-Djava.io.tmpdir={temporary}")
    elif server.type.platform == "command" and not server.container:
        environment = {"JAVA_TOOL_OPTIONS": f'"-Djava.io.tmpdir={temporary}"', **environment}
    return replace(launch, command=command, environment=environment), files


def keep_files(files: Iterable[Path], evidence: Path) -> None:
    """Moves the JVM's files into the evidence. It fills in %p, %t and %hn, and numbers its logs."""
    for named in files:
        for file in named.parent.glob(re.sub("(%[pt]|%hn)+", "?*", glob.escape(named.name))):
            for each in (file, *named.parent.glob(f"{glob.escape(file.name)}.[0-9]*")):
                if each.is_file():
                    shutil.move(each, evidence / f"jvm-{each.name}")


def _is_for_another_system(path: str) -> bool:
    """Whether a path is for another system, such as one with a drive from a Windows script."""
    return bool(PureWindowsPath(path).drive) and not Path(path).is_absolute()
