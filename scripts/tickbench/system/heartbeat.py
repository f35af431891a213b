"""Notices when the machine stands still or its clock steps, which would pass for a slow server."""

import contextlib
import threading
import time
from collections.abc import Iterator
from typing import Literal

from pydantic import BaseModel

_BEAT_SECONDS = 0.1
_SHORTEST_STOP_SECONDS, _SMALLEST_STEP_SECONDS = 0.5, 0.1
# A beat is also late while another thread of ours holds the interpreter, but that uses the CPU.
_OWN_SHARE = 0.1


class Disturbance(BaseModel):
    cause: Literal["stop", "step"]
    at: float
    """When it began, in epoch seconds."""
    seconds: float

    def __str__(self) -> str:
        if self.cause == "step":
            return f"the clock stepped by {self.seconds:.1f} s, or the machine slept"
        return f"the machine or tickbench stood still for {self.seconds:.1f} s"


@contextlib.contextmanager
def watching(found: list[Disturbance]) -> Iterator[None]:
    ended = threading.Event()
    thread = threading.Thread(target=_beat, args=(found, ended, _read_clocks()), daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()


def _beat(
    found: list[Disturbance], ended: threading.Event, before: tuple[float, float, float]
) -> None:
    is_last = False
    while not is_last:
        is_last = ended.wait(_BEAT_SECONDS)
        now = _read_clocks()
        wall, steady, cpu = (new - old for new, old in zip(now, before, strict=True))
        if abs(wall - steady) >= _SMALLEST_STEP_SECONDS:
            found.append(Disturbance(cause="step", at=before[0], seconds=wall - steady))
        elif steady - _BEAT_SECONDS >= _SHORTEST_STOP_SECONDS and cpu < _OWN_SHARE * steady:
            found.append(Disturbance(cause="stop", at=before[0], seconds=steady))
        before = now


def _read_clocks() -> tuple[float, float, float]:
    """Reads the clocks, and again if we lost the core between two, which would look like a step."""
    while True:
        steady, wall = time.monotonic(), time.time()
        if time.monotonic() - steady < _SMALLEST_STEP_SECONDS / 10:
            return wall, steady, time.process_time()
