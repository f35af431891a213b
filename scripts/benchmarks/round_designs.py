"""Ways to measure two identical servers, set side by side on the same processes.

    python -m benchmarks.round_designs ROUNDS [DESIGN ...]

Each round starts two fresh Minestom hosts, and gives every design a window, in a seeded order.
"""

import contextlib
import math
import random
import sys
import tempfile
import time
from dataclasses import dataclass
from unittest import mock

import numpy as np
import psutil

from tickbench.kinds.load import procedure
from tickbench.kinds.load.ticks import ticks_of
from tickbench.planning.planner import make_plan
from tickbench.planning.prerequisites import needed_for
from tickbench.planning.runs import Run
from tickbench.planning.sources import Sources
from tickbench.statistics.ratio import t_bound
from tickbench.trials.evidence import WINDOW, Evidence
from tickbench.workflow.runner import attempts_in_turns

WINDOW_SECONDS = 4
LOAD = {"groups": 4, "bots_per_group": 1, "client": "light", "mobs": 1200, "view_distance": 3}


@dataclass(frozen=True)
class Design:
    turn: float | None
    """Seconds, or None for both at once."""
    sprints: bool = False
    cores: str = ""
    """`same`: both on one core. `swap`: each on its own, and they change places every second."""

    @property
    def seconds(self):
        return WINDOW_SECONDS * (2 if self.turn else 1)


DESIGNS = {
    "one-after-the-other": Design(WINDOW_SECONDS + 1),
    "turns-0.5": Design(0.5),
    "turns-0.1": Design(0.1),
    "turns-0.025": Design(0.025),
    "turns-0.5-one-core": Design(0.5, cores="same"),
    "turns-0.1-sprinting": Design(0.1, sprints=True),
    "at-once": Design(None),
    "at-once-swapping": Design(None, cores="swap"),
}


def pin(session, cpus):
    for thread in session.console.child.process.threads():
        with contextlib.suppress(psutil.Error):
            psutil.Process(thread.id).cpu_affinity(cpus)


def measure_each(crowd, names):
    """In place of the procedure's own window."""
    session, every_cpu = crowd._session, psutil.Process().cpu_affinity()
    session._give_way(wants_more=False)
    for name in names:
        design = DESIGNS[name]
        session.run_commands("sprint", ["tick sprint 1000000"] * design.sprints)
        session.all_agree(True)
        session.turns.seconds = design.turn
        if design.turn:
            session._give_way(wants_more=True)
        with session.phase(name, math.inf):
            for second in range(WINDOW_SECONDS):
                own = (second + (session.server.name == "b")) % 2 if design.cores == "swap" else 0
                if design.cores:
                    pin(session, [every_cpu[own]])
                session.wait(crowd._act, 1)
        if design.turn:
            session._give_way(wants_more=False)
        pin(session, every_cpu)
        session.run_commands("sprint", ["tick sprint stop"])
    session.turns.seconds = 1


def mean_tick(trial, attempt, name):
    spans = attempt.record.spans
    return ticks_of(Evidence(attempt.folder, {WINDOW: spans[name]}, trial.server)).durations.mean()


def main(rounds, names):
    servers = {name: {"type": "minestom", "threads": 1, "heap": "1G"} for name in "ab"}
    entry = {"name": "designs", "kind": "load", "servers": [*servers], "repeats": rounds}
    entry["params"] = LOAD | {"turns": True, "warmup": "settled", "warmup_ticks": 1600}
    plan = make_plan(Sources(overrides={"servers": servers, "experiments": [entry]}))
    for needed in needed_for(plan, plan.trials.values()).values():
        needed.install()
    ticks, set_up = {name: [] for name in names}, []
    for repeat in range(1, rounds + 1):
        trials = [trial for trial in plan.trials.values() if trial.repeat == repeat]
        order, start = random.Random(repeat).sample(names, len(names)), time.monotonic()
        with mock.patch.object(procedure._Crowd, "measure", lambda c, o=order: measure_each(c, o)):
            attempts = attempts_in_turns(Run(plan=plan), trials)
        assert not any(attempt.failure for attempt in attempts), [a.failure for a in attempts]
        opens, closes = (
            f(a.record.spans[WINDOW][i] for a in attempts) for i, f in enumerate((min, max))
        )
        set_up.append(time.monotonic() - start - (closes - opens))
        for name in names:
            ticks[name].append(
                [mean_tick(*each, name) for each in zip(trials, attempts, strict=True)]
            )
        print(
            repeat,
            {name: np.round(found[-1], 2).tolist() for name, found in ticks.items()},
            flush=True,
        )
    print(f"Set-up and stop: {np.mean(set_up):.1f} s a round")
    for name, found in ticks.items():
        scatter = math.sqrt(np.mean(np.diff(np.log(found)) ** 2))
        a_minute = 60 / (np.mean(set_up) + DESIGNS[name].seconds)
        width = t_bound(1000, 0.05) * scatter / math.sqrt(a_minute)
        tick = f"tick {np.mean(found):5.2f} ms"
        print(f"{name:22} {tick}, scatter {scatter:.3f}, ±{width:.1%} in a minute")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        main(int(sys.argv[1]), sys.argv[2:] or [*DESIGNS])
