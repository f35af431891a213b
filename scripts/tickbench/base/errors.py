"""Errors that reach the user as a message, without a traceback."""

import difflib
import errno
from collections.abc import Iterable

from tickbench.base.words import printable

_CHOICES_SHOWN = 30


class UserError(Exception):
    """Something that the user can mend: the config, the command line or the machine."""


class AttemptFailed(Exception):
    """An attempt at a trial could not be completed."""


def explain(error: Exception) -> str:
    """Its cause and the way out, safe for a terminal."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return disk_full(error.filename)
    return printable(error)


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
