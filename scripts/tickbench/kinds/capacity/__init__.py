"""The `capacity` kind: how many players, mobs or units of a load fit within the tick budget?

Each probe is a `load` trial. `fit.py` or `bracket.py` chooses the sizes, and `probes.py` feeds
them results.
"""

import re

from tickbench.kinds import load
from tickbench.kinds.capacity.params import CapacityParams
from tickbench.kinds.capacity.probes import next_probes
from tickbench.kinds.capacity.section import CAPACITY_SHEET, capacity_section
from tickbench.kinds.checks import are_bots_saturated, departures
from tickbench.kinds.kind import Kind
from tickbench.kinds.load.groups import rejoiners_of
from tickbench.kinds.search import SizeSearch
from tickbench.trials.assessment import Assessment
from tickbench.trials.evidence import WINDOW, Evidence
from tickbench.trials.settings import Checks

_OVERLOAD = re.compile(r"timed? ?out|keep.?alive|connection closed|reset|too many|overload", re.I)


def _judge(params: CapacityParams, evidence: Evidence, checks: Checks, result: Assessment) -> None:
    figures = result.figures
    gone = departures(evidence, evidence.spans[WINDOW], rejoiners_of(params))
    dropped = bool(gone) and all(_OVERLOAD.search(event["reason"]) for event in gone)
    has_backlog = "bots_behind" in figures
    # An untraced server has no p95, and its tick rate decides alone.
    is_slow = figures.get("mspt_p95", 0) > params.budget_ms
    if dropped or has_backlog or (is_slow and result.problems == result.unworked):
        # What the lost or late players left unproven no longer matters: this size is too much.
        result.warnings += result.problems
        result.problems, result.unworked = [], []
    is_late = any(figures.get(key, 0) > ms for key, ms in params.latency_budgets.items())
    is_behind = figures.get("client_tps" if params.has_bots else "tps", 0) < params.min_tps
    figures |= {
        "size": params.size,
        "kicked": len(gone),
        "within_budget": not (dropped or is_slow or is_behind or is_late),
        # Saturated bots send too little and hear too late, but cannot make a tick long.
        "bots_gave_out": (has_backlog or are_bots_saturated(figures, checks)) and not is_slow,
    }


SEARCH = SizeSearch(
    params=CapacityParams,
    measured_params=frozenset({"count"}),
    ladder=lambda params: (params.axis, params.ladder()),
    next_trials=next_probes,
    judge=_judge,
    figures=("size", "within_budget", "bots_gave_out", "kicked"),
    auto_params=lambda _: {"warmup": "settled", "warmup_ticks": 300, "window_seconds": 8},
    # A size at which the window would wait for its ticks is over budget anyway.
    long_run_params={"window_ticks": 1},
)
KIND = Kind(load.MEASUREMENT, load.presented_by(capacity_section, CAPACITY_SHEET), SEARCH)
