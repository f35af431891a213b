"""The `amend` key: a later file changes experiments by name, since its list would replace them."""

from collections.abc import Mapping
from typing import Any

from tickbench.base.document import Document, merged
from tickbench.base.errors import suggest

_WHAT_IS_MEASURED = {"kind", "params", "matrix", "servers", "world_from"}


def amended_experiments(
    document: Document, entries: list[dict[str, Any]], amendments: Mapping[str, dict[str, Any]]
) -> list[dict[str, Any]]:
    """Applies `amend`, and moves the origins in `document` so that errors name its lines."""
    names = [str(entry.get("name")) for entry in entries]
    entries = list(entries)
    for name, changes in amendments.items():
        if name not in names:
            message = f"there is no such experiment. {suggest(name, names)}"
            raise document.error(("amend", name), message)
        index = names.index(name)
        entry = dict(entries[index])
        if changes.keys() & _WHAT_IS_MEASURED:
            entry.pop("published", None)  # Those figures are of another workload.
        entries[index] = merged(entry, changes)
        document.origins |= {
            ("experiments", index, *place[2:]): origin
            for place, origin in document.origins.items()
            if place[:2] == ("amend", name) and place[2:]
        }
    return entries
