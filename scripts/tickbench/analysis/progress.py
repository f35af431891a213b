"""How far a run has come, and how long the rest will take."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from pydantic import BaseModel, Field

from tickbench.base.words import duration
from tickbench.kinds.registry import kind_of, params_of
from tickbench.kinds.study import seconds_of_records, seconds_within
from tickbench.planning.plan import Plan
from tickbench.trials.attempts import Record, finished_attempt
from tickbench.trials.evidence import Span
from tickbench.trials.trial import Trial

_SECONDS_BETWEEN_TRIALS = 1.5


def _span_if_finished(trial: Trial) -> Span | None:
    attempt = finished_attempt(trial)
    return attempt.record.span if attempt and attempt.record else None


class Account(BaseModel):
    """One experiment's time in seconds: what was guessed, and what was spent, which corrects it."""

    spent: float = 0
    guess_for_spent: float = 0
    guesses_left: dict[str, float] = Field(default_factory=dict)
    """The seconds guessed for each pending trial."""
    budget: float | None = None
    """The seconds that it may take, while it goes on under `repeats: auto`."""
    may_search_on: bool = False
    first_long_runs: dict[str, float] = Field(default_factory=dict)
    """The seconds of each first long run, by trial. They come on top of the budget."""

    @property
    def seconds_left(self) -> float:
        pace = self.spent / self.guess_for_spent if self.spent else 1
        asked = pace * sum(self.guesses_left.values())
        if self.budget is None:
            return asked
        budget = self.budget + sum(self.first_long_runs.values())
        return max(budget - self.spent, min(asked, budget))


class Progress(BaseModel):
    """A run keeps this up to date, so that no job has to read the others' attempts."""

    finished: int = 0
    accounts: dict[str, Account] = Field(default_factory=dict)
    failures: dict[str, list[str]] = Field(default_factory=dict)
    """The reasons of failed attempts, by server."""
    last_trial: str = ""
    answers_told: int = 0

    @classmethod
    def of(
        cls, plan: Plan, span_of: Callable[[Trial], Span | None] = _span_if_finished
    ) -> "Progress":
        progress, pending, guess = cls(), [], _Guesses()
        spans: dict[str, list[Span]] = defaultdict(list)
        for trial in plan.trials.values():
            if span := span_of(trial):
                spans[trial.experiment.name].append(span)
                progress._account(trial).guess_for_spent += guess(trial)
                progress.finished += 1
            else:
                pending.append(trial)
        for name, own in spans.items():
            progress.accounts[name].spent = seconds_within(own)
        progress.expect(pending)
        return progress

    def expect(self, pending: Iterable[Trial]) -> None:
        guess = _Guesses()
        for account in self.accounts.values():
            account.guesses_left, account.budget, account.may_search_on = {}, None, False
        for trial in pending:
            account, minutes = self._account(trial), trial.experiment.minutes
            account.guesses_left[trial.id] = guess(trial)
            account.budget = minutes and 60 * minutes
            account.may_search_on = trial.experiment.is_open and not minutes

    def count(self, trials: list[Trial], records: list[Record]) -> None:
        """Books trials that have run together."""
        account, self.last_trial = self._account(trials[0]), trials[0].id
        self.finished += sum(account.guesses_left.pop(t.id, None) is not None for t in trials)
        if not any(record.failure for record in records):
            account.spent += seconds_of_records(records)
            account.guess_for_spent += sum(map(_Guesses(), trials))

    @property
    def pending(self) -> int:
        return sum(len(account.guesses_left) for account in self.accounts.values())

    @property
    def tally(self) -> str:
        is_open = any(each.budget or each.may_search_on for each in self.accounts.values())
        return f"{self.finished:,} of {self.finished + self.pending:,}{' or more' * is_open}"

    @property
    def time_left(self) -> str:
        accounts = self.accounts.values()
        if not (seconds := sum(account.seconds_left for account in accounts)):
            return ""
        bound = "up to" if any(account.budget for account in accounts) else "about"
        more = ", and then any that a search asks for" * any(a.may_search_on for a in accounts)
        return f"{bound} {duration(seconds)} left{more}"

    def __str__(self) -> str:
        return ", ".join(filter(None, [f"{self.tally} trials finished", self.time_left]))

    def _account(self, trial: Trial) -> Account:
        if not (account := self.accounts.get(trial.experiment.name)):
            account = self.accounts[trial.experiment.name] = Account()
        if trial.is_long_run and trial.repeat == 1:
            account.first_long_runs[trial.id] = _Guesses()(trial)
        return account


class _Guesses(dict[str, float]):
    def __call__(self, trial: Trial) -> float:
        if trial.cell not in self:
            seconds = kind_of(trial.experiment).measurement.expected_seconds(
                params_of(trial), trial.server
            )
            self[trial.cell] = _SECONDS_BETWEEN_TRIALS + seconds
        return self[trial.cell]
