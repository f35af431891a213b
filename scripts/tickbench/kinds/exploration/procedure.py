"""The steps of an `exploration` trial."""

import math
import time
from collections.abc import Callable, Mapping

from tickbench.kinds.exploration.climbing import rises_for
from tickbench.kinds.exploration.params import ExplorationParams
from tickbench.servers.properties import COMPRESSION, COMPRESSION_LEVEL
from tickbench.trials.memory import source_of
from tickbench.trials.memory.dumps import Dumps
from tickbench.trials.session import Session

JOIN, STAND, EXPLORE, TURN, WALK_BACK = "join", "stand", "explore", "turn", "walk back"
SETTLE = "settle"
_CHUNK_BLOCKS = 16
_SECONDS_BETWEEN_CLIMBS = 0.5
_AXES = ((1, 0), (-1, 0), (0, 1), (0, -1))


def run_exploration(params: ExplorationParams, session: Session) -> None:
    chosen = {COMPRESSION: params.compression, COMPRESSION_LEVEL: params.compression_level}
    session.start_server(
        {
            "level-seed": params.seed,
            "max-players": params.players + 1,
            "difficulty": "peaceful",
            "gamemode": "spectator",  # they keep their height, so their way leads through hills
            "view-distance": params.view_distance,
            "simulation-distance": params.simulation_distance or params.view_distance,
            **{key: value for key, value in chosen.items() if value is not None},
        }
    )
    source = source_of(session.server)
    with source.sampling(session) as check_sampling:
        party = _Party(params, session, check_sampling)
        party.join()
        party.stand(STAND, params.stand_seconds)
        if params.steps:
            party.walk(EXPLORE, params.step_blocks)
        if params.walks_back:
            party.stand(TURN, params.stand_seconds)
            party.walk(WALK_BACK, -params.step_blocks)
        party.stand(SETTLE, params.settle_seconds)
    dumps = Dumps(session, params.list_holders)
    with session.phase("collect"):
        source.collect(session)
        dumps.take()
    session.stop_server(once_idle=lambda: dumps.take("stopped"))
    dumps.count(params.keep_dump)


def directions(players: int) -> list[tuple[float, float]]:
    if players <= len(_AXES):
        return list(_AXES[:players])
    angles = (math.tau * index / players for index in range(players))
    return [(math.cos(angle), math.sin(angle)) for angle in angles]


class _Party:
    def __init__(
        self, params: ExplorationParams, session: Session, check_sampling: Callable[[], None]
    ) -> None:
        self._params = params
        self._session = session
        self._check_sampling = check_sampling
        self._awaits_views = params.await_views
        self._climbs = session.server.type.always_survival

    def join(self) -> None:
        params, session = self._params, self._session
        with session.phase(JOIN):
            session.join(params.bots, params.view_distance, params.client)
            self._check_sampling()
            self._order_views()
            session.wait_for_bots(params.bots, session.swarm.viewed, "received their view")

    def stand(self, phase: str, seconds: float) -> None:
        with self._session.phase(phase, math.inf):
            end = time.monotonic() + seconds
            # A bot that has outrun its chunks may yet find itself in a hill.
            while self._climbs and self._params.steps and time.monotonic() < end:
                rises = rises_for(self._session, dict.fromkeys(self._params.bots, (0, 0)))
                for bot in filter(rises.get, rises):
                    self._session.swarm.order("step", bot, dx=0, dz=0, dy=rises[bot])
                self._wait_until(min(end, time.monotonic() + _SECONDS_BETWEEN_CLIMBS))
            self._wait_until(end)

    def walk(self, phase: str, blocks: float) -> None:
        params = self._params
        headings = zip(params.bots, directions(params.players), strict=True)
        moves = {bot: (x * blocks, z * blocks) for bot, (x, z) in headings}
        steps_per_chunk = int(_CHUNK_BLOCKS // params.step_blocks)
        with self._session.phase(phase, math.inf):
            due = time.monotonic()
            for step in range(1, params.steps + 1):
                self._step(moves)
                due += params.step_seconds
                if self._awaits_views and (step % steps_per_chunk == 0 or step == params.steps):
                    self._await_views()
                    due = max(due, time.monotonic())
                self._wait_until(due)

    def _step(self, moves: Mapping[str, tuple[float, float]]) -> None:
        rises = rises_for(self._session, moves) if self._climbs else {}
        for bot, (dx, dz) in moves.items():
            self._session.swarm.order("step", bot, dx=dx, dz=dz, dy=rises.get(bot, 0))

    def _order_views(self) -> None:
        for bot in self._params.bots:
            self._session.swarm.order("await_view", bot, radius=self._params.view_distance)

    def _await_views(self) -> None:
        """Waits for full views, but only once for a server that withholds chunks."""
        swarm, bots = self._session.swarm, set(self._params.bots)
        self._order_views()
        self._awaits_views = self._session.wait(
            lambda: bots <= swarm.viewed | swarm.left.keys(), self._session.limits.reply
        )

    def _wait_until(self, moment: float) -> None:
        def is_time() -> bool:
            self._check_sampling()
            return time.monotonic() >= moment

        self._session.wait(is_time)
