"""Chat components as the plain English that a console would print."""

import functools
import itertools
import json
import re
from pathlib import Path
from typing import Any

_PLACEHOLDER = re.compile(r"%(?:(\d{1,3})\$)?s")
_COLOUR = re.compile("§.")


@functools.cache
def _english() -> dict[str, str]:
    messages: dict[str, str] = json.loads(Path(__file__).with_name("english.json").read_bytes())
    return messages


def plain_text(component: Any) -> str:
    if isinstance(component, list):
        return "".join(map(plain_text, component))
    if not isinstance(component, dict):
        return _COLOUR.sub("", str(component))
    if "translate" in component:
        own = _translated(component)
    else:  # NBT wraps the items of a mixed list, under an empty name
        own = plain_text(component.get("text", component.get("", "")))
    return own + plain_text(component.get("extra", []))


def _translated(component: dict[str, Any]) -> str:
    """A key with no words of ours, and no fallback, is shown as it is, with its arguments."""
    key, arguments = str(component["translate"]), component.get("with", [])
    words = [plain_text(each) for each in arguments] if isinstance(arguments, list) else []
    if not (pattern := _english().get(key) or str(component.get("fallback") or "")):
        return f"{key} ({', '.join(words)})" if words else key
    numbered, turn = dict(enumerate(words, 1)), itertools.count(1)
    return _PLACEHOLDER.sub(lambda found: numbered.get(int(found[1] or next(turn)), ""), pattern)
