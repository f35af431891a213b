"""The parameters of an `exploration` experiment."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from tickbench.base.settings import Seconds, Settings, Share
from tickbench.bots.protocols import ClientName
from tickbench.kinds.fields import MAX_BOTS, Distance

_MAX_SECONDS = 86_400


class ExplorationParams(Settings):
    """Players join, stand, fly outward in different directions, and stand again."""

    players: Annotated[int, Field(ge=1, le=MAX_BOTS)] = 4
    """How many players. Up to four go along the axes, and more are spread evenly."""
    steps: Annotated[int, Field(ge=0, le=100_000)] = 32
    """How many steps each player takes. 0 is a standing crowd."""
    step_blocks: Annotated[float, Field(ge=0.1, le=8)] = 4
    """The length of a step. Servers refuse much longer ones."""
    step_seconds: Annotated[float, Field(ge=0.05, le=60)] = 0.5
    """The time from one step to the next."""
    await_views: bool = False
    """Whether they wait for a full view every 16 blocks, so that a slow server misses no chunk."""
    walk_back: bool = False
    """Whether they then return along the same path."""
    stand_seconds: Seconds = 5
    """How long players stand with a full view before the first step, and before walking back."""
    settle_seconds: Annotated[float, Field(ge=2, le=_MAX_SECONDS)] = 5
    """How long players stand after the last step. Settled memory is read at the end of that."""
    view_distance: Distance = 4
    """The view distance, in chunks."""
    simulation_distance: Distance | None = None
    """The simulation distance, in chunks. By default, the view distance."""
    seed: Annotated[int, Field(ge=-(2**63), lt=2**63)] = 1789195700909824175
    """The world's seed."""
    compression: Annotated[int, Field(ge=-1, le=2**23)] | None = None
    """Packets of this many bytes or more are compressed; -1 is none. By default, the server's."""
    compression_level: Annotated[int, Field(ge=0, le=9)] | None = None
    """zlib's level, on Pumpkin. By default, the server's."""
    client: ClientName = "light"
    """What the players are: `light` or `mineflayer`."""
    list_holders: bool = True
    """Takes a census of the heap at the end: who holds it, and what is wasted."""
    keep_dump: bool = False
    """Keeps the dump that the census was counted from. It holds all that the server knew."""
    chunk_shortfall: Share = 0.02
    """A server is `broken` when it delivers this share less terrain than the baseline."""

    @model_validator(mode="after")
    def _check_length(self) -> Self:
        if self.walking_seconds > _MAX_SECONDS:
            raise ValueError(
                f"the walk would take {self.walking_seconds:,.0f} s; the limit is a day"
            )
        return self

    @property
    def bots(self) -> list[str]:
        return [f"explorer{index}" for index in range(self.players)]

    @property
    def walks_back(self) -> bool:
        return self.walk_back and self.steps > 0

    @property
    def walking_seconds(self) -> float:
        one_way = self.steps * self.step_seconds
        return 2 * one_way + self.stand_seconds if self.walks_back else one_way
