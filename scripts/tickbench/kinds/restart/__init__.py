"""The `restart` kind: do an edit and a player's position outlast a restart?

The bots do everything themselves, so it needs no console.
"""

import math
from typing import Annotated, Any

from pydantic import Field

from tickbench.base.errors import AttemptFailed
from tickbench.base.settings import Seconds, Settings
from tickbench.bots.light.terrain import AIR
from tickbench.bots.light.wire import Block
from tickbench.bots.protocols import ClientName, client_tools, protocol_refusal
from tickbench.kinds.kind import Kind
from tickbench.kinds.measurement import Measurement
from tickbench.kinds.presentation import Presentation
from tickbench.trials.assessment import Assessment, Figures, Metric
from tickbench.trials.evidence import Evidence
from tickbench.trials.session import Session
from tickbench.trials.settings import Checks

EDITOR, WITNESS = "editor", "witness"
ARRIVED, EDITED, LEAVING, BACK = "arrived", "edited", "leaving", "back"

_VIEW_DISTANCE = 2
# Off the middle of a block, where servers put new players, but clear of the next block.
_STEP_BLOCKS = 0.125
_SAME_PLACE_BLOCKS = 0.01
# Within reach, but not under the editor's feet.
_COLUMNS = ((2, 0), (-2, 0), (0, 2), (0, -2), (2, 2), (-2, -2), (2, -2), (-2, 2))
_HEIGHTS = range(3, -3, -1)
_SECONDS_PER_STROKE = 0.5
_SECONDS_TO_REFILL = 1  # water takes 5 ticks

_FAILURES = {
    "edit_seen": "the second player never saw the edit",
    "block_kept": "the edited block was not kept",
    "position_kept": "the player was not back where it left",
}


class RestartParams(Settings):
    """One player digs a block and another sees it. Both leave, and the server restarts."""

    seed: Annotated[int, Field(ge=-(2**63), lt=2**63)] = 1789195700909824175
    """The world's seed. It must give dry ground beside the spawn."""
    edit_seconds: Seconds = 5
    """How long the second player waits to see an edit, before the next block is tried."""
    client: ClientName = "light"
    """What the players are: `light` or `mineflayer`."""


def _run(params: RestartParams, session: Session) -> None:
    distances = dict.fromkeys(("view-distance", "simulation-distance"), _VIEW_DISTANCE)
    session.start_server(
        {"level-seed": params.seed, "difficulty": "peaceful", "max-players": 4, **distances}
    )
    with session.phase("join"):
        _join(session, params)
    with session.phase("edit", session.limits.phase + len(_COLUMNS) * params.edit_seconds):
        position = _inspect(session, EDITOR, ARRIVED)["position"]
        # Before the dig, so that a server which has made the edit has also taken the step.
        session.swarm.order("step", EDITOR, dx=_STEP_BLOCKS, dz=_STEP_BLOCKS)
        tried = []
        for block in _surface_near(session, position):
            tried.append(block)
            if _dig(session, block, params.edit_seconds):
                break
        _inspect(session, EDITOR, LEAVING)
        _inspect(session, WITNESS, EDITED, *tried)
        for bot in (EDITOR, WITNESS):
            session.swarm.order("leave", bot)
        session.wait_for_bots([EDITOR, WITNESS], set(), "left")
    session.restart_server()
    with session.phase("return"):
        _join(session, params)
        _inspect(session, EDITOR, BACK, *tried)
    session.stop_server()


def _join(session: Session, params: RestartParams) -> None:
    session.join([EDITOR, WITNESS], _VIEW_DISTANCE, params.client)
    for bot in (EDITOR, WITNESS):
        session.swarm.order("await_view", bot, radius=_VIEW_DISTANCE)
    session.wait_for_bots([EDITOR, WITNESS], session.swarm.viewed, "received their view")


def _inspect(session: Session, bot: str, label: str, *blocks: Block) -> dict[str, Any]:
    swarm = session.swarm
    swarm.order("inspect", bot, label=label, blocks=blocks)
    if not session.wait(lambda: bot in swarm.inspected or bot in swarm.left):
        raise session.overdue(f"bot {bot} had not answered")
    if bot in swarm.left:
        raise AttemptFailed(f"bot {bot} left, {swarm.left[bot]:.200}")
    return swarm.inspected[bot]


def _surface_near(session: Session, position: list[float]) -> list[Block]:
    """Blocks with air above them, so that nothing falls into the hole."""
    x, y, z = map(math.floor, position)
    near = [(x + dx, y + dy, z + dz) for dx, dz in _COLUMNS for dy in _HEIGHTS]
    states = dict(zip(near, _inspect(session, WITNESS, "survey", *near)["states"], strict=True))
    tops = [(x, y, z) for (x, y, z) in near if states[x, y, z] and states.get((x, y + 1, z)) == AIR]
    return tops[: len(_COLUMNS)]


def _dig(session: Session, block: Block, seconds: float) -> bool:
    """Whether the witness sees a hole, and it stays."""

    def is_hole() -> bool:
        return bool(_inspect(session, WITNESS, "watch", block)["states"] == [AIR])

    session.swarm.order("dig", EDITOR, block=block, finish=False)
    if not session.wait(is_hole, _SECONDS_PER_STROKE):  # not every server has creative mode
        session.swarm.order("dig", EDITOR, block=block, finish=True)
    return session.wait(is_hole, seconds) and not session.wait(
        lambda: not is_hole(), _SECONDS_TO_REFILL
    )


def _assess(params: RestartParams, evidence: Evidence, checks: Checks) -> Assessment:
    seen = {event["label"]: event for event in evidence.bot_events("inspected")}
    # One entry for each block tried.
    edited, back = seen[EDITED]["states"], seen[BACK]["states"]
    if not edited:
        return Assessment(problems=["there was no ground within reach to dig: try another seed"])
    if _is_same_place(seen[ARRIVED], seen[LEAVING]):
        return Assessment(problems=["the server undid the player's step: try another seed"])
    holes = [after for before, after in zip(edited, back, strict=True) if before == AIR]
    held = {
        "edit_seen": bool(holes),
        "block_kept": set(holes) == {AIR} if holes else AIR in back,
        "position_kept": _is_same_place(seen[LEAVING], seen[BACK]),
    }
    figures = {key: float(value) for key, value in held.items()}
    result = Assessment(figures=figures | {"parts_held": sum(figures.values())})
    if AIR not in edited + back:
        result.warnings.append(
            f"none of {len(edited)} blocks could be dug; if the spawn is on water, change the seed"
        )
    return result


def _is_same_place(one: dict[str, Any], other: dict[str, Any]) -> bool:
    """Whether a player is where it was. A server may lift it a little, clear of the ground."""
    (x, y, z), (other_x, other_y, other_z) = one["position"], other["position"]
    return math.hypot(x - other_x, z - other_z) <= _SAME_PLACE_BLOCKS and abs(y - other_y) < 1


def _objection(params: RestartParams, own: list[Figures], baseline: list[Figures]) -> str | None:
    """An objection, if anything was lost, even if the baseline lost it too."""
    faults = [
        f"{failure} in {failed} of {len(own)} trials"
        + ("" if all(trial[part] for trial in baseline) else " (the baseline fails this too)")
        for part, failure in _FAILURES.items()
        if (failed := sum(not trial[part] for trial in own))
    ]
    return "; ".join(faults) or None


def _remark(means: Figures) -> str:
    if faults := [failure for part, failure in _FAILURES.items() if means[part] < 1]:
        return f"failed across a restart ({'; '.join(faults)})"
    return "kept the edit and the player's position across a restart"


MEASUREMENT = Measurement(
    params=RestartParams,
    method_version=1,
    tools=lambda params: client_tools(params.client),
    refusal=lambda params, server: protocol_refusal(server, params.client),
    expected_seconds=lambda params, server: 12,
    procedure=_run,
    assess=_assess,
    figures=("parts_held", *_FAILURES),
    primary=Metric("parts_held", "parts held, of 3", "score", "of 3", lower_is_better=False),
    shown=(
        Metric("edit_seen", "edit seen"),
        Metric("block_kept", "block kept"),
        Metric("position_kept", "position kept"),
    ),
    objection=_objection,
    is_check=True,
)
PRESENTATION = Presentation(
    describe=lambda params: (
        "one player digs a block and another sees it; both leave, the server restarts, and the "
        "hole and the first player's position must be back"
    ),
    remark=_remark,
)
KIND = Kind(MEASUREMENT, PRESENTATION)
