"""Results as they are passed on. Whatever is rendered from these holds nothing else."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from pydantic import ValidationError

from tickbench.analysis.earlier import Older
from tickbench.analysis.results import Results
from tickbench.base import paths
from tickbench.kinds.proof import Proof
from tickbench.kinds.registry import kind_of, params_of
from tickbench.report.sharing.evidence import ChosenEvidence, Files
from tickbench.report.sharing.lines import GAP, Lines
from tickbench.report.sharing.plans import (
    chosen_identity,
    chosen_params,
    chosen_plan,
    chosen_server,
    values_for,
)
from tickbench.report.sharing.values import Values
from tickbench.servers.dialect import dialect_named
from tickbench.trials.assessment import Assessment
from tickbench.trials.attempts import RECORD
from tickbench.trials.evidence import Evidence
from tickbench.trials.outcome import Outcome
from tickbench.trials.trial import Experiment

_DIGITS = re.compile(r"\d+")
_SAME_OPENING = 12


@dataclass(frozen=True)
class SharedOutcome(Outcome):
    files: Files

    def evidence(self) -> Evidence:
        is_own = bool(self.trial.experiment.own_kind)
        return ChosenEvidence(**vars(super().evidence()), files=self.files, has_own_kind=is_own)


@dataclass(frozen=True)
class SharedResults(Results):
    """Results for passing on: the original's figures, with only harmless evidence and words."""

    original: Results
    values: Values
    _plain: set[str] = field(default_factory=set)
    """Problems and warnings that proved to quote nothing private, without their digits."""

    @classmethod
    def of(cls, results: Results) -> "SharedResults":
        values = values_for(results.plan)
        return cls(chosen_plan(results.plan, values), results, values)

    @cached_property
    def shared_outcomes(self) -> list[SharedOutcome]:
        return [*map(self.shared, self.original.outcomes)]

    @cached_property
    def outcomes(self) -> list[Outcome]:
        return [*self.shared_outcomes]

    @cached_property
    def older(self) -> list[Older]:
        def chosen(older: Older) -> Older:
            experiment = older.outcome.trial.experiment
            then, now = (chosen_identity(it, experiment, self.values) for it in older.identities)
            return Older(self.shared(older.outcome), (then, now))

        return [*map(chosen, self.original.older)]

    def quoted(self, message: str) -> str:
        return self.any_lines.message(message)

    def described(self, experiment: Experiment, params: dict[str, Any]) -> str:
        try:
            return super().described(experiment, chosen_params(experiment, params, self.values))
        except ValidationError:  # a user's kind may refuse a stand-in
            return "its parameters are not shown"

    def shared(self, outcome: Outcome) -> SharedOutcome:
        """An outcome whose problems and warnings quote only the harmless evidence."""
        old, assessment = outcome.trial, outcome.assessment
        server = self.plan.servers[old.server.name]
        if old.server is not self.original.plan.servers[server.name]:
            server = chosen_server(old.server, self.values)
        experiment = next(
            each for each in self.plan.experiments if each.name == old.experiment.name
        )
        trial = replace(old, experiment=experiment, server=server)
        renamed = functools.partial(self._with_loads_renamed, [*old.params.get("recipes", ())])
        files = Files(outcome.attempt.folder, server, self.values, renamed)
        shared = SharedOutcome(**vars(replace(outcome, trial=trial)), files=files)
        if outcome.status == "failed":
            reason = files.lines.message(outcome.reason).rstrip(".")
            whole = f" (in full in {paths.RESULTS}/{outcome.address}/{RECORD})"
            return replace(shared, reason=reason + whole * (GAP in reason))
        texts = [*assessment.problems, *assessment.warnings]
        if all(_DIGITS.sub("", text) in self._plain for text in texts):
            return shared
        again = self._assessed(shared)
        words = dict(self._reworded(assessment.problems, again.problems, files))
        words |= self._reworded(assessment.warnings, again.warnings, files)
        chosen = {
            key: [words.get(text) or files.lines.message(text) for text in getattr(assessment, key)]
            for key in ("problems", "warnings", "unworked")
        }
        assessment = assessment.model_copy(update=chosen)
        return replace(shared, assessment=assessment, reason="; ".join(assessment.problems))

    def _assessed(self, outcome: SharedOutcome) -> Assessment:
        trial, record = outcome.trial, outcome.attempt.record
        if not record or record.unbuilt:
            return Assessment()
        try:
            evidence = outcome.evidence()
            again = kind_of(trial.experiment).assess(params_of(trial), evidence, self.plan.checks)
            Proof(evidence, record.cores, again).run()
        except Exception:  # the evidence is damaged, or a user's kind reads what is hidden
            return Assessment()
        return again

    def _reworded(self, old: list[str], new: list[str], files: Files) -> Iterator[tuple[str, str]]:
        for text in old:
            best = files.lines.message(text)
            if best != text:
                alike = [each for each in new if each[:_SAME_OPENING] == text[:_SAME_OPENING]]
                best = next(iter(get_close_matches(text, alike, n=1, cutoff=0.2)), best)
            if best == text:
                self._plain.add(_DIGITS.sub("", text))
            yield text, best

    def _with_loads_renamed(self, loads: list[str], purpose: str) -> str:
        for name in sorted(loads, key=len, reverse=True):
            if name in purpose:
                return purpose.replace(name, self.values.load(name))
        return purpose

    @cached_property
    def any_lines(self) -> Lines:
        return Lines(dialect_named("vanilla"), [], {name: name for name in self.plan.servers})
