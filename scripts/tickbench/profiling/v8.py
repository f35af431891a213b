"""V8's CPU profiles, as Node writes them."""

import codecs
import itertools
from collections import Counter
from pathlib import Path

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from tickbench.base.errors import UserError
from tickbench.profiling.recording import WHOLE, Recording, Stack

THREAD = "main"
_COLLECTOR = "(garbage collector)"
_MOST_FRAMES = 255  # V8 keeps no more of a stack


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class _CallFrame(_Part):
    function_name: str
    url: str = ""
    line_number: int = -1

    @property
    def name(self) -> str:
        """The frame's name without its installation's folder, which differs between servers."""
        function = self.function_name or f"line {self.line_number + 1}"
        _, in_package, path = self.url.replace("\\", "/").rpartition("node_modules/")
        if not in_package and not path.startswith("node:"):
            path = "/".join(path.split("/")[-2:])
        return f"{path}:{function}" if path else self.function_name or "(anonymous)"


class _Node(_Part):
    id: int
    call_frame: _CallFrame
    children: tuple[int, ...] = ()


class _Profile(_Part):
    nodes: list[_Node]
    samples: list[int]
    start_time: float
    time_deltas: list[float]
    """The microseconds from each sample to the one before."""


def read_v8(file: Path, window: tuple[float, float] = WHOLE) -> Recording:
    """Reads a V8 profile. As in JFR, the collector's time counts as pauses and not as samples."""
    profile = _load(file)
    names = {node.id: node.call_frame.name for node in profile.nodes}
    if len(profile.samples) != len(profile.time_deltas) or set(profile.samples) - names.keys():
        raise UserError(f"{file} is damaged: its samples do not fit its nodes and times.")
    times = itertools.accumulate(profile.time_deltas)
    chosen = [
        (node, delta)
        for node, delta, time in zip(profile.samples, profile.time_deltas, times, strict=True)
        if window[0] <= (profile.start_time + time) / 1e6 < window[1]
    ]
    runs = itertools.groupby(chosen, key=lambda sample: names[sample[0]] == _COLLECTOR)
    pauses = [sum(delta for _, delta in run) / 1000 for collecting, run in runs if collecting]

    places = {name: place for place, name in enumerate(dict.fromkeys(names.values()))}
    parents = {child: node.id for node in profile.nodes for child in node.children}
    stacks = []
    for node, samples in Counter(node for node, _ in chosen if names[node] != _COLLECTOR).items():
        frames: list[int] = []
        while node in parents and len(frames) < _MOST_FRAMES:  # the root is no frame
            frames.append(places[names[node]])
            node = parents[node]
        stacks.append(Stack(THREAD, tuple(reversed(frames)), samples, len(frames) == _MOST_FRAMES))
    return Recording(names=list(places), stacks=stacks, gc_pauses_ms=pauses)


def _load(file: Path) -> _Profile:
    content = file.read_bytes().removeprefix(codecs.BOM_UTF8)
    if not content.strip():
        raise UserError(f"{file} is empty. Node writes its profile as it exits.")
    try:
        return _Profile.model_validate_json(content)
    except ValidationError as invalid:
        if "EOF while parsing" in invalid.errors()[0]["msg"]:
            raise UserError(f"{file} is cut short: its JSON does not end.") from None
        raise UserError(
            f"{file} is not a V8 profile (.cpuprofile), which a Node server's should be."
        ) from None
