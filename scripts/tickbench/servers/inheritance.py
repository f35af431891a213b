"""The two keys that a type does not inherit as all others: `flags` and `download`.

The values here are as typed. What has the wrong shape is passed on, for the model to refuse.
"""

import functools
from collections.abc import Mapping
from typing import Any

from tickbench.base import paths
from tickbench.base.document import merged, read_document
from tickbench.servers.type_settings import PARENT

_TYPES_FILE = paths.WORKFLOW / "config" / "server-types.yaml"

Entry = Mapping[str, Any]


def extended(parent: Entry, name: str, entry: Entry) -> dict[str, Any]:
    """A type's keys, from those that its parent ends up with and its own entry in the config."""
    # The config has been laid over the built-in entry, and has replaced its lists.
    built_in = _built_in().get(name, {})
    values = merged(parent, entry)
    values["flags"] = functools.reduce(
        _added, (each.get("flags", []) for each in (parent, built_in, entry))
    )
    # A fork that took its parent's download unasked would be measured as the stock server.
    values["download"] = _download(parent.get("download"), entry.get("download"), built_in)
    return values


@functools.cache
def _built_in() -> dict[str, Entry]:
    return dict(read_document(_TYPES_FILE).data["server_types"])


def _added(earlier: object, later: object) -> object:
    if not isinstance(later, list):
        return later
    if not isinstance(earlier, list):
        return earlier
    return [flag for flag in earlier if flag not in later] + later


def _download(inherited: object, own: object, built_in: Entry) -> object:
    if own == PARENT:
        return inherited or own
    if not own or not isinstance(own, dict):
        return own
    if "url" in own:
        replaced = built_in.get("download", {})
        return {key: value for key, value in own.items() if replaced.get(key) != value}
    if not isinstance(inherited, dict):
        return own
    # An address and a checksum belong to the parent's own way of downloading.
    kept = ("project",) if "api" in own else ("api", "project", "base", "url")
    return {key: inherited[key] for key in kept if key in inherited} | own
