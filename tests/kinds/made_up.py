"""A whole experiment on made-up evidence."""

import itertools
import random

from tests.derived import write_summary
from tests.project import SMALL_LOAD
from tests.stand_ins.evidence import store_attempt
from tickbench.analysis.next_trials import with_next_trials
from tickbench.system.host import this_host
from tickbench.trials.attempts import attempts_at


def config(kind, server, minutes=None, **params):
    fixed = {key: SMALL_LOAD[key] for key in ("groups", "bots_per_group", "mobs", "warmup_ticks")}
    entry = {"name": "e", "kind": kind, "servers": ["mine"], "params": fixed | params}
    return {"servers": {"mine": server}, "experiments": [entry | {"minutes": minutes}]}


def summary_after(plan, evidence_of, long_run_of=None):
    """Each trial takes 26 s. `evidence_of` gives a server's tick time, or why it fails.

    `long_run_of` gives the same for a long run's trial, or else the keys of `store_attempt`.
    Without `evidence_of` it is asked for every trial.
    """
    chance, tried, clock = random.Random(1), set(), itertools.count(0, 26)
    while (asked := with_next_trials(plan, tried).trials).keys() - tried:
        for trial in (each for each in asked.values() if not attempts_at(each)):
            start = next(clock)
            fields = {"host": this_host(), "started": start, "ended": start + 22}
            is_long = long_run_of and (trial.is_long_run or not evidence_of)
            found = long_run_of(trial) if is_long else evidence_of(trial.server)
            if isinstance(found, dict):
                fields |= found
                found = fields.pop("tick_ms")
            if isinstance(found, str):
                store_attempt(trial, failure=found, **fields)
            else:
                folder = store_attempt(trial, found * chance.gauss(1, 0.01), **fields)
                (folder / "warmup.csv").write_text("cpu_ms_per_tick" + "\n10" * 5)
        tried |= asked.keys()
    return write_summary(plan)
