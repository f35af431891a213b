"""Dumps of a running server's heap. They are counted once it has stopped, to disturb nothing."""

import contextlib
import shutil
import sys
import time
from pathlib import Path

import psutil

from tickbench.base.errors import UserError
from tickbench.system.child import Child
from tickbench.trials.censuses import Censuses, Mapping, Occasion, Taken, count
from tickbench.trials.evidence import Span
from tickbench.trials.memory import runtime_source_of
from tickbench.trials.memory.source import MIB
from tickbench.trials.session import Session

_DUMP_PER_RSS = 2  # a dump writes each reference in eight bytes


class Dumps:
    def __init__(self, session: Session, are_wanted: bool) -> None:
        self._session, self._source = session, runtime_source_of(session.server)
        self.are_possible = are_wanted and self._source.can_dump
        self._made: list[tuple[Path, Span, Occasion, list[Mapping]]] = []
        self._censuses = Censuses()

    def take(self, occasion: Occasion = "asked") -> None:
        if not self.are_possible:
            return
        session, child = self._session, self._session.console.child
        if shutil.disk_usage(session.folder).free < _DUMP_PER_RSS * MIB * child.usage().read()[1]:
            self.are_possible, self._censuses.failure = False, "no-room"
            return
        file = session.folder.resolve() / f"census-{len(self._made) + 1}{self._source.dump_ending}"
        start = time.time()
        self._source.dump(session, file)
        is_a_jvm = session.server.type.platform == "jvm"
        mappings = _mappings_of(child.process) if is_a_jvm and isinstance(child, Child) else []
        self._made.append((file, (start, time.time()), occasion, mappings))

    def count(self, keeps_the_last: bool) -> None:
        session, censuses = self._session, self._censuses
        for file, span, occasion, mappings in self._made:
            try:
                census = count(file, session.server, session.folder, mappings)
            except (UserError, FileNotFoundError, MemoryError):
                censuses.failure = "no-dump"
                break
            censuses.taken.append(Taken(span=span, occasion=occasion, census=census))
        asked = [file for file, _, occasion, _ in self._made if occasion == "asked"]
        if keeps_the_last and asked and asked[-1].exists():
            shutil.move(asked[-1], session.evidence / f"heap{asked[-1].suffix}")
        if self._made or censuses.failure:
            censuses.store(session.evidence)


def _mappings_of(process: psutil.Process) -> list[Mapping]:
    with contextlib.suppress(psutil.Error):
        maps = process.memory_maps(grouped=False) if sys.platform == "linux" else []
        spans = (each.addr.split("-") for each in maps)
        return [
            (int(start, 16), int(end, 16), each.rss, each.path)
            for (start, end), each in zip(spans, maps, strict=True)
        ]
    return []
