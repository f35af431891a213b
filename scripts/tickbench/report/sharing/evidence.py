"""An attempt's files, with only what may be passed on."""

import contextlib
import csv
import functools
import io
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tickbench.base.properties import parse_properties
from tickbench.report.sharing.harmless import harmless
from tickbench.report.sharing.lines import GAP, Lines
from tickbench.report.sharing.values import Values, is_about_performance
from tickbench.servers.contents import Contents
from tickbench.servers.platforms import JVM_FACTS, TRACE
from tickbench.servers.properties import WORLD_FOLDER
from tickbench.servers.sandbox import SANDBOX_LOG
from tickbench.servers.server import Server
from tickbench.trials.attempts import FIGURES_CACHE, RECORD
from tickbench.trials.censuses import CENSUSES
from tickbench.trials.evidence import BATCHES, BOT_LOG, CONSOLE_LOG, CONTENTS, Evidence
from tickbench.trials.stacks import STACKS

_HISTOGRAM, _HOLDERS = "histogram.txt", "holders.json"
_HISTOGRAM_ROW = re.compile(r"^(?: *\d+: +\d+ +\d+ +[\w$.\[;/+]+|Total +\d+ +\d+)", re.MULTILINE)
_NUMBER = re.compile(r"(-?[\d.]{1,30}(e[-+]?\d+)?(?<!\.)|nan|inf)?")
# A bot's event whose only texts are its own name and the bot's.
_PLAIN_EVENT = re.compile(r'\{"event": ?"\w+"(?:[^"]|"(?:bot|what)": ?"\w+"|"\w+":)*\}')
_DAMAGED = '{"event"…}'
_JVM_FACTS = ("jvm", "heap_mib", "collector")


def is_passed_on(name: str) -> bool:
    """Whether a file may be shared. Recordings, dumps and JVM logs hold anything the server had."""
    if "/" in name or name.startswith("jvm-") or name in (RECORD, FIGURES_CACHE):
        return False
    return name.endswith((".csv", ".json", ".jsonl")) or name in (
        *(CONSOLE_LOG, BOT_LOG, JVM_FACTS, _HISTOGRAM, SANDBOX_LOG),
    )


class Files:
    """Chooses from the files of one attempt."""

    def __init__(
        self, folder: Path, server: Server, values: Values, renamed: Callable[[str], str] = str
    ) -> None:
        """`renamed` rewrites a batch's purpose with the names under which its loads are shown."""
        self._folder, self._server, self.values, self._renamed = folder, server, values, renamed

    @functools.cached_property
    def lines(self) -> Lines:
        server, contents = self._server, self._contents
        names = {server.name, *server.settings.without}
        for addon in contents.addons if contents else []:
            names |= {addon.file, addon.name, addon.name.replace(" ", "_"), *addon.needs}
            names |= {addon.version, addon.version.rpartition(" ")[2]}
        flags = (each for each in server.jvm_flags if self.values.flag(each) == each)
        names |= {re.sub("^-XX:[+-]?", "", flag) for flag in flags}
        shown = {(name, name) for name in names} | {(WORLD_FOLDER, WORLD_FOLDER)}
        if contents:
            # A console may print a question mark for each letter that is not ASCII.
            spellings = (
                re.sub("[^ -~]", mark, contents.level) for mark in (r"\g<0>", "?", "\ufffd")
            )
            shown |= {(each, self._level) for each in spellings}
        knobs = filter(None, [server.type.threads, server.type.chunk_threads])
        return _lines(
            _Same(server.name, server), tuple(k.reported for k in knobs), frozenset(shown)
        )

    def chosen(self, name: str, text: str) -> str:
        """The harmless part of a file of evidence. One that was damaged or cut stays so."""
        if name.endswith(".csv"):
            return self._table(name, text)
        if name.endswith(".json"):
            return self._json(name, text)
        if name == SANDBOX_LOG:
            return ""  # only whether it exists is read
        if name == _HISTOGRAM:
            return "".join(f"{row}\n" for row in _HISTOGRAM_ROW.findall(text))
        if name == JVM_FACTS:
            facts = parse_properties(text).items()
            return "".join(f"{k}={it}\n" for k, it in facts if k in _JVM_FACTS or it.isdecimal())
        if name == BOT_LOG:
            return "\n".join(map(self._event, text.split("\n")))
        if name.endswith(".jsonl"):
            return "\n".join(line and self._json(name, line) for line in text.split("\n"))
        return "\n".join(self.lines.log(text.split("\n"))) + "\n" * text.endswith("\n")

    @functools.cached_property
    def _contents(self) -> Contents | None:
        with contextlib.suppress(OSError, ValueError):
            return Contents.model_validate_json((self._folder / CONTENTS).read_bytes())
        return None

    @property
    def _level(self) -> str:
        return self.values.text(self._contents.level if self._contents else WORLD_FOLDER)

    def _event(self, line: str) -> str:
        if not line or _PLAIN_EVENT.fullmatch(line):
            return line
        is_event = line.startswith('{"event"') and line.endswith("}")
        return self._json(BOT_LOG, line) if is_event else self.lines.message(line)

    def _json(self, name: str, text: str) -> str:
        try:
            return json.dumps(self._data(name, json.loads(text)))
        except (ValueError, LookupError, TypeError, AttributeError):
            return _DAMAGED

    def _data(self, name: str, data: Any) -> Any:
        if name == STACKS:
            timed = data["ticks"]["recording"]["stacks"] if data.get("ticks") else []
            for stack in [*data["recording"]["stacks"], *timed]:
                stack[0] = self._thread(stack[0])
            return self.values.fields(data, "stacks")
        if name == CENSUSES:
            return self.values.fields(data, "censuses")
        if name == CONTENTS:
            level, settings = self._level, data.pop("settings", {})
            chosen = {file: self._settings(file, keys) for file, keys in settings.items()}
            return self._fields(data) | {"level": level, "settings": chosen}
        if name == BATCHES:
            data["purpose"] = self._renamed(data["purpose"])
        return self._fields(data if name in (BOT_LOG, _HOLDERS) else self._with_plain_keys(data))

    def _fields(self, data: Any) -> Any:
        def line(text: str) -> str:
            return "\n".join(self.lines.line(each.strip()) for each in text.split("\n"))

        return self.values.fields(data, "evidence", line=line, message=self.lines.message)

    def _with_plain_keys(self, data: Any) -> Any:
        if isinstance(data, dict):
            return {self.values.key(key): self._with_plain_keys(it) for key, it in data.items()}
        return [*map(self._with_plain_keys, data)] if isinstance(data, list) else data

    def _settings(self, file: str, keys: dict[str, str]) -> dict[str, str]:
        """A settings file's known keys, since a plugin's file may be keyed by anything."""
        is_the_games = any(files.fullmatch(file) for files in [*harmless().settings][1:])
        kept = {k: it for k, it in keys.items() if is_the_games or is_about_performance(file, k)}
        return self.values.settings(file, kept)

    def _thread(self, name: str) -> str:
        """A thread's harmless name, by which a tick thread is still known for one."""
        pattern = self._server.type.tick_threads
        if not pattern or not re.fullmatch(pattern, name):
            return self.values.text(name)
        return self.lines.by_pattern(name, re.compile(f"^(?:{pattern})$"))

    def _table(self, name: str, text: str) -> str:
        @functools.cache
        def word(cell: str, is_heading: bool) -> str:
            if name == TRACE and not is_heading:
                return self._thread(cell)
            return self.values.key(cell) if is_heading else self.values.text(cell)

        written = io.StringIO()
        try:
            csv.writer(written, lineterminator="\n").writerows(
                [
                    cell
                    if _NUMBER.fullmatch(cell) and cell.count(".") < 2
                    else word(cell, not row or (name == TRACE and not column))
                    for column, cell in enumerate(cells)
                ]
                for row, cells in enumerate(csv.reader(text.splitlines()))
            )
        except csv.Error:
            return GAP
        return written.getvalue().removesuffix("" if text.endswith("\n") else "\n")


@dataclass(frozen=True)
class ChosenEvidence(Evidence):
    """What an export of this evidence would give, without writing one."""

    files: Files = field(kw_only=True)
    has_own_kind: bool = field(kw_only=True)

    def text(self, name: str) -> str:
        text = super().text(name)
        if self.has_own_kind and name not in (CONSOLE_LOG, BOT_LOG, BATCHES, CONTENTS):
            return text  # only the user's kind reads it, and chooses what to show
        # Only numbers are ever read from a table, and those are the largest files.
        return text if name.endswith(".csv") else self.files.chosen(name, text)


@dataclass(frozen=True)
class _Same:
    """A server as the key of a cache."""

    name: str
    server: Server = field(hash=False)


@functools.lru_cache(64)
def _lines(of: _Same, reported: tuple[str, ...], names: frozenset[tuple[str, str]]) -> Lines:
    """The line filter of a server. Its trials print the same lines, so they share it."""
    return Lines(of.server.dialect, [*map(re.compile, reported)], dict(sorted(names)))
