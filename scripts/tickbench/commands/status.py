"""`tickbench status`: each trial's state."""

import json

from tickbench.analysis.next_trials import current_plan
from tickbench.analysis.progress import Progress
from tickbench.analysis.states import states_of
from tickbench.base.words import printable
from tickbench.commands.options import AsJson, ConfigFiles, chosen_sources
from tickbench.system.exclusive import is_run_active


def status(configfile: ConfigFiles = None, as_json: AsJson = False) -> None:
    """Show each trial's state on this machine, why it is pending, and the time left."""
    plan = current_plan(chosen_sources(configfile))
    states = states_of(plan, is_run_active())
    if as_json:
        rows = [{"trial": key, "status": s.status, "reason": s.reason} for key, s in states.items()]
        print(json.dumps(rows, indent=1))
        return
    for trial_id, state in states.items():
        print(printable(f"{state.status:8} {trial_id}  {state.reason}".rstrip()))
    for reason in plan.left_out:
        print(f"Left out: {reason}")
    print(Progress.of(plan, lambda trial: states[trial.id].span))
