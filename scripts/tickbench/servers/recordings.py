"""A server's profile, read by the means of its platform."""

import gzip
import zlib
from pathlib import Path

from tickbench.base.errors import UserError
from tickbench.profiling.jfr import Folded, check_whole
from tickbench.profiling.recording import Recording
from tickbench.profiling.v8 import read_v8
from tickbench.profiling.waits import Timeline, Waits, with_waits
from tickbench.servers.jfr_reader import fold
from tickbench.servers.platforms import JFR_RECORDING, V8_PROFILE, WAITS
from tickbench.servers.tools import JFR_READER
from tickbench.servers.type_settings import ServerType

_FILES = {"jvm": JFR_RECORDING, "node": V8_PROFILE}


def profile_file(kind: ServerType) -> str | None:
    """The name of a type's profile among a trial's evidence. None if it cannot be profiled."""
    return _FILES.get(kind.platform)


def needs_jdk(kind: ServerType) -> bool:
    """Whether a JDK must be installed before its profiles can be read."""
    return profile_file(kind) != V8_PROFILE and not JFR_READER.is_installed()


def read_recording(
    kind: ServerType, file: Path, timeline: Timeline | None = None, threads: str | None = None
) -> tuple[Recording, Folded | None]:
    """Reads a profile, with the waits of the type's tick threads or of those that match.

    For JFR it also returns the samples and waits with their times.
    """
    timeline = timeline or Timeline()
    if profile_file(kind) == V8_PROFILE:
        return read_v8(file, timeline.window), None
    check_whole(file)
    folded = fold(file, timeline.window, threads or kind.tick_threads, timeline.edges)
    if file.name == JFR_RECORDING and (stored := file.with_name(WAITS)).exists():
        folded.waits = _stored_waits(stored)
    recording = folded.recording.merged()
    if folded.is_wall_clock:
        return recording, folded
    is_team = not threads and bool(kind.tick_threads) and not kind.has_regions
    return with_waits(recording, folded.waits, timeline, is_team), folded


def _stored_waits(file: Path) -> Waits:
    try:
        return Waits.model_validate_json(gzip.decompress(file.read_bytes()))
    except (OSError, EOFError, ValueError, zlib.error):
        raise UserError(f"{file} is cut short or damaged.") from None
