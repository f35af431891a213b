"""The steps of a `chunkgen` trial."""

import shutil
from pathlib import Path

from tickbench.base.errors import AttemptFailed
from tickbench.kinds.chunkgen import opencl
from tickbench.kinds.chunkgen.params import ChunkgenParams, chunks_in, reach_of
from tickbench.kinds.chunkgen.records import (
    GENERATE,
    REGIONS,
    SHARED_WORLD,
    WARM_UP,
    Generation,
    task_event,
)
from tickbench.servers.properties import WORLD_FOLDER
from tickbench.trials.evidence import CONSOLE_LOG
from tickbench.trials.session import Session
from tickbench.worlds.layout import WorldError, copy_regions, region_files, region_folder

# Paper's chunks take 11 to 16 KiB, and a ring of unfinished ones surrounds the square.
_BYTES_PER_CHUNK = 20 * 2**10
_SPARE_BYTES = 256 * 2**20
# In blocks. The game starts structures up to 11 chunks away; this also parts the region files.
_GAP_BETWEEN_SQUARES = 2048
_SECONDS_TO_ANNOUNCE = 10


def run_chunkgen(params: ChunkgenParams, session: Session) -> None:
    _require_free_disk(params, session.evidence)
    server = session.server
    record = Generation(uses_opencl=server.has_addon("ocl") or server.has_addon("opencl"))
    session.start_server(
        {
            "level-seed": params.seed_of(server.name),
            "max-players": 1,
            "difficulty": "peaceful",
            "view-distance": 2,
            "simulation-distance": 2,
        },
        cores=params.cores,
    )
    if record.uses_opencl:
        log = session.evidence / CONSOLE_LOG  # The compiling begins before the server is ready.
        with session.phase("compile"):
            session.wait(lambda: not opencl.is_compiling(log.read_text("utf-8", "replace")))
    far_away = params.radius + _GAP_BETWEEN_SQUARES + params.warmup_radius
    far_away = max(far_away, params.warmup_x or 0)
    squares = [(WARM_UP, far_away, params.warmup_radius), (GENERATE, 0, params.radius)]
    for phase, centre_x, radius in squares:
        if radius:
            record.messages[phase] = _generate(session, phase, centre_x, radius, params.cap_seconds)
            if not any(event.state == "finished" for event in record.events(phase)):
                break
    session.stop_server()
    with session.phase("count"):
        _examine_world(params, session, record)
    record.save(session.evidence)


def _require_free_disk(params: ChunkgenParams, folder: Path) -> None:
    chunks = chunks_in(params.radius) + chunks_in(params.warmup_radius)
    needed, free = chunks * _BYTES_PER_CHUNK + _SPARE_BYTES, shutil.disk_usage(folder).free
    if free < needed:
        raise AttemptFailed(
            f"{chunks:,} chunks need about {needed / 2**30:,.1f} GiB of disk, "
            f"and {free / 2**30:,.1f} GiB are free"
        )


def _generate(
    session: Session, phase: str, centre_x: int, radius: int, cap: float
) -> list[tuple[float, str]]:
    """Returns Chunky's messages, once the task has ended or stalled, or the cap is reached."""
    selection = [
        f"world {session.server.type.chunky_world}",
        "shape square",
        f"center {centre_x} 0",
        f"radius {radius}",
        "quiet 1",
    ]
    with session.phase(f"select for {phase}"):
        session.run_commands("select", [f"chunky {setting}" for setting in selection])

    messages: list[tuple[float, str]] = []
    events = []
    processed, advanced = -1, 0.0

    def listen(time: float, message: str) -> None:
        nonlocal processed, advanced
        if "[Chunky]" in message:
            messages.append((time, message))
        if event := task_event(time, message):
            events.append(event)
            if event.processed > processed:
                processed, advanced = event.processed, session.clock()

    def has_ended() -> bool:
        has_stalled = session.clock() - advanced > session.limits.reply  # A GPU driver may hang.
        return has_stalled or any(event.is_last for event in events)

    session.console.listeners.append(listen)
    with session.phase(phase, cap + session.limits.reply):
        session.run_commands("start", ["chunky start"])
        if session.wait(lambda: events, _SECONDS_TO_ANNOUNCE):
            session.wait(has_ended, cap)
    session.console.listeners.remove(listen)
    return messages


def _examine_world(params: ChunkgenParams, session: Session, record: Generation) -> None:
    from tickbench.worlds.reader import count_full_chunks  # numba is too slow for a dry run

    world = session.folder / WORLD_FOLDER
    try:
        regions = region_folder(world)
        compared = region_files(regions, params.compared_reach)
        copy_regions(regions, session.evidence / REGIONS, compared)
        record.world_bytes = sum(file.stat().st_size for file in regions.iterdir())
        record.full_chunks = count_full_chunks(regions, reach_of(params.radius))
    except WorldError as error:
        record.damage = str(error)
    if params.share and world.is_dir():
        shutil.move(world, session.evidence / SHARED_WORLD)
