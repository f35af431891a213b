"""The `sandbox` key of a server."""

import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, TypeAdapter, WrapValidator

from tickbench.base.settings import Settings

_ENDPOINT = re.compile(
    r"(?:\[([0-9a-f]*:[0-9a-f:.]+)\]|((?:[\w-]{1,63}\.){0,20}[\w-]{1,63})\.?):(\d{1,5})", re.ASCII
)


def endpoint_of(text: str) -> tuple[str, int]:
    found = _ENDPOINT.fullmatch(text)
    if not found or not 0 < int(found[3]) < 2**16:
        raise ValueError(f"should be HOST:PORT, such as localhost:3306, but found {text!r:.60}")
    return found[1] or found[2], int(found[3])


def _one_spelling(value: object) -> str:
    endpoint_of(text := str(value).strip().lower())
    return text


_ONE_OR_MANY = BeforeValidator(lambda value: value if isinstance(value, list) else [value])


class Sandbox(Settings):
    """What a trial may reach besides its own folder and its bots."""

    connect: Annotated[list[Annotated[str, BeforeValidator(_one_spelling)]], _ONE_OR_MANY] = Field(
        default_factory=list
    )
    """The `HOST:PORT` addresses that it may connect to by TCP, such as a test database's."""
    write: Annotated[list[Path], _ONE_OR_MANY] = Field(default_factory=list)
    """Folders that it may write to."""

    @property
    def folders(self) -> list[Path]:
        return [folder.expanduser().resolve() for folder in self.write]


def _by_its_form(value: object, _: Any) -> Sandbox | bool:
    """Reads a boolean or a mapping. A union would report the complaints of both."""
    if isinstance(value, dict | Sandbox):
        return Sandbox.model_validate(value)
    try:
        return TypeAdapter(bool).validate_python(value)
    except ValueError:
        raise ValueError(
            f"should be false, or a mapping with 'connect' or 'write', but found {value!r:.60}"
        ) from None


SandboxSetting = Annotated[Sandbox | bool, WrapValidator(_by_its_form)]
