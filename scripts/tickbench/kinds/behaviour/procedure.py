"""The steps of a `behaviour` trial."""

import math
import time
from collections.abc import Generator, Iterator, Sequence

from tickbench.bots.swarm import TICKS_PER_TIME_PACKET
from tickbench.kinds.behaviour.params import BUILT_IN, BehaviourParams, Scenario
from tickbench.kinds.pens import FLOOR_Y, Pen
from tickbench.kinds.terrain import Terrain
from tickbench.servers.namespaces import as_typed
from tickbench.trials.session import Session

PLAY = "play"
SET_UP, READY, BEFORE, TRIGGER, AFTER = "set-up", "ready", "before", "trigger", "after"

_SPACING = 512  # so that no scenario's mobs find another's blocks
_CHUNK = 16


def bot_of(index: int) -> str:
    return f"watcher{index}"


def purpose_of(scenario: Scenario, step: str) -> str:
    return f"{scenario.name}: {step}"


def has_come_true(answers: Sequence[bool | None]) -> bool:
    """Whether a condition turned from false to true. One that was never false shows nothing."""
    return bool(answers[-1]) and not all(answers)


def view_for(params: BehaviourParams) -> int:
    """The view distance whose round view takes in the corners of the farthest reach."""
    reach = max(params.pen_size // 2 + 1, *(each.reach for each in params.scenarios))
    return max(2, math.ceil(1.25 * ((reach + _CHUNK // 2) // _CHUNK)))


def run_behaviour(params: BehaviourParams, session: Session) -> None:
    plays = [_Play(session, params, index) for index in range(len(params.scenarios))]
    bots = [play.bot for play in plays]
    view = view_for(params)
    session.start_server(
        {
            "level-seed": params.seed,
            "max-players": len(bots) + 1,
            "difficulty": params.difficulty,
            "view-distance": view,
            "simulation-distance": view,
        }
    )
    with session.phase("join"):
        session.run_commands("difficulty", [f"difficulty {params.difficulty}"])
        session.join(bots, view, params.client)
    with session.phase("place"):
        session.run_commands("place", [command for play in plays for command in play.send_off()])
        session.wait_for_bots(bots, session.swarm.placed, "reached their places")
        session.run_near("build", {play.bot: play.pen.build_commands() for play in plays})
    terrain = Terrain(session, [play.pen for play in plays], view, view)
    terrain.await_views()
    with session.phase("settle"):
        terrain.await_rest(watch=True)
    longest = (params.idle_ticks + 2 * params.within_ticks) / 20
    with session.phase(PLAY, session.limits.phase + longest):
        turns = [play.turns() for play in plays]

        def take_turns() -> bool:
            turns[:] = [each for each in turns if next(each, False)]
            return not turns

        # A bot that has left makes the trial invalid, so there is nothing more to learn.
        if not session.wait(lambda: session.swarm.left or take_turns()):
            raise session.overdue(f"{len(turns)} scenarios had not ended")
    session.stop_server()


class _Play:
    """One scenario. Its generators yield whenever it waits, so that the others get their turn."""

    def __init__(self, session: Session, params: BehaviourParams, index: int) -> None:
        self._session, self._params = session, params
        self._scenario = params.scenarios[index]
        self.bot = bot_of(index)
        # Within one chunk, so that a cache which forgets at chunk borders is not let off.
        x, z = index * _SPACING + _CHUNK // 2, _CHUNK // 2
        self.pen = Pen([self.bot], x, FLOOR_Y + 1, z, params.pen_size, mobs=0)
        self._reach = max(self.pen.reach, self._scenario.reach)

    def send_off(self) -> list[str]:
        pen = self.pen
        self._session.swarm.order("await_place", self.bot, x=pen.x, z=pen.z, radius=self._reach)
        return [f"gamemode creative {self.bot}", f"tp {self.bot} {pen.centre}"]

    def turns(self) -> Iterator[bool]:
        scenario = self._scenario
        yield from self._ticks(0)  # the clock needs a packet on each side of what it times
        self._send(SET_UP, scenario.setup)
        if not scenario.ready or (yield from self._await(READY, scenario.ready, [False])):
            yield from self._ticks(self._params.idle_ticks)
            answers = [self._send(BEFORE, [], scenario.condition)]
            answers.append(self._send(TRIGGER, scenario.trigger, scenario.condition))
            yield from self._await(AFTER, scenario.condition, answers)
        yield from self._ticks(0)

    def _await(self, step: str, condition: str, answers: list[bool]) -> Generator[bool, None, bool]:
        for turn in self._ticks(self._params.within_ticks):
            if has_come_true(answers):
                break
            yield turn
            answers.append(self._send(step, [], condition))
        return has_come_true(answers)

    def _ticks(self, ticks: int) -> Iterator[bool]:
        """Waits for ticks by the bot's time packets, which on Folia follow its own region."""
        # The first packet may come at once, so it stands for no ticks.
        since, packets = time.time(), math.ceil(ticks / TICKS_PER_TIME_PACKET) + 1
        while self._session.swarm.time_packets_since(self.bot, since) < packets:
            yield True

    def _send(self, step: str, commands: Sequence[str], condition: str | None = None) -> bool:
        """Whether the condition holds after the commands."""
        if self._scenario not in BUILT_IN.values():
            commands = [*map(as_typed, commands)]
        parts = [f"run {command}" for command in commands] + ([condition] if condition else [])
        replies = self._session.run_near(
            purpose_of(self._scenario, step),
            {self.bot: [f"execute positioned {self.pen.centre} {part}" for part in parts]},
        )
        return bool(self._session.server.dialect.condition_held(replies))
