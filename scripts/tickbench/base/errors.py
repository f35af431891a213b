"""Errors that reach the user as a message, without a traceback."""

import contextlib
import difflib
import errno
import re
import traceback
from collections.abc import Iterable, Iterator
from pathlib import Path

from tickbench.base.words import printable

_CHOICES_SHOWN = 30


class UserError(Exception):
    """Something that the user can mend: the config, the command line or the machine."""


class AttemptFailed(Exception):
    """An attempt at a trial could not be completed."""


def explain(error: Exception) -> str:
    """An error's cause and the way out, safe for a terminal."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return disk_full(error.filename)
    return printable(error)


def described(error: BaseException) -> str:
    """An error in someone's code, with its place, on one line."""
    frames = traceback.extract_tb(error.__traceback__)
    in_library = re.compile(r"^<|[/\\](lib[/\\]python[\d.]+|Lib)[/\\](?!.*tickbench)")
    frame = next((f for f in reversed(frames) if not in_library.search(f.filename)), frames[-1])
    at = f" at {Path(frame.filename).name}:{frame.lineno}" * (not isinstance(error, SyntaxError))
    if isinstance(error, SystemExit):
        return f"it called sys.exit({', '.join(map(repr, error.args)):.200}){at}"
    return f"{type(error).__name__}: {' '.join(str(error).split()):.200}{at}"


@contextlib.contextmanager
def refusing_foreign_exits() -> Iterator[None]:
    """Keeps a user's kind that calls sys.exit() from choosing our exit code."""
    try:
        yield
    except SystemExit as end:
        frames = (frame for frame, _ in traceback.walk_tb(end.__traceback__))
        packages = [str(frame.f_globals.get("__name__")).partition(".")[0] for frame in frames]
        # The workflow that Snakemake runs has this guard too.
        if packages[-1] in ("tickbench", "typer", "click") or "snakemake" in packages:
            raise
        raise UserError(
            f"A kind of your own ended the program: {described(end)}. It should return, or raise "
            "an error. All evidence is kept."
        ) from None


def disk_full(place: object = None) -> str:
    which = f" that holds {printable(place)}" if place else ""
    return f"The disk{which} is full. Free some space and run again: finished trials are kept."


def suggest(word: str, known: Iterable[str]) -> str:
    """The nearest known word as a question, or else the choices."""
    choices = sorted(known)
    by_folded = {choice.casefold(): choice for choice in choices}
    if nearest := difflib.get_close_matches(word.casefold(), by_folded, n=1):
        return f"Did you mean '{by_folded[nearest[0]]}'?"
    hidden = len(choices) - _CHOICES_SHOWN
    more = f", and {hidden:,} more" if hidden > 0 else ""
    return f"Choose from: {', '.join(choices[:_CHOICES_SHOWN]) or 'nothing'}{more}."
