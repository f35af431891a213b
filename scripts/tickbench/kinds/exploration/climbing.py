"""Keeps explorers out of hills, on a server where they cannot be spectators and would suffocate.

They rise no more than they must, since mobs spawn and tick only near a player. They never sink.
"""

import math
from collections.abc import Mapping
from typing import Any

from tickbench.bots.light.wire import Block
from tickbench.trials.session import Session

_HALF_WIDTH, _HEIGHT = 0.3, 2
_LEVELS_AT_ONCE = 8
_TOP = 320


def rises_for(session: Session, moves: Mapping[str, tuple[float, float]]) -> dict[str, float]:
    """How far each bot must rise to be in the open after its move along x and z."""
    answers = _inspect(session, {bot: [] for bot in moves})
    rises = dict.fromkeys(moves, 0.0)
    places = {}
    for bot, answer in answers.items():
        (x, y, z), (dx, dz) = answer["position"], moves[bot]
        places[bot] = x + dx, math.floor(y), z + dz
    while places:
        seen = _inspect(session, {bot: _shaft_above(*place) for bot, place in places.items()})
        buried = {}
        for bot, answer in seen.items():
            # Air is state 0, and a chunk that has not come yet has no states.
            blocks = zip(answer["blocks"], answer["states"], strict=True)
            filled = {y for (_, y, _), state in blocks if state}
            x, lowest, z = places[bot]
            level = lowest
            while filled.intersection(range(level, level + _HEIGHT)):
                level += 1
            rises[bot] = max(0.0, level - answer["position"][1])
            if lowest + _LEVELS_AT_ONCE - _HEIGHT < level < _TOP:
                buried[bot] = x, level, z
        places = buried
    return rises


def _shaft_above(x: float, y: int, z: float) -> list[Block]:
    xs, zs = ({math.floor(at - _HALF_WIDTH), math.floor(at + _HALF_WIDTH)} for at in (x, z))
    return [(x, level, z) for x in xs for z in zs for level in range(y, y + _LEVELS_AT_ONCE)]


def _inspect(session: Session, blocks: Mapping[str, list[Block]]) -> dict[str, dict[str, Any]]:
    """Asks each bot what its blocks are. Bots that have left give no answer."""
    swarm = session.swarm
    for bot, own in blocks.items():
        swarm.order("inspect", bot, label="ahead", blocks=own)
    session.wait(lambda: blocks.keys() <= {*swarm.inspected, *swarm.left}, session.limits.reply)
    return {bot: swarm.inspected[bot] for bot in blocks if bot in swarm.inspected}
