"""The base of every config model, and field types that several of them use."""

import re
from collections.abc import Callable, Collection
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import InitErrorDetails, PydanticCustomError

from tickbench.base.errors import suggest

_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


class Settings(BaseModel):
    # Every job loads all models and uses few. planning/reference.py reads the fields' docstrings.
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        """Refuses unknown keys with an error that carries the known ones, for a suggestion."""
        known = [field.alias or name for name, field in cls.model_fields.items()]
        if isinstance(data, dict) and (unknown := [key for key in data if key not in known]):
            error = PydanticCustomError("unknown_key", "unknown key", {"known": " ".join(known)})
            details = [InitErrorDetails(type=error, loc=(key,), input=key) for key in unknown]
            raise ValidationError.from_exception_data(cls.__name__, details)
        return data


def folded(value: object) -> object:
    """A word from a fixed list in lower case, since it may be typed in any."""
    return value.strip().lower() if isinstance(value, str) else value


def matching(pattern: str, expected: str) -> AfterValidator:
    def check(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise ValueError(f"should be {expected}, but found {value!r:.60}")
        return value

    return AfterValidator(check)


def one_of(what: str, choices: Callable[[], Collection[str]]) -> AfterValidator:
    def check(value: str) -> str:
        if value not in choices():
            raise ValueError(f"unknown {what} '{value}'. {suggest(value, choices())}")
        return value

    return AfterValidator(check)


def _usable_as_folder(name: str) -> str:
    if name.endswith(".") or _RESERVED_ON_WINDOWS.fullmatch(name):
        raise ValueError(f"'{name}' cannot name a folder on Windows")
    return name


def _as_list(value: object) -> object:
    return value if isinstance(value, list) else [value]


Name = Annotated[
    str,
    matching(
        r"[A-Za-z0-9][A-Za-z0-9._-]{0,31}",
        "a name of up to 32 ASCII letters, digits, '.', '_' or '-' (it names a folder)",
    ),
    AfterValidator(_usable_as_folder),
]
Word = Annotated[str, BeforeValidator(folded)]
Line = Annotated[str, matching(r"[^\x00-\x1f\x7f\x85\u2028\u2029]*", "one line of text")]
# Read as text, but an editor should not object to `build: 74`.
ANY_SCALAR = WithJsonSchema({"type": ["string", "number", "boolean"]})
Scalar = Annotated[Line, ANY_SCALAR]
Command = Annotated[
    str,
    AfterValidator(lambda command: command.strip().removeprefix("/")),
    matching(r"[^\x00-\x1f\x7f\x85\u2028\u2029]{1,4000}", "one command on one line"),
]
Seconds = Annotated[float, Field(gt=0, le=86_400)]
Share = Annotated[float, Field(ge=0, lt=1)]
Names = Annotated[list[str], BeforeValidator(_as_list, json_schema_input_type=list[str] | str)]
Values = Annotated[list[Any], BeforeValidator(_as_list), Field(min_length=1)]
