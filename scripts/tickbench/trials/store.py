"""A results folder, and what may be done on the way to reading it."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from tickbench.base import paths
from tickbench.base.errors import UserError

FORMAT = 2
"""The format of run.json and attempt.json. docs/upgrading.md says what each format holds."""


class _Format(BaseModel):
    format: int


def require_known_format(file: Path, stored: bytes) -> None:
    if (found := _Format.model_validate_json(stored).format) > FORMAT:
        raise UserError(
            f"{file} has format {found}: it needs a newer tickbench than this one, which reads "
            f"up to format {FORMAT}. Upgrade, or work in another folder. Nothing was changed."
        )


@dataclass(frozen=True)
class Store:
    root: Path = paths.RESULTS
    may_write: bool = True
    may_install: bool = True

    def remember(self, file: Path, text: str) -> None:
        """Caches text that can be derived again, so a failure to write it is no fault."""
        if self.may_write:
            with contextlib.suppress(OSError):
                paths.write_atomically(file, text)
