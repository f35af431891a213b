"""The figures of a `chunkgen` trial, and whether its evidence proves the square."""

import itertools

import numpy as np

from tickbench.base.words import number
from tickbench.kinds import checks as common
from tickbench.kinds.chunkgen import opencl
from tickbench.kinds.chunkgen.params import ChunkgenParams, chunks_in
from tickbench.kinds.chunkgen.records import GENERATE, REGIONS, WARM_UP, Generation, TaskEvent
from tickbench.trials.assessment import Assessment
from tickbench.trials.evidence import CONSOLE_LOG, Evidence, EvidenceError, Series
from tickbench.trials.settings import Checks
from tickbench.worlds.layout import WorldError
from tickbench.worlds.regions import Damage, open_region

FIGURES = (
    "chunks_per_second",
    "chunks",
    "chunks_on_disk",
    "generation_s",
    "save_s",
    "cpu_s_per_chunk",
    "world_mib",
    *common.USAGE_FIGURES,
)
_SHORTEST_SECONDS = 1


def assess(params: ChunkgenParams, evidence: Evidence, checks: Checks) -> Assessment:
    record, result = Generation.load(evidence), Assessment()
    common.check_commands(evidence, result)
    if record.uses_opencl and (problem := opencl.problem_in(evidence.text(CONSOLE_LOG))):
        result.problems.append(problem)
    for phase, radius in ((WARM_UP, params.warmup_radius), (GENERATE, params.radius)):
        if radius and (problem := _task_problem(record.events(phase), chunks_in(radius))):
            result.problems.append(f"in the '{phase}' phase, Chunky {problem}")
            return result

    chunks = chunks_in(params.radius)
    if record.damage:
        result.problems.append(f"the saved world cannot be read: {record.damage}")
    elif record.full_chunks < chunks:
        result.problems.append(f"only {record.full_chunks:,} of {chunks:,} chunks are full on disk")
    elif not evidence.is_sealed:
        _require_whole_regions(evidence, params.compared_reach)

    events = record.events(GENERATE)
    seconds = _ending(events).time - events[0].time
    window, stop = evidence.spans[GENERATE], evidence.spans["stop"]
    common.measure_usage(evidence, window, checks, result)
    result.figures |= {
        "chunks": chunks,
        "chunks_on_disk": record.full_chunks,
        "generation_s": seconds,
        "save_s": stop[1] - stop[0],
        "cpu_s_per_chunk": result.figures["cores_busy"] * (window[1] - window[0]) / chunks,
        "world_mib": record.world_bytes / 2**20,
    }
    if seconds <= 0:
        result.problems.append("the square was done too soon to be timed; raise radius")
        return result
    result.figures["chunks_per_second"] = chunks / seconds
    if seconds < _SHORTEST_SECONDS:
        result.warnings.append(f"the square took only {number(seconds)} s; raise radius")
    return result


def progress(evidence: Evidence) -> Series:
    """Chunks processed, with times in seconds since the task started."""
    events = Generation.load(evidence).events(GENERATE)
    times, chunks = np.array([(each.time, each.processed) for each in events], dtype=np.float64).T
    return Series(times - times[0], chunks)


def _ending(events: list[TaskEvent]) -> TaskEvent:
    return next((event for event in events if event.is_last), events[-1])


def _task_problem(events: list[TaskEvent], chunks: int) -> str | None:
    if not events or events[0].state != "started":
        return "did not start its task"
    ending, done = _ending(events), max(event.processed for event in events)
    if not ending.is_last:
        return f"had processed {done:,} of {chunks:,} chunks at cap_seconds, or when it stalled"
    if ending.state != "finished":
        return f"{ending.state} its task after {done:,} of {chunks:,} chunks"
    if ending.processed != chunks:
        return f"processed {ending.processed:,} chunks, where the square has {chunks:,}"
    return None


def _require_whole_regions(evidence: Evidence, reach: int) -> None:
    sides = range(-reach >> 5, (reach >> 5) + 1)
    for x, z in itertools.product(sides, sides):
        name = f"{REGIONS}/r.{x}.{z}.linear"
        name = name if evidence.has(name) else f"{REGIONS}/r.{x}.{z}.mca"
        try:
            with open_region(evidence.folder / name, (x, z), reach) as region:
                if not region.locations:
                    raise Damage
                region.stored(max(region.locations, key=region.locations.__getitem__))
        except (Damage, WorldError):
            raise EvidenceError(f"{name} is missing or cut short") from None
