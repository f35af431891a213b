"""One attempt at a trial, from the wait for a quiet machine to the last file of evidence."""

import re
import sys
import time
from collections import Counter
from importlib.metadata import version
from pathlib import Path

from tickbench.analysis.progress import progress_line
from tickbench.analysis.reduce import reduce_attempt
from tickbench.base import paths
from tickbench.base.digests import digest_of
from tickbench.base.errors import AttemptFailed, UserError
from tickbench.kinds import KINDS
from tickbench.planning.plan import Plan, Run, Trial
from tickbench.planning.prerequisites import needed_for
from tickbench.servers.properties import WORLD_FOLDER
from tickbench.system.host import this_host
from tickbench.system.usage import wait_until_quiet
from tickbench.trials.attempts import Attempt, Record, attempts_at, begin_attempt, finished_attempt
from tickbench.trials.session import Session

MAX_SAME_FAILURES = 3


def run_trial(run: Run, trial: Trial) -> None:
    """Leaves the marker whatever happens, so that the other trials and the summary follow."""
    if finished_attempt(trial):
        pass
    elif failure := repeated_failure(run, trial.server.name):
        print(f"{trial.id}\n  stays pending: {failure}", file=sys.stderr)
    else:
        print(f"{trial.id}\n  {progress_line(run.plan)}", file=sys.stderr)
        if failure := make_attempt(run, trial).failure:
            print(f"  FAILED: {failure}", file=sys.stderr)
    trial.marker.touch()


def repeated_failure(run: Run, server: str) -> str | None:
    """Why this run gives up on a server. The next run tries again."""
    trials = (trial for trial in run.plan.trials.values() if trial.server.name == server)
    records = (attempt.record for trial in trials for attempt in attempts_at(trial)[-1:])
    failures = [each.failure for each in records if each and each.run == run.id and each.failure]
    # Ports, counts and times differ between otherwise equal messages.
    alike = Counter(re.sub(r"\d+", "", failure) for failure in failures)
    for failure in failures:
        if alike[re.sub(r"\d+", "", failure)] >= MAX_SAME_FAILURES:
            return f"{server} failed {MAX_SAME_FAILURES} times in the same way ({failure})"
    return None


def make_attempt(run: Run, trial: Trial) -> Attempt:
    plan, kind = run.plan, KINDS[trial.experiment.kind]
    versions = {"tickbench": version("tickbench")}
    for needed in needed_for(plan, [trial]).values():
        versions |= needed.versions()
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
        source = trial.experiment.world_trial
        world = shared_world(plan, source) if source else None
        record.shared_world = world.as_posix() if world else None
        with Session(trial.server, plan.limits, record, attempt.folder, folder, world) as session:
            kind.procedure(kind.params.model_validate(trial.params), session)
        record.failure = None
    except (AttemptFailed, UserError, OSError) as error:
        record.failure = str(error)
    finally:
        record.ended = time.time()
        attempt.save(record)
    return attempt


def shared_world(plan: Plan, source: str) -> Path:
    made = finished_attempt(plan.trials[source])
    if not made or not (made.folder / WORLD_FOLDER).is_dir():
        raise AttemptFailed(f"its world comes from {source}, which has left none")
    if (outcome := reduce_attempt(plan.trials[source], made, plan.checks)).status != "ok":
        raise AttemptFailed(f"its world comes from {source}, which is invalid: {outcome.reason}")
    return made.folder / WORLD_FOLDER
