"""The command that starts a folder's server: its jar, its flags, its Java and its world."""

import contextlib
import re
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from tickbench.base.errors import UserError
from tickbench.base.properties import parse_properties
from tickbench.servers.jvm_flags import heap_shares, place_of_java, with_jar_last, words_in
from tickbench.servers.starts import batch, shell
from tickbench.servers.starts.words import Unreadable, text_of, unknown_in

_OF_SHELLS, _OF_WINDOWS = (".sh", ".command"), (".bat", ".cmd", ".ps1")
_OWN_ARGUMENTS = "user_jvm_args.txt"
_LOADERS_ARGUMENTS = re.compile(r"@.*(unix|win)_args\.txt")
_TOOL = re.compile(r"install|packwiz|buildtools|updater|serverstarter|backup", re.IGNORECASE)
_FOR_STARTING = re.compile(r"start|run|launch|server", re.IGNORECASE)
_JAVA_IN_A_PATH = re.compile(r"(?:jdk|jre|java|temurin|zulu|corretto)[-_@/\\]?(\d\d)(?!\d)", re.I)
# As Bukkit's and vanilla's Main name them.
_CONTAINER = ("-W", "--world-dir", "--universe", "--world-container")
_LEVEL = ("-w", "--world", "--level-name")
_MOVES_FILES = re.compile(
    r"-[cPbSC]|--?(config|plugins|add-.*plugin.*|paper-dir|[\w-]+-settings.*)"
)
# Anything else may hold a secret, or run a program.
_SAFE = re.compile(
    r"-X(?!X:On)[\w:+*=.,/\\-]+|--(add|enable)-[\w=./,-]+|-server"
    r"|-D(?!\S*(?i:pass|secret|token|key|pin|auth))[\w.-]+(=(true|false|\d{1,6}|UTF-8))?"
    r"|-Dusing\.aikars\.flags=https://mcflags\.emc\.gs"
)


@dataclass
class Start:
    sources: list[str] = field(default_factory=list)
    launcher: str | None = None
    """The jar, or the installer's file of arguments."""
    flags: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """The names of flags, without their values."""
    java: int | None = None
    container: str | None = None
    level: str | None = None
    unread: str | None = None
    """Why the user must give the command."""


def read_start(folder: Path, java_line: str | None = None) -> Start:
    if java_line is not None:
        return _given(java_line, folder)
    scripts = [f for f in folder.iterdir() if f.suffix.lower() in _OF_SHELLS + _OF_WINDOWS]
    # An installer leaves run.sh, and people write a start.sh of their own.
    scripts.sort(key=lambda f: ("start" not in f.name.lower(), f.suffix != ".sh", f.name))
    unread = None
    for script in filter(Path.is_file, scripts):
        try:
            if start := _from_script(script):
                return start
            if _FOR_STARTING.search(script.name):
                unread = unread or f"{script.name} has no java command that starts a server"
        except Unreadable as why:
            unread = f"{script.name} cannot be read without running it: {why}"
            break
    if start := _from_a_pack(folder):
        return start
    return Start(unread=unread) if unread else _start_from([f"@{_OWN_ARGUMENTS}"], folder, [])


def _given(line: str, folder: Path) -> Start:
    try:
        words = words_in(line)
        if variable := re.search(r"\$[\w{(]\w*|%\w\w+%", line):
            raise Unreadable(f"it has the variable {variable[0]}, so write its value")
        return _start_from(words, folder, ["--java-line"])
    except (ValueError, Unreadable) as why:
        raise UserError(f"--java-line cannot be used: {why}.") from None


def _from_script(script: Path) -> Start | None:
    folder, text = script.parent, text_of(script.parent, script.name) or ""
    is_of_a_shell = script.suffix.lower() in _OF_SHELLS
    try:
        commands = shell.commands_in(text, folder) if is_of_a_shell else batch.commands_in(text)
    except Unreadable:
        if "java" in text.lower():
            raise
        return None
    starts = [_start_from(it, folder, [script.name]) for it in commands if _starts_a_server(it)]
    if any(start != starts[0] for start in starts):
        raise Unreadable("it has several java commands")
    return starts[0] if starts else None


def _starts_a_server(words: list[str]) -> bool:
    words = with_jar_last(words)
    if "-jar" in words:
        return not _TOOL.search(Path("".join(words[words.index("-jar") + 1 :][:1])).name)
    is_java = place_of_java(words) >= 0 and not {"-version", "--version"} & {*words}
    return any(map(_LOADERS_ARGUMENTS.fullmatch, words)) or (
        is_java and any(map(unknown_in, words[1:]))
    )


def _from_a_pack(folder: Path) -> Start | None:
    """The settings of ServerStarter, ServerPackCreator, and the older packs of All the Mods."""
    with contextlib.suppress(yaml.YAMLError, LookupError, TypeError, ValueError, Unreadable):
        if text := text_of(folder, name := "server-setup-config.yaml"):
            launch = yaml.safe_load(text)["launch"]
            words = [
                f"-Xm{end}{launch[key]}"
                for end, key in (("x", "maxRam"), ("s", "minRam"))
                if launch.get(key)
            ]
            return _start_from([*words, *map(str, launch.get("javaArgs") or [])], folder, [name])
        for name in ("variables.txt", "settings.cfg"):
            lines = re.sub(r"\\", r"\\\\", text_of(folder, name) or "")
            keys = {
                key: it.rstrip("; ").strip("\"'") for key, it in parse_properties(lines).items()
            }
            heap = f"-Xmx{keys['MAX_RAM']}" if keys.get("MAX_RAM") else ""
            line = f"{keys.get('ADDITIONAL_ARGS', '')} {heap} {keys.get('JAVA_ARGS', '')}"
            if "JAVA_ARGS" in keys and "$" not in line:
                return _start_from(words_in(line), folder, [name])
    return None


def _start_from(words: list[str], folder: Path, sources: list[str]) -> Start:
    start, program = Start(sources), place_of_java(words)
    if program < 0 and words and not words[0].startswith(("-", "@")):  # a variable names it
        program = next((at for at, it in enumerate(words) if unknown_in(it)), 0)
    version = _JAVA_IN_A_PATH.search(words[program]) if program >= 0 else None
    start.java, rest = int(version[1]) if version else None, with_jar_last(words[program + 1 :])
    while rest:
        word = rest.pop(0)
        if word == "-jar" or _LOADERS_ARGUMENTS.fullmatch(word):
            launcher = "".join([rest.pop(0)] if rest else []) if word == "-jar" else word[1:]
            start.launcher = None if unknown_in(launcher) else launcher
            _take_arguments(rest, start)
            break
        if name := unknown_in(word):
            raise Unreadable(f"its java command has {name}")
        if word.startswith("@"):
            rest[:0] = _arguments_in(folder, word[1:], start)
        elif re.fullmatch(r"--add-(modules|opens|exports)", word) and rest:
            rest[0] = f"{word}={rest[0]}"
        elif _SAFE.fullmatch(word) and not heap_shares([word]):
            start.flags.append(word)
        elif word.startswith("-"):
            start.left_out.append(re.split(r"=|(?<!^-XX):", word)[0])
    return start


def _arguments_in(folder: Path, name: str, start: Start) -> list[str]:
    if (text := text_of(folder, name)) is None and name != _OWN_ARGUMENTS:
        raise Unreadable(f"its flags are in {name}, which is not in the folder")
    if text is None or name in start.sources:
        return []
    start.sources.append(name)
    try:
        return words_in(re.sub(r"\s#.*", "", text))
    except ValueError as why:
        raise Unreadable(f"{name} {why}") from None


def _take_arguments(words: list[str], start: Start) -> None:
    rest = iter(words)
    for word in rest:
        key, has_value, value = word.partition("=")
        if key in _CONTAINER + _LEVEL:
            word = value = value if has_value else next(rest, "")
            setattr(start, "level" if key in _LEVEL else "container", value)
        elif key in ("-p", "--port", "--server-port", "-h", "--host", "--server-ip"):
            if not has_value:
                next(rest, "")
            continue
        elif _MOVES_FILES.fullmatch(key):
            raise Unreadable(f"it has {key}, but a trial reads its files from their usual places")
        if name := unknown_in(word):
            raise Unreadable(f"the server's arguments have {name}, which may choose its world")
