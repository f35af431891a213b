"""YAML read as it was typed, remembering where each value stands.

Scalars stay text until a typed model converts them, so `1.20` and long seeds lose nothing.
"""

import functools
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from tickbench.base.errors import UserError, suggest
from tickbench.base.limits import MAX_BYTES, PastLimit, require_limits

_MAX_PROBLEMS_SHOWN = 10

Place = tuple[str | int, ...]
Model = TypeVar("Model", bound=BaseModel)


class Quoted(str):
    """Text that its writer marked as text. It matters where no model gives the type."""


@dataclass
class Document:
    data: dict[str, Any] = field(default_factory=dict)
    origins: dict[Place, str] = field(default_factory=dict)

    def overlay(self, other: "Document") -> None:
        self.data = merged(self.data, other.data)
        # A list replaces the old one whole, so a key that it lacks must not point to the old file.
        kept = {at: origin for at, origin in self.origins.items() if not _is_replaced(at, other)}
        self.origins = kept | other.origins

    def error(self, place: Place, message: str) -> UserError:
        path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in place)
        where = filter(None, [self._origin(place) or "config", path.lstrip(".")])
        return UserError(": ".join([*where, message]))

    def folder_of(self, place: Place) -> Path:
        """The folder of the file that sets this place,
        or the working folder for the command line."""
        return Path(self._origin(place).rpartition(":")[0]).parent

    def _origin(self, place: Place) -> str:
        while place and place not in self.origins:
            place = place[:-1]
        return self.origins.get(place, "")

    def validate(
        self,
        model: type[Model],
        value: object,
        place: Place,
        moved: Mapping[str | int, Place] | None = None,
    ) -> Model:
        """Builds the model, or raises a UserError that names each mistake's line.

        `moved` gives the places of keys that came from somewhere else than `place`. Validators
        find the folder of the file under `folder` in their context.
        """
        try:
            return model.model_validate(value, context={"folder": self.folder_of(place)})
        except ValidationError as invalid:
            problems = []
            for problem in invalid.errors()[:_MAX_PROBLEMS_SHOWN]:
                inner = tuple(part for part in problem["loc"] if part != "[key]")
                elsewhere = moved.get(inner[0]) if moved and inner else None
                where = (*elsewhere, *inner[1:]) if elsewhere else (*place, *inner)
                problems.append(str(self.error(where, _explain(problem))))
            raise UserError("\n".join(problems)) from None


def _is_replaced(place: Place, over: Document) -> bool:
    return any(
        isinstance(part, int) and place[:at] in over.origins for at, part in enumerate(place)
    )


def merged(base: Mapping[str, Any], over: Mapping[str, Any]) -> dict[str, Any]:
    """Merges as Snakemake does its config: mappings deeply, while anything else replaces."""
    result = dict(base)
    for key, value in over.items():
        both_mappings = isinstance(value, dict) and isinstance(result.get(key), dict)
        result[key] = merged(result[key], value) if both_mappings else value
    return result


def read_document(path: Path) -> Document:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path}: larger than the limit of {MAX_BYTES:,} bytes")
        text = path.read_text(encoding="utf-8-sig")
        root = _compose(text)
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UserError(f"{path}: not UTF-8 text. Save it as UTF-8.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        if isinstance(error, PastLimit):
            raise UserError(f"{path}:{line}: {error.problem}") from None
        hint = ". It has no-break spaces, which YAML takes for letters" if "\xa0" in text else ""
        raise UserError(f"{path}:{line}: not valid YAML: {error.problem}{hint}") from None
    except yaml.YAMLError as error:
        raise UserError(f"{path}: not valid YAML: {str(error).splitlines()[0]}") from None
    if root is None:
        raise UserError(f"{path}: it is empty, or has only comments")
    if not isinstance(root, yaml.MappingNode):
        raise UserError(f"{path}: expected keys such as 'servers:' at the top level")
    reader = _NodeReader(path)
    return Document(reader.read(root, ()), reader.origins)


@functools.lru_cache(maxsize=4)  # every plan reads the built-in types
def _compose(text: str) -> yaml.Node | None:
    root: yaml.Node | None = yaml.compose(text, require_limits(text))
    return root


class _NodeReader:
    def __init__(self, path: Path) -> None:
        self.path = str(path)
        self.origins: dict[Place, str] = {}

    def read(self, node: yaml.Node, place: Place) -> Any:
        self.origins.setdefault(place, self._line(node))
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node.value, place)
        if isinstance(node, yaml.SequenceNode):
            return [self.read(item, (*place, index)) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.ScalarNode) and node.style:
            return Quoted(node.value)
        return None if node.tag.endswith(":null") else node.value

    def _mapping(self, pairs: Sequence[tuple[yaml.Node, yaml.Node]], place: Place) -> Any:
        merges: list[dict[str, Any]] = []
        own: dict[str, Any] = {}
        for key_node, value_node in pairs:
            key = key_node.value
            if not isinstance(key, str):
                raise UserError(f"{self._line(key_node)}: a key must be plain text")
            if key in own:
                first = self.origins[(*place, key)]
                raise UserError(f"{self._line(key_node)}: duplicate key '{key}', first at {first}")
            self.origins[(*place, key)] = self._line(key_node)
            own[key] = self.read(value_node, (*place, key))
            if key_node.tag.endswith(":merge"):
                parents = own.pop(key)
                for parent in parents if isinstance(parents, list) else [parents]:
                    if not isinstance(parent, dict):
                        raise UserError(f"{self._line(key_node)}: '<<' needs a mapping")
                    merges.append(parent)
        inherited = {key: value for parent in reversed(merges) for key, value in parent.items()}
        # A key with nothing after it, such as a section whose lines are commented out, is unset.
        return {key: value for key, value in (inherited | own).items() if value is not None}

    def _line(self, node: yaml.Node) -> str:
        return f"{self.path}:{node.start_mark.line + 1}"


def _explain(problem: ErrorDetails) -> str:
    context = problem.get("ctx", {})
    if problem["type"] == "unknown_key":
        return f"unknown key. {suggest(str(problem['loc'][-1]), context['known'].split())}"
    if problem["type"] == "missing":
        return "this key is required"
    if problem["type"] == "value_error":
        return str(context["error"])
    expected = "Input should be a mapping" if problem["type"] == "model_type" else problem["msg"]
    return f"{expected.replace('Input should', 'should')}, but found {problem['input']!r:.60}"


def as_it_looks(value: Any) -> Any:
    """Turns unquoted text into booleans and numbers, for files whose keys no model knows."""
    if isinstance(value, dict):
        return {key: as_it_looks(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return list(map(as_it_looks, value))
    if isinstance(value, Quoted):
        return str(value)
    if isinstance(value, str) and value.lower() in ("true", "false"):
        return value.lower() == "true"
    if isinstance(value, str) and re.fullmatch(r"-?\d{1,30}(\.\d+)?", value):
        return float(value) if "." in value else int(value)
    return value
