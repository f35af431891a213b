"""The limits on size, aliases and nesting that hold for every settings file of the user's."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

MAX_BYTES = 1_000_000
MAX_VALUES = 100_000
MAX_DEPTH = 20
MAX_CHARACTERS = 1_000_000
"""The most characters of keys and values, with every alias written out."""


class PastLimit(yaml.MarkedYAMLError):
    """A file is too large or too deep. As a YAML error, it is reported like any other."""


def load_yaml(text: str, loader: Any = yaml.SafeLoader) -> Any:
    """Reads a user's YAML file that is no config, within the same limits as one."""
    require_limits(text)
    return yaml.load(text, loader)


def require_limits(text: str) -> Any:
    """Raises a YAML error if the text is invalid or too large. Returns a loader that reads it."""
    if len(text.encode(errors="replace")) > MAX_BYTES:
        raise PastLimit(problem=f"larger than the limit of {MAX_BYTES:,} bytes")
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    try:
        _require_limits(yaml.parse(text, loader))
    except PastLimit:
        raise
    except yaml.YAMLError:  # PyYAML's own parser takes a little more, and explains better
        _require_limits(yaml.parse(text, loader := yaml.SafeLoader))
    return loader


@dataclass
class _Extent:
    """The size of a node, with its aliases written out."""

    nodes: int = 1
    characters: int = 0
    levels: int = 0


def _require_limits(events: Iterable[Any]) -> None:
    whole, anchored = _Extent(0), dict[str | None, _Extent]()
    unclosed: list[tuple[str | None, _Extent]] = []
    for event in events:
        if isinstance(event, yaml.CollectionStartEvent):
            node = _Extent()
            # An alias within the node that it names would be endless.
            anchored[event.anchor] = _Extent(levels=MAX_DEPTH + 1)
        elif isinstance(event, yaml.ScalarEvent):
            node = anchored[event.anchor] = _Extent(characters=len(event.value))
        elif isinstance(event, yaml.AliasEvent):
            node = anchored.get(event.anchor, _Extent())
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = unclosed.pop()
            nodes, characters = whole.nodes - before.nodes, whole.characters - before.characters
            anchored[anchor] = _Extent(nodes, characters, whole.levels - len(unclosed))
            whole.levels = max(whole.levels, before.levels)
            continue
        else:
            continue
        if isinstance(event, yaml.CollectionStartEvent):
            unclosed.append((event.anchor, replace(whole)))
            whole.levels = 0
        whole.nodes += node.nodes
        whole.characters += node.characters
        whole.levels = max(whole.levels, len(unclosed) + node.levels)
        too_many = whole.nodes > 2 * MAX_VALUES  # each value may have a key
        if too_many or whole.characters > MAX_CHARACTERS or whole.levels > MAX_DEPTH:
            problem = (
                f"with its aliases written out, it has more than {MAX_VALUES:,} values, "
                f"{MAX_CHARACTERS:,} characters or {MAX_DEPTH} levels"
            )
            raise PastLimit(problem=problem, problem_mark=event.start_mark)


def read_limited(file: Path) -> str:
    """The text of a settings file, in any format. Raises ValueError if it is too large."""
    with file.open("rb") as stream:
        if len(content := stream.read(MAX_BYTES + 1)) > MAX_BYTES:
            raise ValueError(f"larger than the limit of {MAX_BYTES:,} bytes")
    return content.decode("utf-8-sig").replace("\r\n", "\n")


def require_shallow(value: object, levels: int = MAX_DEPTH) -> None:
    """Raises ValueError for JSON or TOML that is nested too deeply."""
    if isinstance(value, Mapping | list):
        if not levels:
            raise ValueError(f"nested more than {MAX_DEPTH} levels deep")
        for inner in value.values() if isinstance(value, Mapping) else value:
            require_shallow(inner, levels - 1)
