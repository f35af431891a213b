"""What must be installed before some trials can run."""

from collections.abc import Iterable

from tickbench.kinds.registry import kind_of, params_of
from tickbench.planning.plan import Plan
from tickbench.servers.installation import needed_by
from tickbench.servers.tools import TOOLS
from tickbench.system.installable import Installable
from tickbench.trials.trial import Trial


def needed_for(plan: Plan, trials: Iterable[Trial]) -> dict[str, Installable]:
    """By id."""
    needed: list[Installable] = []
    for trial in {trial.cell: trial for trial in trials}.values():
        needed += needed_by(trial.server, plan.apis)
        needed += [TOOLS[name] for name in kind_of(trial.experiment).tools(params_of(trial))]
    return {each.id: each for each in sorted(needed, key=lambda each: each.id)}
