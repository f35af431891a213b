"""The line that explains a failure, among all that a server said."""

import itertools
import re
from collections.abc import Sequence

from tickbench.servers.dialect import Dialect

_EXCEPTION = re.compile(
    r'(?P<inner>Caused by: )?(Exception in thread ".*?" )?'
    r"(?P<text>([\w$]+\.)+[\w$]*(Exception|Error)\b.*)"
)
_BEFORE_ITS_CAUSE = re.compile(r"Error occurred during initialization of (VM|boot layer)")
_MOST_LINES, _MOST_CHARACTERS = 3, 500


def cause_in(dialect: Dialect, messages: Sequence[str]) -> str | None:
    """The complaint, and then any line that says what to do about it."""
    remedies = [it for it in messages if any(pattern.match(it) for pattern in dialect.remedies)]
    complaint = _complaint_in(dialect, messages)
    new = [each.lstrip("- ") for each in dict.fromkeys(remedies) if each not in (complaint or "")]
    return complaint and " ".join([complaint, *new[:_MOST_LINES]])[: 2 * _MOST_CHARACTERS]


def _complaint_in(dialect: Dialect, messages: Sequence[str]) -> str | None:
    for pattern in dialect.causes:
        if found := list(dict.fromkeys(filter(pattern.search, messages))):
            return " ".join(each.lstrip("- ") for each in found[:_MOST_LINES])[:_MOST_CHARACTERS]
    for message, following in itertools.pairwise(messages):
        if _BEFORE_ITS_CAUSE.match(message):
            return following[:_MOST_CHARACTERS]
    return _innermost_exception(dialect, messages)


def _innermost_exception(dialect: Dialect, messages: Sequence[str]) -> str | None:
    """The exception that explains a failure, and not one of a healthy start or of the shutdown."""
    innermost, has_crashed, is_the_crash = None, False, False
    for message in messages:
        has_crashed = has_crashed or dialect.is_fatal(message)
        if found := _EXCEPTION.match(message):
            if is_the_crash and not found["inner"]:
                break
            innermost, is_the_crash = found["text"], has_crashed
    return innermost[:_MOST_CHARACTERS] if innermost and is_the_crash == has_crashed else None
