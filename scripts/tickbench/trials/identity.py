"""What a trial measures. Trials with equal identities are the same trial."""

import json
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ValidationInfo


def _as_stored(values: dict[str, Any], info: ValidationInfo) -> Any:
    """The values as JSON stores them: with lists for tuples, and 8 for 8.0."""
    if info.mode == "json":
        return values

    def number(text: str) -> float:
        return int(value) if (value := float(text)).is_integer() else value

    return json.loads(json.dumps(values, default=str), parse_float=number)


_Values = Annotated[dict[str, Any], AfterValidator(_as_stored)]


class Identity(BaseModel):
    params: _Values
    server: _Values
    method: _Values
    """What comes with tickbench and not from the config: its flags, hosts, bots and procedure."""

    def changes_since(self, earlier: "Identity") -> list[str]:
        """How this identity differs from an earlier one, each as "heap: 1G, now 2G"."""
        changes = []
        for part in type(self).model_fields:
            old, new = getattr(earlier, part), getattr(self, part)
            changes += [
                f"{key}: {_change(old.get(key), new.get(key))}"
                for key in new | old
                if old.get(key) != new.get(key)
            ]
        return changes


def _change(old: object, new: object) -> str:
    if isinstance(old, list) and isinstance(new, list):
        gone, come = [each for each in old if each not in new], [e for e in new if e not in old]
        old, new = (gone, come) if gone or come else (old, new)
    return f"{_shown(old):.120}, now {_shown(new):.120}"


def _shown(value: object) -> str:
    if isinstance(value, list):
        return " ".join(map(_shown, value)) or "none"
    return "unset" if value is None else value if isinstance(value, str) else json.dumps(value)
