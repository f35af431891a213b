"""The choices of a `tune` experiment, and the servers that they make."""

import functools
import itertools
import math
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, TypeAdapter, ValidationError, model_validator

from tickbench.base.document import merged, read_document
from tickbench.base.errors import UserError, suggest
from tickbench.base.settings import Word, one_of
from tickbench.base.settings_files import flattened
from tickbench.kinds.fields import Distance
from tickbench.kinds.load.params import LoadParams
from tickbench.servers.jvm_flags import collector_of, first_heap, largest_heap, pasted_flags
from tickbench.servers.server import Server, Variant

MAX_COMBINATIONS = 200
KEEP, JVM, PROPERTIES, SIMULATION = "keep", "jvm", "properties", "simulation_distance"
_OF_THE_SERVER = ("heap", "threads", "chunk_threads", "java")
_GENERATIONAL = "ZGenerational"
_JAVAS_WITH_TWO_ZGCS = (21, 22)  # From 23 on, ZGC has generations unless it is told otherwise.


@functools.cache
def _shipped() -> dict[str, Any]:
    return read_document(Path(__file__).with_name("spaces.yaml")).data


class Axis(NamedTuple):
    file: str
    """The settings file that the key is in, or `properties`. Empty for a key of our config."""
    key: str
    values: list[Any]

    def __str__(self) -> str:
        return f"{self.file}: {self.key}" if self.file else self.key


_Chosen = list[tuple[Axis, Any]]


class TuneParams(LoadParams):
    """Tries combinations of settings on one server. It takes the keys of `load`."""

    choices: dict[str, Any] = Field(default_factory=dict)
    """A list of values for each of `heap`, `threads`, `chunk_threads`, `java`,
    `simulation_distance`, and any names that start with `jvm`. Under `properties` or the name of
    a settings file, a list for each key. `keep` is the server's own value."""
    spaces: list[Annotated[Word, one_of("space", lambda: _shipped()["spaces"])]] = Field(
        default_factory=list
    )
    """Ready choices to add: `collectors`, `flags`, `java-25` or `paper`."""

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        if not (axes := self.axes()):
            raise ValueError("there is nothing to try: give 'choices' or 'spaces'")
        if (count := math.prod(len(axis.values) for axis in axes)) > MAX_COMBINATIONS:
            raise ValueError(f"that makes {count:,} combinations; the limit is {MAX_COMBINATIONS}")
        return self

    def axes(self) -> list[Axis]:
        spaces: list[dict[str, Any]] = [_shipped()["spaces"][name] for name in self.spaces]
        axes = []
        for name, given in functools.reduce(merged, [*spaces, self.choices]).items():
            if name == PROPERTIES or "." in name:
                if not isinstance(given, Mapping):
                    raise ValueError(f"'{name}' should have keys, each with a list of values")
                axes += [Axis(name, key, values) for key, values in flattened(given).items()]
            elif name.startswith(JVM) or name in (*_OF_THE_SERVER, SIMULATION):
                axes.append(Axis("", name, given))
            else:
                hint = suggest(name, [*_OF_THE_SERVER, SIMULATION, JVM, PROPERTIES])
                raise ValueError(f"there are no choices for '{name}'. {hint}")
        for axis in (axis for axis in axes if not axis.values or not isinstance(axis.values, list)):
            raise ValueError(f"'{axis}' should have a list of values")
        return axes


def combinations(params: TuneParams, server: Server) -> Iterator[tuple[Variant, dict[str, Any]]]:
    axes = params.axes()
    for file in {axis.file for axis in axes} - {"", PROPERTIES} - params.choices.keys():
        if "config/paper-global.yml" not in server.type.files:
            raise UserError(f"type {server.settings.type} has no {file}, as Paper's family does")
    # Choices that name the flag are there to compare ZGC's two forms.
    adds_generations = _GENERATIONAL not in str(params.choices)
    has_any, why_none = False, "every choice is 'keep'"
    for values in itertools.product(*(axis.values for axis in axes)):
        chosen = [(axis, it) for axis, it in zip(axes, values, strict=True) if not _keeps(it)]
        java = _java_of(chosen, server)
        if too_new := _too_new_for(java, chosen):
            why_none = f"{too_new}, and {server.name} has {java}. Give it a newer 'java'"
        elif chosen:
            has_any = True
            yield _combination(chosen, server, adds_generations and java in _JAVAS_WITH_TWO_ZGCS)
    if not has_any:
        raise UserError(f"there is nothing to try: {why_none}")


def _java_of(chosen: _Chosen, server: Server) -> int:
    java = next((it for axis, it in chosen if str(axis) == "java"), server.java)
    if not str(java).isdecimal():
        raise UserError("a choice of 'java' is a version. Compare your own JDKs in a 'load'")
    return int(java)


def _too_new_for(java: int, chosen: _Chosen) -> str:
    firsts = _shipped()["first_java"]
    for flag in (str(it) for _, it in chosen if java < int(firsts.get(str(it), 0))):
        return f"{flag} needs Java {firsts[flag]}"
    return ""


def _keeps(value: object) -> bool:
    return value in (None, "", []) or str(value).lower() == KEEP


def _combination(
    chosen: _Chosen, server: Server, adds_generations: bool
) -> tuple[Variant, dict[str, Any]]:
    keys: dict[str, Any] = {}
    added: list[str] = []
    variant = Variant(of=server.name, changes={})
    for axis, value in chosen:
        variant.changes[str(axis)] = (
            " ".join(map(str, value)) if isinstance(value, list) else str(value)
        )
        if axis.file:
            is_harmless = any(fnmatchcase(axis.key, p) for p in _shipped()["leave_the_game_alone"])
            variant.changes_the_game |= not is_harmless
            new = {axis.file: {axis.key: value}}
            keys = merged(keys, new if axis.file == PROPERTIES else {"files": new})
        elif axis.key == SIMULATION:
            variant.simulation_distance, variant.changes_the_game = _distance(value, server), True
        elif axis.key.startswith(JVM):
            added += (flags := _flags(value, axis))
            if adds_generations and collector_of(flags) == ["Z"]:
                added.append(f"-XX:+{_GENERATIONAL}")
                variant.changes[str(axis)] += f" {added[-1]}"
        else:
            keys[axis.key] = value
    if largest := largest_heap(added):
        keys.setdefault("heap", f"{largest[1]}M")
    if added or "heap" in keys:
        keys[JVM] = [*_kept_flags(server.settings.jvm, added, "heap" in keys), *added]
    return variant, keys


def _kept_flags(own: list[str], added: list[str], has_new_heap: bool) -> Iterator[str]:
    """The server's flags that stay.
    With another collector its `-XX:` flags go, as tuned for its own."""
    for flag in own:
        is_heap = largest_heap([flag]) or first_heap([flag])
        if not (has_new_heap if is_heap else flag.startswith("-XX:") and collector_of(added)):
            yield flag


def _flags(value: object, axis: Axis) -> list[str]:
    try:
        return TypeAdapter(list[str]).validate_python(pasted_flags(value))
    except ValidationError:
        raise UserError(f"each choice of '{axis}' should be a string of flags") from None
    except ValueError as error:
        raise UserError(f"a choice of '{axis}' {error}") from None


def _distance(value: object, server: Server) -> int:
    if SIMULATION not in server.type.can:
        raise UserError(f"{server.settings.type} has no simulation distance")
    try:
        return int(TypeAdapter(Distance).validate_python(value))
    except ValidationError:
        raise UserError(f"'{value}' is no simulation distance") from None
