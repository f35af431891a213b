"""What must be installed before some trials can run."""

from collections.abc import Iterable

from tickbench.kinds.registry import kind_of, params_of
from tickbench.planning.plan import Plan
from tickbench.servers.installation import needed_by
from tickbench.servers.tools import TOOLS
from tickbench.system.installable import Installable
from tickbench.trials.trial import Trial


def needed_for(
    plan: Plan, trials: Iterable[Trial], in_set_up: bool = False
) -> dict[str, Installable]:
    """The installations that trials need, by id.
    A commit may not build, so set-up leaves it out."""
    needed: list[Installable] = []
    for trial in {trial.cell: trial for trial in trials}.values():
        is_deferred = in_set_up and trial.server.is_one_of_many_commits
        needed += needed_by(trial.server, plan.apis, short_of_building=is_deferred)
        needed += [
            TOOLS[name] for name in kind_of(trial.experiment).measurement.tools(params_of(trial))
        ]
    return {each.id: each for each in sorted(needed, key=lambda each: each.id)}
