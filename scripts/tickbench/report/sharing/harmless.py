"""The allow-lists: harmless.yaml, and the values in tickbench's own data files."""

import functools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import yaml
from pydantic import BaseModel, BeforeValidator

from tickbench.base import paths
from tickbench.base.document import read_document

_NUMBER = r"(?>\d+(?:[.,' ?\u2019\ufffd]\d+)*)"
_Pattern = Annotated[re.Pattern[str], BeforeValidator(lambda text: text.replace("<n>", _NUMBER))]
# YAML joins the lines of a long pattern with a space.
_Folded = Annotated[re.Pattern[str], BeforeValidator(lambda text: text.replace(" |", "|"))]


class Harmless(BaseModel):
    lines: list[_Pattern]
    whole: list[_Pattern]
    exception: _Pattern
    names: list[str]
    before_quotations: str
    messages: list[_Pattern]
    flags: list[_Pattern]
    key: _Pattern
    settings: dict[_Pattern, list[_Pattern]]
    values: _Folded
    stand_ins: set[str]
    commands: _Folded
    command_pieces: _Folded
    file_endings: tuple[str, ...]
    images: _Pattern
    makers: str
    fields: dict[str, dict[str, list[str]]]


@functools.cache
def harmless() -> Harmless:
    return Harmless(**yaml.safe_load(Path(__file__).with_name("harmless.yaml").read_bytes()))


@functools.cache
def rules_for(model: str) -> dict[str, str]:
    """The sharing rule of each field of a model."""
    return {
        name: rule for rule, names in harmless().fields.get(model, {}).items() for name in names
    }


@functools.cache
def shipped_values() -> frozenset[str]:
    """Every key and value of our own server types, loads and lists of settings."""
    config = paths.WORKFLOW / "config"
    files = [config / "server-types.yaml", *config.glob("loads/*.yaml")]
    files += [*paths.PACKAGE.glob("kinds/*/*.yaml"), *paths.PACKAGE.glob("servers/*.yaml")]
    return frozenset(text for file in files for text in texts_in(read_document(file).data))


@functools.cache
def words_of_model(model: type[BaseModel]) -> frozenset[str]:
    """The words that its fields may be, and their defaults."""

    def found(schema: Any) -> Iterator[str]:
        if isinstance(schema, dict):
            yield from texts_in([schema.get(key) for key in ("enum", "const", "default")])
            schema = list(schema.values())
        for each in schema if isinstance(schema, list) else []:
            yield from found(each)

    return frozenset(found(model.model_json_schema()))


def texts_in(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for each in [*data, *data.values()] if isinstance(data, dict) else data:
            yield from texts_in(each)
