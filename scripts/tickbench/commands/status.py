"""`tickbench status`: each trial's state."""

import json

from tickbench.analysis.progress import progress_line
from tickbench.analysis.reduce import reduce_plan
from tickbench.commands.options import AsJson, ConfigFiles, chosen_sources
from tickbench.planning.planner import make_plan
from tickbench.trials.attempts import INTERRUPTED, is_retry_requested
from tickbench.workflow.pipeline import is_run_active


def status(configfile: ConfigFiles = None, as_json: AsJson = False) -> None:
    """Show each trial's state, and the time left."""
    plan = make_plan(chosen_sources(configfile))
    states = dict.fromkeys(plan.trials, ("pending", ""))
    running = is_run_active()
    for outcome in reduce_plan(plan):
        record, trial = outcome.attempt.record, outcome.trial
        if is_retry_requested(trial):
            states[trial.id] = "pending", "to be measured again"
        elif running and record and record.failure == INTERRUPTED and not record.ended:
            states[trial.id] = "running", ""
        else:
            states[trial.id] = outcome.status, outcome.reason
    if as_json:
        rows = [{"trial": key, "status": s, "reason": why} for key, (s, why) in states.items()]
        print(json.dumps(rows, indent=1))
        return
    for trial_id, (state, reason) in states.items():
        print(f"{state:8} {trial_id}  {reason}".rstrip())
    for reason in plan.left_out:
        print(f"Left out: {reason}")
    print(progress_line(plan))
