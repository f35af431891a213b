"""A results folder, and what may be done on the way to reading it."""

import contextlib
from dataclasses import dataclass
from pathlib import Path

from tickbench.base import paths

FORMAT = 2
"""Of run.json and attempt.json. docs/upgrading.md says what each format holds."""


@dataclass(frozen=True)
class Store:
    root: Path = paths.RESULTS
    may_write: bool = True
    may_install: bool = True

    def remember(self, file: Path, text: str) -> None:
        """For what can be derived again, so that a failure to keep it is no fault."""
        if self.may_write:
            with contextlib.suppress(OSError):
                paths.write_atomically(file, text)
