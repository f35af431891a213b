"""What stays of a value from a config or a settings file."""

import functools
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

from tickbench.base import paths
from tickbench.base.settings_files import flattened
from tickbench.report.sharing.harmless import harmless, rules_for, shipped_values
from tickbench.report.sharing.lines import HIDDEN
from tickbench.servers.properties import OWN_PROPERTIES
from tickbench.servers.server import is_jar_path

_IS_HIDDEN = re.compile(rf"-?{HIDDEN}-\d+")
_PLACE = re.compile(r"files[/\\]\d+[/\\][^/\\]+")
_NOWHERE = f"https://{HIDDEN}.invalid/"
_NAMED_FLAG = re.compile(
    r"(?:-XX:[A-Z][A-Za-z]{2,50}[=:]|-(?:javaagent|agentlib|agentpath|Xlog|Xloggc):"
    r"|(?:-D|--)(?P<key>[^=]+)(?:=|$))"
)
_USUAL_WORLDS = {"default", "minecraft:overworld", "world_nether", "world_the_end"}
_NESTED = re.compile(r"""((?:[^"']|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')*?) run (.+)""")
_SWITCHES = {"", "true", "false"}


class Values:
    """Replaces private values by `hidden-N`, so that a reader still sees which of them differ.

    They are numbered, since a digest would let anyone test guesses at a password.
    """

    def __init__(self, names: Collection[str] = (), tuned: Collection[str] = ()) -> None:
        """`names` are public already. `tuned` has each `FILE: KEY` that an experiment races."""
        self._names, self._tuned = {*names, *harmless().stand_ins}, tuned
        self._hidden: dict[str, str] = {}
        self.places: dict[str, str] = {}
        """Where each of the user's files must go for the run to be repeated, by its path."""
        self.command = functools.lru_cache(10_000)(self._command)

    def hidden(self, value: object) -> str:
        if _IS_HIDDEN.fullmatch(text := str(value)):
            return text
        return self._hidden.setdefault(text, f"{HIDDEN}-{len(self._hidden) + 1}")

    def text(self, value: str) -> str:
        return value if self._is_ours(value) else self.hidden(value)

    def flag(self, flag: str) -> str:
        """The harmless form of a flag, or of any other word of a command line."""
        if self._is_ours(flag) or any(each.fullmatch(flag) for each in harmless().flags):
            return flag
        if flag in self.places or (is_jar_path(flag) and re.match(r"[\w/.][^=]*$", flag)):
            return self.path(flag)
        if not (named := _NAMED_FLAG.match(flag)):
            is_kept = _IS_HIDDEN.fullmatch(flag) or flag == "{port}"
            return flag if is_kept else "-" * flag.startswith("-") + self.hidden(flag)
        name, value = named[0], flag[named.end() :]
        if named["key"]:
            name = name[:2] + self.key(named["key"]) + "=" * name.endswith("=")
        is_kept = value.lower() in _SWITCHES or value in ("{n}", "{port}")
        return name + (value if is_kept else self.hidden(value))

    def key(self, dotted: str) -> str:
        def part(name: str) -> str:
            is_plain = harmless().key.fullmatch(name) or name in _USUAL_WORLDS
            return name if is_plain else self.text(name)

        if dotted in shipped_values():
            return dotted
        parts = dotted.split(".")
        if parts[0] == "world-settings" and parts[1:] and parts[1] not in _USUAL_WORLDS:
            parts[1] = self.text(parts[1])
        return ".".join(map(part, parts))

    def setting(self, file: str, key: str, value: Any) -> Any:
        text = str(value).lower() if isinstance(value, bool) else str(value)
        if value is None or text.lower() in _SWITCHES or text in harmless().stand_ins:
            return value
        is_known = is_about_performance(file, key) or f"{file}: {key}" in self._tuned
        is_ours = text == OWN_PROPERTIES.get(key) or {key, text} <= shipped_values()
        return (
            value
            if is_ours or (is_known and harmless().values.fullmatch(text))
            else self.hidden(text)
        )

    def settings(self, file: str, keys: Mapping[str, Any]) -> dict[str, Any]:
        return {self.key(key): self.setting(file, key, it) for key, it in flattened(keys).items()}

    def path(self, path: str, is_named: bool = False) -> str:
        """The harmless form of a path. It is numbered, since two files may have one name."""
        if path not in self.places:
            *_, parent, name = "", *re.split(r"[/\\]", path)
            is_ours = parent in ("", "patches") and (paths.WORKFLOW / "patches" / name).is_dir()
            if _PLACE.fullmatch(path) or (is_named and is_ours) or path in shipped_values():
                return self.places.setdefault(path, name if is_ours else path)
            is_named = is_named or name.lower().endswith(harmless().file_endings)
            self.places[path] = f"files/{len(self.places) + 1}/{name if is_named else HIDDEN}"
        return self.places[path]

    def address(self, address: str) -> str:
        """The harmless form of a URL, or of where git finds a repository."""
        is_public = re.fullmatch(rf"https://{harmless().makers}[^?#@]*", address)
        if is_public or address.startswith(_NOWHERE) or self._is_ours(address):
            return address
        if "://" not in address and "@" not in address:
            return self.path(address)
        if local := re.match(r"http://(127\.0\.0\.1|localhost|\[::1\]):\d+(/|$)(?!.*@)", address):
            return local[0] + self.text(address[local.end() :])
        blanks = "".join(f"/{each}" for each in ("{minecraft}", "{build}") if each in address)
        return f"{_NOWHERE}{self.hidden(address)}{blanks}"

    def addon(self, entry: str) -> str:
        return self.path(entry) if is_jar_path(entry) else entry

    def load(self, name: str) -> str:
        return self.path(name, is_named=True) if re.search(r"[/\\]", name) else name

    def condition(self, condition: str) -> str:
        return self.command(f"execute {condition}").removeprefix("execute ")

    def _command(self, command: str) -> str:
        verb = command.partition(" ")[0].removeprefix("minecraft:")
        if not harmless().commands.fullmatch(verb):
            return self.text(command)
        nested = _NESTED.fullmatch(command) if verb == "execute" else None
        own, rest = nested.groups() if nested else (command, "")

        def piece(found: re.Match[str]) -> str:
            is_known = found[1] or found[0] in _command_words()
            return found[0] if is_known else self.hidden(found[0])

        return _command_piece().sub(piece, own) + (rest and f" run {self.command(rest)}")

    def fields(
        self,
        data: Any,
        model: str = "",
        words: Callable[[], Collection[str]] = tuple,
        **own_rules: Callable[[str], str],
    ) -> Any:
        """What JSON holds, by harmless.yaml's rules for that model. `words` are allowed too."""
        rules = rules_for(model)

        def chosen(value: Any, rule: str) -> Any:
            if isinstance(value, dict):
                return {key: chosen(each, rules.get(key, rule)) for key, each in value.items()}
            if isinstance(value, list | tuple):
                return [chosen(each, rule) for each in value]
            if not isinstance(value, str) or rule == "kept":
                return value
            if rule:
                return (own_rules.get(rule) or getattr(self, rule))(value)
            return value if self._is_ours(value) or value in words() else self.hidden(value)

        return chosen(data, "")

    def _is_ours(self, value: str) -> bool:
        is_listed = value in self._names or value in shipped_values()
        return not value or is_listed or bool(harmless().images.fullmatch(value))


@functools.cache
def is_about_performance(file: str, key: str) -> bool:
    lists = (keys for files, keys in harmless().settings.items() if files.fullmatch(file))
    return any(pattern.fullmatch(key) for keys in lists for pattern in keys)


@functools.cache
def _command_words() -> frozenset[str]:
    ours = (each for each in shipped_values() if harmless().commands.match(each))
    return frozenset(word for command in ours for word in re.findall(r"\w+", command))


@functools.cache
def _command_piece() -> re.Pattern[str]:
    """A pattern for the pieces of a command. Its group matches a piece that may be shown."""
    lists = harmless()
    number = r"\d{1,10}(?:\.\d+)?[bsLfd]?(?!\.\d)"
    known = [rf"{HIDDEN}-\d+", number, lists.command_pieces.pattern, lists.commands.pattern]
    return re.compile(
        rf"""((?:{"|".join([*known, *lists.names])})(?!\w))"""
        r"""|"(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|\w+(?:[.@-]\w+)*|[^ -~]+"""
    )
