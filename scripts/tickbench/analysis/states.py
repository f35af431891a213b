"""Each trial's state on this machine. A finished one is read again only when its files change."""

from dataclasses import dataclass

from pydantic import TypeAdapter

from tickbench.analysis.earlier import why_pending
from tickbench.analysis.reduce import basis_of, key_of, reduce_attempt
from tickbench.planning.plan import Plan
from tickbench.system.host import this_host
from tickbench.trials.attempts import INTERRUPTED, is_retry_requested, last_attempt_here
from tickbench.trials.evidence import Span
from tickbench.trials.settings import Checks
from tickbench.trials.store import Store
from tickbench.trials.trial import Trial

_CACHE = ".tickbench-states.json"


@dataclass(frozen=True)
class State:
    status: str
    reason: str = ""
    span: Span | None = None
    """The time that it took, if it has finished."""


_BY_KEY = TypeAdapter(dict[str, State])


def states_of(plan: Plan, is_running: bool) -> dict[str, State]:
    store, site = Store(), this_host().site.encode()
    try:
        known = _BY_KEY.validate_json((store.root / _CACHE).read_bytes())
    except (OSError, ValueError):
        known = {}
    bases, states, finished = dict[str, bytes](), {}, {}
    for name, trial in plan.trials.items():
        if trial.cell not in bases:
            bases[trial.cell] = basis_of(trial, plan.checks) + site
        key = f"{name} {key_of(trial.folder, bases[trial.cell])}"
        states[name] = known.get(key) or _state(trial, plan.checks, is_running)
        if states[name].span:
            finished[key] = states[name]
    if finished.keys() - known.keys():
        store.remember(store.root / _CACHE, _BY_KEY.dump_json(finished).decode())
    return states


def _state(trial: Trial, checks: Checks, is_running: bool) -> State:
    if not (attempt := last_attempt_here(trial)):
        return State("pending", why_pending(trial))
    if is_retry_requested(trial):
        return State("pending", "to be measured again")
    record = attempt.record
    if is_running and record and attempt.failure == INTERRUPTED and not record.ended:
        return State("running")
    outcome = reduce_attempt(trial, attempt, checks)
    return State(
        outcome.status, outcome.reason, record.span if record and not attempt.failure else None
    )
