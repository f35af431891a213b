"""One attempt at a trial, from the wait for a quiet machine to the last file of evidence."""

import sys
import time
from importlib.metadata import version

from tickbench import paths
from tickbench.digests import digest_of
from tickbench.errors import AttemptFailed, UserError
from tickbench.experiments import KINDS, tools_for
from tickbench.plan import Run, Trial
from tickbench.system.host import this_host
from tickbench.system.usage import wait_until_quiet
from tickbench.trials.attempts import Record, begin_attempt, finished_attempt
from tickbench.trials.progress import progress_line
from tickbench.trials.session import Session


def run_trial(run: Run, trial: Trial) -> None:
    """Leaves the marker after a failure too, so that the other trials and the summary follow."""
    if not finished_attempt(trial):
        print(f"{trial.id}\n  {progress_line(run.plan)}", file=sys.stderr)
        if failure := _attempt(run, trial):
            print(f"  FAILED: {failure}", file=sys.stderr)
    trial.marker.touch()


def _attempt(run: Run, trial: Trial) -> str | None:
    plan, kind = run.plan, KINDS[trial.experiment.kind]
    versions = {"tickbench": version("tickbench")}
    for tool in tools_for(trial):
        versions |= tool.versions() | {f"{tool.name} source": tool.digest}
    record = Record(
        trial=trial.id,
        kind=trial.experiment.kind,
        params=trial.params,
        server=trial.server.model_dump(mode="json", by_alias=True),
        run=run.id,
        host=this_host(),
        versions=versions,
        quiet_wait_seconds=wait_until_quiet(plan.checks.foreign_cores, plan.limits.quiet),
        started=time.time(),
    )
    attempt = begin_attempt(trial, record)
    folder = paths.WORK / digest_of(trial.id)  # short, since worlds nest deeply
    try:
        with Session(trial.server, plan.limits, record, attempt.folder, folder) as session:
            kind.procedure(kind.params.model_validate(trial.params), session)
        record.failure = None
    except (AttemptFailed, UserError, OSError) as error:
        record.failure = str(error)
    finally:
        record.ended = time.time()
        attempt.save(record)
    return record.failure
