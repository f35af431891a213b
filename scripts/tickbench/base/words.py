"""Values as words for people."""

import re
import shlex
import subprocess
import sys
from collections.abc import Sequence
from datetime import UTC, datetime

# A terminal's colour codes, and then the characters that steer a terminal or reorder a line.
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[mK]")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(value: object) -> str:
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", _COLOUR_CODE.sub("", str(value)))


def one_line(value: object) -> str:
    return " ".join(printable(value).split())


def number(value: float | None) -> str:
    """A number with three significant digits, or all the whole ones."""
    if value is None:
        return "n/a"
    if abs(value) >= 99.95:
        return f"{value:,.0f}"
    return f"{value:#.3g}" if abs(value) >= 0.001 else f"{value:.2g}"


def from_to(interval: tuple[float, float] | None) -> str:
    return " to ".join(map(number, interval or [None]))


def estimate(value: float | None, interval: tuple[float, float] | None) -> str:
    return f"{number(value)} ({from_to(interval)})" if interval else number(value)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def setting_in_words(name: str, value: object) -> str:
    if isinstance(value, bool):
        return f"{'with' if value else 'without'} {name}"
    return f"{name} {_in_words(value)}"


def _in_words(value: object) -> str:
    if isinstance(value, dict) and value.keys() == {"load", "count"}:
        return f"{value['count']} × {value['load']}"
    if isinstance(value, dict):
        return " ".join(setting_in_words(key, each) for key, each in value.items())
    if isinstance(value, list):
        return "; ".join(map(_in_words, value)) or "none"
    return "unset" if value is None else str(value)


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.1f} hours"


def command_line(words: Sequence[str]) -> str:
    """The words as one command, quoted for this system's shell."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
