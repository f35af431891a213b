"""The parameters of a `soak` experiment."""

from typing import Annotated, Any, Self

from pydantic import Field, TypeAdapter, ValidationError, model_validator

from tickbench.base.settings import folded
from tickbench.kinds.load.params import LoadParams

_USUAL_MINUTES = 10
_Minutes = Annotated[float, Field(ge=0.05, le=1440)]


class SoakParams(LoadParams):
    """One long, unpaused life of a server, with its slow ticks. It takes the keys of `load`."""

    minutes: _Minutes = _USUAL_MINUTES
    """How long to measure, after the warm-up. It sets `window_seconds`."""
    list_holders: bool = True
    """Counts the heap three times, to find leaks. That adds a tenth to the time."""
    keep_dump: bool = False
    """Keeps the last heap dump. It holds all that the server knew."""

    @model_validator(mode="before")
    @classmethod
    def _follow_minutes(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        try:
            minutes = TypeAdapter(_Minutes).validate_python(data.get("minutes", _USUAL_MINUTES))
        except ValidationError:
            return data  # its field says what is wrong
        defaults: dict[str, object] = {"window_seconds": 60 * minutes, "profile": True}
        if str(data.get("bots_per_group", 2)) != "1" and folded(data.get("client")) != "none":
            staying = "standing" if data.get("positions") else "wandering"
            defaults["activity"] = {staying: 1, "rejoining": 1}
        return defaults | data

    @model_validator(mode="after")
    def _check_soak(self) -> Self:
        if self.window_seconds != 60 * self.minutes:
            raise ValueError("a soak's window is its 'minutes', so leave out 'window_seconds'")
        if self.turns or not self.profile:
            raise ValueError("a soak is profiled and never paused: leave out 'turns' and 'profile'")
        return self
