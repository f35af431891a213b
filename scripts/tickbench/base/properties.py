"""Java's .properties files."""

from collections.abc import Mapping
from pathlib import Path

import javaproperties

from tickbench.base.errors import UserError


def read_properties_file(path: Path) -> dict[str, str]:
    """A .properties file's keys. A file that is not there has none."""
    if not path.is_file():
        return {}
    values = parse_properties(path.read_text(encoding="utf-8-sig", errors="replace"))
    # A garbled message of the day harms nothing. A garbled name is another world.
    if "\ufffd" in values.get("level-name", ""):
        raise UserError(f"{path}: its level-name is not UTF-8 text. Save the file as UTF-8.")
    return values


def parse_properties(text: str) -> dict[str, str]:
    try:
        return javaproperties.loads(text)
    except javaproperties.InvalidUEscapeError as error:
        raise UserError(f"{error}, in a .properties file. Write a backslash as two.") from None


def format_properties(values: Mapping[str, object]) -> str:
    """Writes ASCII, which means the same in whichever encoding it is read."""
    texts = {
        key: str(it).lower() if isinstance(it, bool) else str(it) for key, it in values.items()
    }
    return javaproperties.dumps(texts, timestamp=False)
