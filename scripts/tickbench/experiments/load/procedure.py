"""The steps of a `load` trial."""

import bisect
import math
import random
import time
from collections.abc import Callable

from tickbench.bots.swarm import TICKS_PER_TIME_PACKET, Swarm
from tickbench.experiments.load.params import LoadParams
from tickbench.experiments.load.pens import Pen, lay_out
from tickbench.trials.session import Session

WARM_UP, WINDOW = "warm-up", "window"
COUNT_BEFORE, COUNT_AFTER = "count before", "count after"

_SECONDS_PER_TURN = 3
_WALK_CHANCE, _JUMP_CHANCE = 0.8, 0.3


def run_load(params: LoadParams, session: Session) -> None:
    pens = lay_out(params)
    bots = [bot for pen in pens for bot in pen.bots]
    session.start_server(
        {
            "level-seed": params.seed,
            "max-players": len(bots) + 1,
            "difficulty": params.difficulty_in_effect,
            "view-distance": params.view_distance,
            "simulation-distance": params.simulation_distance or params.view_distance,
        }
    )
    with session.phase("join"):
        session.join(bots, params.view_distance)
    with session.phase("place"):
        _place(session, pens, bots)
    with session.phase("summon"):
        _populate(session, pens, params)

    crowd = _Crowd(session, pens, params.seed)
    with session.phase(WARM_UP, params.warmup_cap_seconds):
        packets = math.ceil(params.warmup_ticks / TICKS_PER_TIME_PACKET)
        # The first packet may come at once, so it stands for no ticks.
        crowd.wander_until(time_packets=packets + 1 if packets else 0)
    counts = [pen.count_command(params.mob) for pen in pens]
    with session.phase(COUNT_BEFORE):
        session.run_commands(COUNT_BEFORE, counts)
    with session.phase(WINDOW, params.window_seconds + session.limits.phase):
        crowd.wander_until(time_packets=2, seconds=params.window_seconds)
    with session.phase(COUNT_AFTER):
        session.run_commands(COUNT_AFTER, counts)
    session.stop_server()


def _place(session: Session, pens: list[Pen], bots: list[str]) -> None:
    commands = [f"gamemode creative {bot}" for bot in bots]
    for pen in pens:
        for bot in pen.bots:
            commands.append(f"tp {bot} {pen.centre}")
            session.swarm.order("await_place", bot, x=pen.x, z=pen.z, radius=pen.reach)
    session.run_commands("place", commands)
    session.wait_for_bots(bots, session.swarm.placed, "reached their pens")
    session.run_commands("build", [pen.build_command() for pen in pens])


def _populate(session: Session, pens: list[Pen], params: LoadParams) -> None:
    # A copied world keeps its own difficulty, whatever server.properties says.
    session.run_commands("difficulty", [f"difficulty {params.difficulty_in_effect}"])
    for command in params.setup_commands:
        at_each_pen = [f"execute positioned {pen.centre} run {command}" for pen in pens]
        session.run_commands(command, at_each_pen)
    chance = random.Random(params.seed)
    summons = [command for pen in pens for command in pen.summon_commands(params.mob, chance)]
    session.run_commands("summon", summons)


class _Crowd:
    """Keeps the bots wandering while ticks pass."""

    def __init__(self, session: Session, pens: list[Pen], seed: int) -> None:
        self._session = session
        self._pens = pens
        self._chance = random.Random(seed)
        self._next_turn = 0.0

    def wander_until(self, time_packets: int, seconds: float = 0) -> None:
        """Also ends at the phase's cap, or once nothing arrives: the next count finds out why."""
        swarm, since, start = self._session.swarm, time.time(), time.monotonic()
        has_timed = _has_timed(swarm, since, time_packets)

        def done() -> bool:
            now = time.monotonic()
            if now >= self._next_turn:
                self._next_turn = now + _SECONDS_PER_TURN
                self._turn(swarm)
            if now - swarm.last_heard > self._session.limits.reply:
                return True
            return now - start >= seconds and all(map(has_timed, self._pens))

        self._session.wait(done)

    def _turn(self, swarm: Swarm) -> None:
        for pen in self._pens:
            for bot in pen.bots:
                swarm.order(
                    "move",
                    bot,
                    yaw=self._chance.uniform(0, math.tau),
                    walk=self._chance.random() < _WALK_CHANCE,
                    jump=self._chance.random() < _JUMP_CHANCE,
                )


def _has_timed(swarm: Swarm, since: float, time_packets: int) -> Callable[[Pen], bool]:
    def check(pen: Pen) -> bool:
        present = [swarm.time_packets[bot] for bot in pen.bots if bot not in swarm.left]
        counts = (len(times) - bisect.bisect_left(times, since) for times in present)
        return not present or max(counts) >= time_packets

    return check
