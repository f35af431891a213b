"""All that a results folder holds for a plan."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tickbench.analysis.earlier import Older, by_older_methods
from tickbench.analysis.machine import with_slow_spells_marked
from tickbench.analysis.next_trials import asked_by, stored_trials
from tickbench.analysis.reduce import reduce_trial
from tickbench.kinds.registry import kind_of
from tickbench.kinds.study import Study
from tickbench.planning.plan import Plan
from tickbench.trials.outcome import Outcome
from tickbench.trials.trial import Experiment, Trial


@dataclass(frozen=True)
class Results:
    plan: Plan

    @cached_property
    def outcomes(self) -> list[Outcome]:
        """The outcome of every attempt on every host, in the plan's order."""
        by_experiment: dict[str, dict[str, Trial]] = {e.name: {} for e in self.plan.experiments}
        for trial in self.plan.trials.values():
            by_experiment[trial.experiment.name][trial.id] = trial
        for experiment in (each for each in self.plan.experiments if each.is_open):
            by_experiment[experiment.name] |= {t.id: t for t in self._asked_anywhere(experiment)}
        trials = (trial for own in by_experiment.values() for trial in own.values())
        outcomes = [each for trial in trials for each in reduce_trial(trial, self.plan.checks)]
        return with_slow_spells_marked(outcomes)

    @cached_property
    def counted(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.counts]

    @cached_property
    def studies(self) -> dict[str, Study]:
        """Each experiment with its outcomes, by name."""
        return {each.name: self._study(each, self.counted) for each in self.plan.experiments}

    @cached_property
    def older(self) -> list[Older]:
        """The attempts that had the plan's settings, and another method."""
        return list(by_older_methods(self.plan))

    def quoted(self, message: str) -> str:
        """A stored message or an error, as these results show it."""
        return message

    def described(self, experiment: Experiment, params: dict[str, Any]) -> str:
        kind = kind_of(experiment)
        return kind.presentation.describe(kind.params.model_validate(params))

    def _study(self, experiment: Experiment, outcomes: list[Outcome]) -> Study:
        own = [each for each in outcomes if each.counts and each.trial.experiment is experiment]
        return Study(experiment, self.plan.servers, self.plan.checks, own)

    def _asked_anywhere(self, experiment: Experiment) -> list[Trial]:
        """The trials that a search asked for on any site, since each takes its own way."""
        stored = stored_trials(self.plan, experiment)
        outcomes = [each for trial in stored for each in reduce_trial(trial, self.plan.checks)]
        sites = self._study(experiment, outcomes).by_site().values()
        return [trial for study in sites for trial in asked_by(study) if study.outcome_of(trial)]
