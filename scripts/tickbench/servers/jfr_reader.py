"""Runs our reader of JFR recordings."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

from tickbench.base.errors import UserError
from tickbench.profiling.frames import WAIT_EVENTS
from tickbench.profiling.jfr import Folded, parse_folded
from tickbench.servers.tools import JFR_READER, java_program
from tickbench.system.child import run_to_end

# The run is over before a concurrent collector would pay off.
_SHORT_RUN = ("-XX:+UseParallelGC", "-Xms200m")


def fold(
    file: Path, window: tuple[float, float], threads: str | None, edges: Iterable[float] = ()
) -> Folded:
    """The samples within the window, and all waits of the threads whose names match."""
    JFR_READER.install()
    with tempfile.TemporaryDirectory(prefix="tickbench-") as name:
        folder = Path(name)
        (folder / "edges").write_text("".join(f"{edge:.6f}\n" for edge in edges))
        ends = [str(end).replace("inf", "Infinity") for end in window]
        java: list[str | Path] = [java_program(), *_SHORT_RUN, "-cp", JFR_READER.folder]
        command = [*java, "FoldSamples", file.resolve(), "folded", "edges", *ends, *WAIT_EVENTS]
        try:
            run_to_end(command, folder=folder, log=folder / "log")
        except UserError as error:
            cause = str(error).splitlines()[-1]
            raise UserError(f"{file} is damaged. The JDK's reader says: {cause:.200}") from None
        with (folder / "folded").open(encoding="utf-8") as lines:
            return parse_folded(lines, threads)
