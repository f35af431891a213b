"""The parameters of a `capacity` experiment, and the sizes that its search chooses from."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from tickbench.base.settings import folded
from tickbench.kinds.fields import MAX_BOTS
from tickbench.kinds.load.params import MAX_GROUPS, MAX_MOBS, LoadParams

_DEFAULT_START = {"players": 16, "mobs": 800}


class CapacityParams(LoadParams):
    """Searches for the largest load within a budget. Each probe takes the keys of `load`."""

    of: Annotated[Literal["players", "mobs"], BeforeValidator(folded)] = "players"
    """What grows. Players come a group at a time, and have no mobs unless `mobs` is set."""
    start: Annotated[int, Field(ge=1)] | None = None
    """The first size to try. By default, 16 players or 800 mobs."""
    most: Annotated[int, Field(ge=1)] | None = None
    """The largest size to try. By default, the most that a `load` can have."""
    precision: Annotated[float, Field(ge=0.01, le=1)] = 0.1
    """Neighbouring sizes differ by at most this share, or by one group. With `repeats: auto`,
    the search ends once its interval is within this share either way."""
    budget_ms: Annotated[float, Field(gt=0)] = 50
    """The p95 tick time that a size must keep within."""
    min_tps: Annotated[float, Field(gt=0, le=20)] = 19
    """The tick rate that its worst group must keep."""

    @model_validator(mode="before")
    @classmethod
    def _players_come_alone(cls, data: Any) -> Any:
        if isinstance(data, dict) and folded(data.get("of", "players")) == "players":
            return {"mobs": 0, "groups": 1} | data
        return data

    @model_validator(mode="after")
    def _check_search(self) -> Self:
        if self.positions:
            raise ValueError("a search adds pens or mobs, so it cannot use 'positions'")
        if self.turns:
            raise ValueError("each server searches by itself, so they cannot take 'turns'")
        if self.of == "mobs" and self.activity == "exploring":
            raise ValueError("exploring players have no pens, so there are no mobs to search for")
        if self.start and self.most and self.start > self.most:
            raise ValueError(f"start ({self.start:,}) is more than most ({self.most:,})")
        if (largest := max(self.start or 0, self.most or 0)) > (limit := self._limit * self._unit):
            raise ValueError(f"{largest:,} {self.of} are too many; the limit is {limit:,}")
        return self

    @property
    def axis(self) -> str:
        """The key of `load` that the search sets."""
        return "groups" if self.of == "players" else "mobs"

    @property
    def size(self) -> int:
        return self.groups * self.bots_per_group if self.of == "players" else self.mobs

    @property
    def first_size(self) -> int:
        return self._first * self._unit

    def ladder(self) -> list[int]:
        """Values of the axis. It holds every doubling of the start, whatever `most` is."""
        per_doubling = math.ceil(math.log(2) / math.log1p(self.precision))
        reach = per_doubling * MAX_MOBS.bit_length()
        rungs = {round(self._first * 2 ** (step / per_doubling)) for step in range(-reach, reach)}
        return [*sorted(rung for rung in rungs if 1 <= rung < self._last), self._last]

    @property
    def _unit(self) -> int:
        return self.bots_per_group if self.of == "players" else 1

    @property
    def _limit(self) -> int:
        return min(MAX_GROUPS, MAX_BOTS // self._unit) if self.of == "players" else MAX_MOBS

    @property
    def _last(self) -> int:
        return max(1, self.most // self._unit) if self.most else self._limit

    @property
    def _first(self) -> int:
        return min(self._last, max(1, (self.start or _DEFAULT_START[self.of]) // self._unit))
