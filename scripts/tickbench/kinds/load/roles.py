"""What the bots do, and which bot of a group does what."""

import math
from collections.abc import Mapping
from typing import Annotated, Literal, get_args

from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from tickbench.base.errors import suggest
from tickbench.base.settings import folded

# In the order in which a group's bots take them. Its first bot must stay, so rejoining is last.
Activity = Literal[
    "standing", "wandering", "exploring", "chatting", "building", "fighting", "rejoining"
]
ACTIVITIES: tuple[Activity, ...] = get_args(Activity)


def _one_message(value: object, validate: ValidatorFunctionWrapHandler) -> object:
    if isinstance(value, dict):
        value = {folded(key): str(share).removesuffix("%") for key, share in value.items()}
    words = value if isinstance(value, dict) else [value := folded(value)]
    for word in (each for each in words if isinstance(each, str) and each not in ACTIVITIES):
        raise ValueError(f"unknown activity '{word:.60}'. {suggest(word, ACTIVITIES)}")
    try:
        return validate(value)
    except ValidationError:
        raise ValueError(
            "should be one activity, or shares above 0 such as {wandering: 3, building: 1}"
        ) from None


Shares = Annotated[dict[Activity, Annotated[float, Field(gt=0, le=1e6)]], Field(min_length=1)]
Activities = Annotated[Activity | Shares, WrapValidator(_one_message)]


def roles_in_a_group(shares: Mapping[Activity, float], bots: int) -> list[Activity]:
    """Shares the activities out among a group's bots, by the largest remainders."""
    due = {
        each: bots * shares[each] / sum(shares.values()) for each in ACTIVITIES if each in shares
    }
    counts = {each: math.floor(part) for each, part in due.items()}
    for each in sorted(due, key=lambda each: counts[each] - due[each])[
        : bots - sum(counts.values())
    ]:
        counts[each] += 1
    roles = [each for each, count in counts.items() for _ in range(count)]
    if roles[0] == "rejoining":
        roles[0] = "standing"  # it times the group's ticks, and keeps its chunks loaded
    for each in (each for each in shares if each not in roles):
        raise ValueError(f"no bot of {bots} in a group would be {each}: raise 'bots_per_group'")
    if roles.count("fighting") == 1:
        raise ValueError("a fighter needs another in its group: raise 'bots_per_group'")
    if "exploring" in shares and len(shares) > 1:
        raise ValueError("exploring bots have no pens, so they cannot be mixed with others")
    return roles
