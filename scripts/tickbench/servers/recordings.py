"""A server's profile, read by the means of its platform."""

import tempfile
from pathlib import Path

from tickbench.base.errors import UserError
from tickbench.profiling.jfr import check_whole, parse_folded
from tickbench.profiling.recording import WHOLE, Recording
from tickbench.profiling.v8 import read_v8
from tickbench.servers.platforms import JFR_RECORDING, V8_PROFILE
from tickbench.servers.settings import ServerType
from tickbench.servers.tools import JFR_READER, java_program
from tickbench.system.child import run_to_end

_FILES = {"jvm": JFR_RECORDING, "node": V8_PROFILE}
# The run is over before a concurrent collector would pay off.
_SHORT_RUN = ("-XX:+UseParallelGC", "-Xms200m")


def profile_file(kind: ServerType) -> str | None:
    """Its name among a trial's evidence. None for a type that cannot be profiled."""
    return _FILES.get(kind.platform)


def needs_jdk(kind: ServerType) -> bool:
    """Whether a JDK must be installed before its profiles can be read."""
    return profile_file(kind) != V8_PROFILE and not JFR_READER.is_installed()


def read_recording(kind: ServerType, file: Path, window: tuple[float, float] = WHOLE) -> Recording:
    return (read_v8 if profile_file(kind) == V8_PROFILE else read_jfr)(file, window)


def read_jfr(file: Path, window: tuple[float, float] = WHOLE) -> Recording:
    check_whole(file)
    JFR_READER.install()
    with tempfile.TemporaryDirectory(prefix="tickbench-") as name:
        folder = Path(name)
        ends = [str(end).replace("inf", "Infinity") for end in window]
        java: list[str | Path] = [java_program(), *_SHORT_RUN, "-cp", JFR_READER.folder]
        command = [*java, "FoldSamples", file.resolve(), "folded", *ends]
        try:
            run_to_end(command, folder=folder, log=folder / "log")
        except UserError as error:
            cause = str(error).splitlines()[-1]
            raise UserError(f"{file} is damaged. The JDK's reader says: {cause:.200}") from None
        with (folder / "folded").open(encoding="utf-8") as lines:
            return parse_folded(lines)
