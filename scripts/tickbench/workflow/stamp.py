"""A file that is newer than every output. A job that lists it as an input runs again."""

import os
import tempfile
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from tickbench.base import paths

STAMP = "stamp"


class Stamp:
    def __init__(self, run_id: str, may_write: bool) -> None:
        """A dry run may not write into the results, so its stamp is a temporary file."""
        self._run_id, self._may_write = run_id, may_write

    def newer_than(self, outputs: Iterable[str | Path]) -> list[str]:
        """The inputs that make Snakemake take these outputs for out of date."""
        for output in filter(Path.exists, map(Path, outputs)):
            # A copy from another time zone may be dated in the future.
            stamped, modified = self._file.stat().st_mtime, output.stat().st_mtime
            if modified >= stamped:
                file, time = (
                    (output, stamped - 1) if self._may_write else (self._file, modified + 1)
                )
                os.utime(file, (time, time))
        return [self._file.as_posix()]

    @cached_property
    def _file(self) -> Path:
        if self._may_write:
            file = paths.SEARCHES / self._run_id / STAMP
        else:
            self._temporary = tempfile.TemporaryDirectory()
            file = Path(self._temporary.name) / STAMP
        # Snakemake overlooks a newer input that has the content of the last one.
        paths.write_atomically(file, self._run_id)
        return file
