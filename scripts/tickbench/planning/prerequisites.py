"""What must be installed before some trials can run."""

from collections.abc import Iterable

from tickbench.kinds import KINDS
from tickbench.planning.plan import Plan, Trial
from tickbench.servers.installation import needed_by
from tickbench.servers.tools import TOOLS
from tickbench.system.installable import Installable


def needed_for(plan: Plan, trials: Iterable[Trial]) -> dict[str, Installable]:
    """By id."""
    needed: list[Installable] = []
    for trial in {trial.cell: trial for trial in trials}.values():
        kind = KINDS[trial.experiment.kind]
        needed += needed_by(trial.server, plan.apis)
        needed += [TOOLS[name] for name in kind.tools(kind.params.model_validate(trial.params))]
    return {each.id: each for each in sorted(needed, key=lambda each: each.id)}
