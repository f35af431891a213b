"""What the readers of both sorts of script share."""

import re
from pathlib import Path

from tickbench.servers.originals import stays_inside

LARGEST_BYTES = 2**17
_OPENS, _CLOSES = "\0", "\1"


class Unreadable(Exception):
    """Says what in a script cannot be known without running it."""


def unknown(name: str) -> str:
    """Stands in a word for a value that is not known."""
    return f"{_OPENS}{name}{_CLOSES}"


def unknown_in(text: str) -> str | None:
    found = re.search(f"{_OPENS}([^{_CLOSES}]*)", text)
    return found[1] if found else None


def text_of(folder: Path, name: str) -> str | None:
    """A file of the server's folder, if it is one."""
    if unknown_in(name) or not stays_inside(name) or not (folder / name).is_file():
        return None
    with (folder / name).open(encoding="utf-8-sig", errors="replace") as stream:
        return stream.read(LARGEST_BYTES).replace(_OPENS, "").replace(_CLOSES, "")
