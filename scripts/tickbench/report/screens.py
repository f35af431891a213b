"""A run's first screen and its last. Together they stay within about twenty lines."""

from collections.abc import Iterable, Iterator, Sequence

from pydantic import BaseModel

from tickbench.analysis.progress import Progress
from tickbench.base import paths
from tickbench.base.words import duration, one_line, plural
from tickbench.kinds.section import Text
from tickbench.planning.plan import Plan
from tickbench.report.text import caveats_in, gist_of, words_of, wrapped
from tickbench.trials.trial import Experiment

ANSWERS = paths.RESULTS / ".answers.json"
_EXPERIMENTS, _WARNINGS, _ANSWERS, _TROUBLES, _NAMES = 3, 2, 8, 3, 4


class Answers(BaseModel):
    """The gist of a summary, kept beside it so that a run with nothing to do can give it too."""

    findings: list[str] = []
    caveats: list[str] = []
    troubles: list[str] = []
    warnings: int = 0

    @classmethod
    def of(cls, findings: Sequence[Text], troubles: Sequence[Text], warnings: int) -> "Answers":
        return cls(
            findings=[*filter(None, map(gist_of, findings))],
            caveats=caveats_in(findings),
            troubles=[*map(words_of, troubles)],
            warnings=warnings,
        )


def first_screen(
    plan: Plan, progress: Progress, set_up: Iterable[str], benchmarks: int
) -> Iterator[str]:
    accounts = {name: each for name, each in progress.accounts.items() if each.guesses_left}
    due = [each for each in plan.experiments if each.name in accounts]
    if due or benchmarks:
        then = plural(benchmarks, "kernel benchmark") * bool(benchmarks)
        work = " and ".join(filter(None, [plural(len(due), "experiment") * bool(due), then]))
        first = f", after setting up {names}" if (names := _some(set_up)) else ""
        time = f" Its trials: {progress}." if due else ""
        yield f"Running {work}{first}.{time}"
    lines = [_planned(plan, each, progress) for each in due]
    yield from _first(lines, _EXPERIMENTS + 1, "  and {} more")
    servers = (plan.servers[name] for each in due for name in each.servers)
    yield from filter(None, [" ".join(filter(None, {s.type.caveat: None for s in servers}))])
    warnings = [wrapped(f"Warning: {one_line(each)}") for each in plan.warnings()]
    yield from _first(warnings, _WARNINGS + 1, "Warning: the summary has {} more.")


def _planned(plan: Plan, experiment: Experiment, progress: Progress) -> str:
    account = progress.accounts[experiment.name]
    servers = _some(plan.study_of(experiment).given_servers)
    size = f"{plural(len(account.guesses_left), 'trial')}, about"
    size = "until settled, up to" if account.budget else size
    about = f"{experiment.name} ({experiment.kind} on {servers})"
    return wrapped(f"  {about}: {size} {duration(account.seconds_left)}")


def last_screen(answers: Answers | None, failures: list[str]) -> Iterator[str]:
    """The terminal's closing lines. `answers` is None if the targets left out the summary."""
    shown = answers or Answers()
    if shown.findings:
        yield ""
        findings = [wrapped(f"- {each}") for each in shown.findings]
        yield from _first(findings, _ANSWERS + 1, "- The report has {} more.")
        yield from filter(None, [wrapped(" ".join(shown.caveats))])
    yield from _first(failures + shown.troubles, _TROUBLES + 1, "{} more went wrong.")
    if answers:
        warnings = f", with {plural(answers.warnings, 'warning')}" * bool(answers.warnings)
        yield f"The report{warnings}: {paths.REPORT.as_posix()}, or {paths.SUMMARY.as_posix()}"


def _first(lines: list[str], most: int, rest: str) -> list[str]:
    if len(lines) <= most:
        return lines
    return [*lines[: most - 1], rest.format(f"{len(lines) - most + 1:,}")]


def _some(names: Iterable[str]) -> str:
    return ", ".join(_first(list(dict.fromkeys(names)), _NAMES, "and {} more"))
