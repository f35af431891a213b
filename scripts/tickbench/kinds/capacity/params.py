"""The parameters of a `capacity` experiment, and the sizes that its search chooses from."""

import bisect
import math
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from tickbench.base.settings import Word, folded, one_of
from tickbench.kinds.fields import MAX_BOTS
from tickbench.kinds.load import latency
from tickbench.kinds.load.params import MAX_GROUPS, MAX_MOBS, LoadParams
from tickbench.kinds.load.recipes.model import MAX_COUNT, LoadEntry

_DEFAULT_START = {"players": 16, "mobs": 800}
_FIRST_COUNT = 16
_Latency = Annotated[Word, one_of("latency", lambda: latency.METRICS)]


class CapacityParams(LoadParams):
    """Searches for the largest load within a budget. Each probe takes the keys of `load`."""

    of: Word = "players"
    """What grows: `players`, `mobs`, or a load by its name. Players come a group at a time, and
    have no mobs unless `mobs` is set."""
    count: Annotated[int, Field(ge=1, le=MAX_COUNT)] | None = None
    """The count of the load named in `of`. The search sets it."""
    start: Annotated[int, Field(ge=1)] | None = None
    """The first size to try. By default 16, or 800 mobs."""
    most: Annotated[int, Field(ge=1)] | None = None
    """The largest size to try. By default, the most that a `load` can have."""
    precision: Annotated[float, Field(ge=0.01, le=1)] = 0.1
    """Neighbouring sizes differ by at most this share, or by one group. With `repeats: auto`,
    the search ends once its interval is within this share either way."""
    budget_ms: Annotated[float, Field(gt=0)] = 50
    """The p95 tick time that a size must keep within."""
    min_tps: Annotated[float, Field(gt=0, le=20)] = 19
    """The tick rate that its worst group must keep."""
    latency_budgets: dict[_Latency, Annotated[float, Field(gt=0)]] = Field(default_factory=dict)
    """Further budgets in ms, by figure, such as `{block_ms_p99: 200}`."""

    @model_validator(mode="before")
    @classmethod
    def _players_come_alone(cls, data: Any) -> Any:
        if isinstance(data, dict) and folded(data.get("of", "players")) == "players":
            return {"mobs": 0, "groups": 1} | data
        return data

    @model_validator(mode="before")
    @classmethod
    def _count_the_load(cls, data: Any) -> Any:
        of = folded(data.get("of", "players")) if isinstance(data, dict) else None
        if not isinstance(of, str) or of in _DEFAULT_START:
            return data
        given = data.get("loads", [])
        entries = given if isinstance(given, list) else [given]
        names = [each.get("load") if isinstance(each, dict) else each for each in entries]
        others = [each for each, name in zip(entries, names, strict=True) if folded(name) != of]
        own = next((name for name in names if folded(name) == of), data["of"])
        return data | {"loads": [*others, {"load": own, "count": data.get("count") or 1}]}

    @model_validator(mode="after")
    def _check_search(self) -> Self:
        if self.count and self.of in _DEFAULT_START:
            raise ValueError("'count' is what a search over a load sets")
        for column in self.latency_budgets:
            if (activity := latency.activity_for(column)) not in self.roles:
                raise ValueError(f"a budget for {column} needs bots that are {activity}")
        if self.positions:
            raise ValueError("a search adds pens or mobs, so it cannot use 'positions'")
        if self.of == "players" and not self.has_bots:
            raise ValueError(
                "with 'client: none' there are no players, so set 'of' to mobs or a load"
            )
        if self.turns:
            raise ValueError("each server searches by itself, so they cannot take 'turns'")
        if self.of == "mobs" and "exploring" in self.roles:
            raise ValueError("exploring players have no pens, so there are no mobs to search for")
        if self.start and self.most and self.start > self.most:
            raise ValueError(f"start ({self.start:,}) is more than most ({self.most:,})")
        largest = max(self.start or 0, self.most or 0)
        if largest and largest > (limit := self._limit * self._unit):
            raise ValueError(f"{largest:,} {self.of} are too many; the limit is {limit:,}")
        return self

    @property
    def axis(self) -> str:
        """The key of `load` that the search sets."""
        return {"players": "groups", "mobs": "mobs"}.get(self.of, "count")

    @property
    def size(self) -> int:
        return (getattr(self, self.axis) or 1) * self._unit

    @property
    def first_size(self) -> int:
        return self._first * self._unit

    def ladder(self) -> list[int]:
        """Values of the axis. It holds every doubling of the start, whatever `most` is."""
        per_doubling = math.ceil(math.log(2) / math.log1p(self.precision))
        reach = per_doubling * MAX_MOBS.bit_length()
        first, last = self._first, self._last
        rungs = {round(first * 2 ** (step / per_doubling)) for step in range(-reach, reach)}
        return [*sorted(rung for rung in rungs if 1 <= rung < last), last]

    @property
    def _unit(self) -> int:
        return self.bots_per_group if self.of == "players" else 1

    @property
    def _limit(self) -> int:
        if self.of in _DEFAULT_START:
            return min(MAX_GROUPS, MAX_BOTS // self._unit) if self.of == "players" else MAX_MOBS
        *others, own = self.loads or []

        def overflows(count: int) -> bool:
            return not self.has_room_for([*others, LoadEntry(load=own.load, count=count)])

        return bisect.bisect_left(range(1, MAX_COUNT + 1), True, key=overflows)

    @property
    def _last(self) -> int:
        return max(1, self.most // self._unit) if self.most else self._limit

    @property
    def _first(self) -> int:
        start = self.start or _DEFAULT_START.get(self.of, _FIRST_COUNT)
        return min(self._last, max(1, start // self._unit))
