"""Text without what would tell a stranger about a person or a machine."""

import getpass
import ipaddress
import platform
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

_SEPARATOR = r"(?:/|\\{1,2})"
_PART = r"[^\s/\\\"'<>|:;,()\[\]]+"
_HOME = re.compile(
    rf"(?:\b[A-Za-z]:)?{_SEPARATOR}(?:home|Users){_SEPARATOR}"
    rf"({_PART}(?: {_PART}){{0,3}}(?={_SEPARATOR})|{_PART})"
)
_PATH = re.compile(
    rf"(?:(?<=file://)|(?<![\w./\\~…)\]}}*-]))(?:~|[A-Za-z]:|(?:/|\\\\){_PART})"
    rf"(?:{_SEPARATOR}{_PART})*{_SEPARATOR}({_PART})"
)
_ADDRESS = re.compile(
    r"(?<![\w.-])(?<!ersion )(?:\d{1,3}(?:\.\d{1,3}){3}(?![\w-]|\.\d)"
    r"|[\da-fA-F]{0,4}(?::[\da-fA-F]{0,4}){2,7}(?:%\w+)?(?![\w.]))"
)
_LOGIN = re.compile(r"(?<=://)[^\s/@]{1,200}@|(?<![\w.+-])[\w.+-]{1,64}@[a-z][\w-]*(?:\.[\w-]+)+")
_QUERY = re.compile(r"(://[^\s?]{1,500})\?\S+")
_SECRET = re.compile(r"(?i)((?:password|passwd|secret|token|api.?key)[\w.-]{0,30}=)[^\s\"']+")
_SECRET_KEY = re.compile(r"(?i)password|secret|token|api.?key")
# These name nobody, and are common in logs.
_NOBODY = {"root", "user", "admin", "minecraft", "server", "paper", "runner", "localhost", "main"}


class Cleaner:
    def __init__(
        self, mentions: str = "", kept: Iterable[str] = (), hosts: Iterable[str] = ()
    ) -> None:
        """It hides this machine's names, and those of the users whose homes are in `mentions`.

        `kept` has versions that look like addresses, and names that the config chose. `hosts`
        has other machines, as ssh names them.
        """
        self._kept = set(kept)
        own = [getpass.getuser(), Path.home().name, platform.node(), platform.node().split(".")[0]]
        own += [part for host in hosts for part in re.split("[@/:]", host) if part != "ssh"]
        names = {*own, *_HOME.findall(mentions)} - self._kept
        hidden = [name for name in names if len(name) > 2 and name.lower() not in _NOBODY]
        choices = "|".join(map(re.escape, sorted(hidden, key=len, reverse=True)))
        self._names = re.compile(rf"(?<![\w-])(?:{choices or '(?!)'})(?![\w-])")

    def __call__(self, text: str) -> str:
        if "/" in text or "\\" in text:
            text = _PATH.sub(r"…/\1", _HOME.sub("~", _QUERY.sub(r"\1", text)))
        if "@" in text:
            text = _LOGIN.sub(lambda found: "" if found[0].endswith("@") else "[address]", text)
        if "=" in text:
            text = _SECRET.sub(r"\1…", text)
        return self._names.sub("[name]", _ADDRESS.sub(self._address, text))

    def throughout(self, data: Any, renamed: Mapping[str, str]) -> Any:
        """Of what JSON holds. `renamed` has whole strings that get another in their place."""
        if isinstance(data, dict):
            values = ("" if _is_secret(*each) else each[1] for each in data.items())
            keys, cleaned = (self.throughout([*each], renamed) for each in (data, values))
            return dict(zip(keys, cleaned, strict=True))
        if isinstance(data, list):
            return [self.throughout(each, renamed) for each in data]
        return self(renamed.get(data, data)) if isinstance(data, str) else data

    def _address(self, found: re.Match[str]) -> str:
        words = found[0]
        # Java writes a port behind an IPv6 address, and no bracket.
        is_address = _is_address(words) or _is_address(words.rpartition(":")[0])
        return "[address]" if is_address and words not in self._kept and words != "::" else words


def _is_address(words: str) -> bool:
    try:
        ipaddress.ip_address(words)
    except ValueError:
        return False
    return True


def _is_secret(key: str, value: object) -> bool:
    return isinstance(value, str) and bool(_SECRET_KEY.search(key))
