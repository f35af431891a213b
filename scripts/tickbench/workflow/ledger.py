"""The run's progress, in a small file that its jobs pass on."""

import contextlib
from collections.abc import Iterator

from tickbench.analysis.progress import Progress
from tickbench.base import paths
from tickbench.planning.runs import Run


@contextlib.contextmanager
def progress_of(run: Run) -> Iterator[Progress]:
    """The run's stored progress. Changes to it are saved."""
    file = paths.SEARCHES / run.id / "progress.json"
    try:
        progress = Progress.model_validate_json(file.read_bytes())
    except (OSError, ValueError):
        progress = Progress.of(run.plan.chosen)
    yield progress
    run.plan.store.remember(file, progress.model_dump_json())
