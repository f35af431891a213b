"""Wording that several download errors share."""

import errno
from urllib.parse import urlsplit

from pydantic import ValidationError

from tickbench.base.errors import UserError


def shown(url: str) -> str:
    """An address for logs, without the parts where a password or a token would be."""
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


def first_mismatch(error: ValidationError) -> str:
    """What was expected and what was seen."""
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"])) or "the top level"
    seen = f"{problem['input']!r:.200}"
    match problem["type"]:
        case "json_invalid":
            return f"expected JSON, but saw {seen}"
        case "missing":
            return f"expected the field {place}, but saw {seen}"
        case "model_type":
            return f"expected an object at {place}, but saw {seen}"
        case "value_error":
            return f"{place} {problem['ctx']['error']}"
    return f"at {place}: {problem['msg']}, but saw {seen}"


def write_failure(what: str, error: OSError, advice: str = "") -> UserError:
    cause = "the disk is full" if error.errno == errno.ENOSPC else error.strerror or error
    return UserError(f"Could not write {what}: {cause}. {advice}".rstrip())
