"""Errors that reach the user as a message, without a traceback."""

import difflib
from collections.abc import Iterable


class UserError(Exception):
    """Something that the user can mend: the config, the command line or the machine."""


class AttemptFailed(Exception):
    """An attempt at a trial could not be completed."""


def suggest(word: str, known: Iterable[str]) -> str:
    """The nearest known word as a question, or else the choices."""
    choices = sorted(known)
    by_folded = {choice.casefold(): choice for choice in choices}
    if nearest := difflib.get_close_matches(word.casefold(), by_folded, n=1):
        return f"Did you mean '{by_folded[nearest[0]]}'?"
    return f"Choose from: {', '.join(choices[:30]) or 'nothing'}."
