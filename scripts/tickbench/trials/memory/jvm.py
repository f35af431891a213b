"""The JVM: samples from its recording, and a class histogram and a dump from jcmd."""

import re
from collections import Counter
from pathlib import Path

from tickbench.servers.tools import java_program
from tickbench.system.child import Child
from tickbench.trials.evidence import Evidence, Span
from tickbench.trials.memory.source import MIB, Source
from tickbench.trials.session import Session

HISTOGRAM = "histogram.txt"
_ROW = re.compile(r"^ *\d+: +\d+ +(\d+) +(\S+)", re.MULTILINE)
_TOTAL = re.compile(r"^Total +\d+ +\d+", re.MULTILINE)
_PADDING = "jdk.internal.vm.Filler"  # dead space that the collector chose not to compact
_PRIMITIVES = {
    **{"B": "byte", "C": "char", "D": "double", "F": "float"},
    **{"I": "int", "J": "long", "S": "short", "Z": "boolean"},
}


class JvmSource(Source):
    why_no_settled_heap = f"jcmd gave no class histogram; see {HISTOGRAM}"
    dump_ending = ".hprof"

    @property
    def tells_settled_heap(self) -> bool:
        return not self.server.container  # jcmd cannot reach into one

    def collect(self, session: Session) -> None:
        self._jcmd(session, session.evidence / HISTOGRAM, "GC.class_histogram")

    def dump(self, session: Session, file: Path) -> None:
        # The JVM takes a name as lying in its own folder, whose path might need quoting.
        self._jcmd(session, session.folder / "jcmd.log", "GC.heap_dump", file.name)

    def _jcmd(self, session: Session, log: Path, *words: str) -> None:
        if not isinstance(server := session.console.child, Child):
            return
        command = [
            str(java_program("jcmd", self.server.java_home)),
            str(server.process.pid),
            *words,
        ]
        with Child(command, folder=session.folder, log=log) as child:
            if not session.wait(lambda: child.exit_code() is not None):
                raise session.overdue("jcmd had not answered")

    def settled_heap(self, evidence: Evidence, settling: Span) -> float | None:
        return sum(self.holders(evidence).values()) or None

    def holders(self, evidence: Evidence) -> dict[str, float]:
        if not self.tells_settled_heap:
            return {}
        sizes = evidence.parsed(HISTOGRAM, read_histogram)
        return {name: size / MIB for name, size in sizes.items()}


def read_histogram(text: str) -> Counter[str]:
    """Bytes by class. One that is cut short gives nothing."""
    sizes: Counter[str] = Counter()
    for size, name in _ROW.findall(text) if _TOTAL.search(text) else []:
        if _PADDING not in name:
            sizes[_as_in_source(name)] += int(size)
    return sizes


def _as_in_source(name: str) -> str:
    element = name.lstrip("[")
    if not (dimensions := len(name) - len(element)):
        return name
    return _PRIMITIVES.get(element, element[1:-1]) + "[]" * dimensions
