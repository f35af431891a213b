"""The summary: findings first, then each section, what is missing, and the hosts."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from tickbench.analysis.benchmarks import stored_benchmarks
from tickbench.analysis.cells import primary_metric
from tickbench.analysis.failures import repeated_failure
from tickbench.analysis.results import Results
from tickbench.analysis.sections.charts import ratios_chart
from tickbench.analysis.sections.differences import overrides_section
from tickbench.analysis.sections.experiment import experiment_section
from tickbench.analysis.sections.heaps import heap_section
from tickbench.analysis.sections.kernels import kernel_gains, kernel_sections
from tickbench.analysis.sections.profiles import profile_section
from tickbench.analysis.sections.provenance import provenance_section, with_hosts_in_letters
from tickbench.base import paths
from tickbench.base.errors import UserError
from tickbench.base.words import command_line, number, plural
from tickbench.kinds.registry import fault_in, kind_of
from tickbench.kinds.section import (
    Bullets,
    Detail,
    Heading,
    Picture,
    Section,
    Styled,
    Table,
    Text,
    aside,
    code,
    is_caveat,
    link,
    pieces,
    reworded,
    spaced,
    strong,
)
from tickbench.kinds.study import Study
from tickbench.planning.plan import Plan
from tickbench.planning.sheets import has_profiles
from tickbench.trials.attempts import attempts_at, is_retry_requested
from tickbench.trials.evidence import CONSOLE_LOG
from tickbench.trials.outcome import Outcome


@dataclass(frozen=True)
class Summary:
    sections: list[Section]
    findings: list[Text]
    warnings: int


def summary_of(run_id: str, results: Results) -> Summary:
    plan, counted = results.plan, results.counted
    measured = [
        *_measured(results),
        *(
            replace(each, is_background=True)
            for each in kernel_sections(stored_benchmarks(plan, results.quoted))
        ),
    ]
    in_letters = with_hosts_in_letters(counted)
    answers, background = (
        [
            reworded(it, in_letters)
            for each in measured
            if each.is_background == sort
            for it in each.findings
        ]
        for sort in (False, True)
    )
    unrun = [reason for section in measured for reason in section.not_run]
    missing = [_left_out(plan, each) for each in counted if each.status != "ok"]
    missing += [*_not_run(run_id, results), *unrun]
    overview = ratios_chart(measured, in_letters, results)
    overview += [chart for section in measured for chart in section.overview]
    warnings: list[Text] = [*plan.warnings(), *warnings_in(counted)]
    earlier = [_earlier(results, each) for each in results.outcomes if not each.counts]
    findings = answers + background
    caveats = [*dict.fromkeys(p for it in findings for p in pieces(it) if is_caveat(p))]
    top = [Bullets(answers), spaced(*caveats), *overview, Bullets(background)]
    sections = [
        Section("Findings", blocks=[*top, _tally(plan, counted)]),
        *measured,
        Section("Not run or left out", blocks=[Bullets(missing) or "Nothing."]),
        Section("Warnings", blocks=[Bullets(warnings)]),
        overrides_section(plan),
        Section("Earlier attempts", blocks=[Bullets(earlier)]),
        _older_methods(results),
        provenance_section(plan, counted),
    ]
    _say_each_caveat_once(sections)
    shown = [section for section in sections if any(section.blocks)]
    return Summary(shown, findings, len(warnings))


def _say_each_caveat_once(sections: list[Section]) -> None:
    said: set[str] = set()

    def without_old_ones(text: Text, keeps_new: bool) -> Text:
        if isinstance(text, Styled) and is_caveat(text):
            sentences = re.split(r"(?<=\.) ", text.words) if keeps_new else []
            new = [each for each in sentences if each not in said]
            said.update(new)
            return aside(" ".join(new))
        if isinstance(text, str | Styled):
            return text
        parts = [*filter(None, (without_old_ones(each, keeps_new) for each in text))]
        parts = parts if any(each != " " for each in parts) else []
        return Detail(parts) if isinstance(text, Detail) else parts

    for section in sections:
        for at, block in enumerate(section.blocks):
            if isinstance(block, Bullets):
                section.blocks[at] = Bullets([without_old_ones(it, False) for it in block.items])
            elif not isinstance(block, Heading | Table | Picture):
                section.blocks[at] = without_old_ones(block, True)


def warnings_in(counted: Iterable[Outcome]) -> Iterator[Text]:
    """One for each cause, whatever its figures."""
    alike: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for outcome in (each for each in counted if each.status == "ok"):
        for warning in outcome.assessment.warnings:
            alike[re.sub(r"\d[\d.,]*", "", warning)].append((outcome.trial.id, warning))
    for (trial, warning), *others in alike.values():
        more = f" and {plural(len(others), 'more trial')}" * bool(others)
        yield [code(trial), f"{more}: {warning}."]


def troubles_of(results: Results) -> list[Text]:
    """What went wrong, beside the trials that failed or never ran."""
    # A finding names any commit that does not build.
    invalid = (o for o in results.counted if o.status == "invalid" and not _is_unbuilt(o))
    return [*(_left_out(results.plan, each) for each in invalid), *results.plan.left_out]


def _is_unbuilt(outcome: Outcome) -> bool:
    return bool(outcome.attempt.record and outcome.attempt.record.unbuilt)


def _measured(results: Results) -> Iterator[Section]:
    studies = results.studies.values()
    makers: list[tuple[Study, Callable[[Study], Section] | None]] = [
        *((study, partial(experiment_section, results)) for study in studies),
        *(
            (
                study,
                partial(
                    profile_section,
                    own_rules=results.plan.profiling,
                    quoted=results.quoted,
                    kernel_gains=kernel_gains(stored_benchmarks(results.plan)),
                ),
            )
            for study in studies
            if has_profiles(study.experiment)
        ),
        *((study, heap_section) for study in studies),
        *((study, kind_of(study.experiment).presentation.appendix) for study in studies),
    ]
    for study, make in makers:
        try:
            yield from [make(study)] if make else []
        except (UserError, OSError):
            raise
        except Exception as error:
            doing = f"writing the section of {study.experiment.name}"
            raise fault_in(study.experiment, doing, error) from error


def _tally(plan: Plan, counted: list[Outcome]) -> Text:
    if not plan.trials:
        return ""
    statuses = Counter(outcome.status for outcome in counted)
    counts = ", ".join(f"{statuses[status]:,} {status}" for status in ("ok", "invalid", "failed"))
    if unrun := len(plan.trials.keys() - {outcome.trial.id for outcome in counted}):
        counts += f", {unrun:,} not run"
    hosts = len({outcome.host for outcome in counted if outcome.host})
    apart = f" on {hosts} hosts, which are never pooled" if hosts > 1 else ""
    return [
        f"Of {plural(len(counted) + unrun, 'trial')}{apart}: {counts}. A ratio is the server's "
        "geometric mean over the baseline's, with one value per trial. Every figure is also in ",
        link("trials.csv", "tables/trials.csv"),
        " and ",
        link("verdicts.csv", "tables/verdicts.csv"),
        ".",
    ]


def _log_link(outcome: Outcome) -> Text:
    if not (outcome.attempt.folder / CONSOLE_LOG).exists():
        return "none, as the server never started" if outcome.status == "failed" else "missing"
    address = f"{outcome.address}/{CONSOLE_LOG}"
    return link((paths.RESULTS / address).as_posix(), address)


def _left_out(plan: Plan, outcome: Outcome) -> Text:
    trial, is_failed = outcome.trial, outcome.status == "failed"
    again = command_line(["tickbench", "retry", trial.id, *plan.sources.file_options()])
    return [
        code(trial.id),
        " " if is_failed else " is ",
        strong(outcome.status),
        f": {outcome.reason.rstrip('.')}. Log: ",
        _log_link(outcome),
        ". To run it again: ",
        code(plan.sources.run_command(trial.marker) if is_failed else again),
    ]


def _not_run(run_id: str, results: Results) -> list[str]:
    def failures(server: str) -> list[str]:
        own = (o for o in results.counted if o.status == "failed" and o.trial.server.name == server)
        return [o.reason for o in own if o.attempt.record and o.attempt.record.run == run_id]

    trials = results.plan.trials.values()
    waiting = Counter(
        trial.server.name for trial in trials if not attempts_at(trial) or is_retry_requested(trial)
    )
    return [f"{reason}." for reason in results.plan.left_out] + [
        f"{plural(count, 'trial')} of {server} stayed pending: "
        f"{repeated_failure(server, failures(server)) or 'they have not run'}."
        for server, count in waiting.items()
    ]


def _result(results: Results, outcome: Outcome) -> str:
    metric = primary_metric(results.studies[outcome.trial.experiment.name])
    value = number(outcome.assessment.figures.get(metric.column))
    return outcome.reason.rstrip(".") or f"{metric.name} {value} {metric.unit}"


def _earlier(results: Results, outcome: Outcome) -> Text:
    """The value that a retry replaced, which must not be hidden."""
    later = (a.record for a in attempts_at(outcome.trial) if a.number > outcome.attempt.number)
    still_serves = outcome.status == "ok" and all(each and each.is_companion for each in later)
    state = "counts only beside the trials of its own run" if still_serves else "no longer counts"
    return [
        code(outcome.trial.id),
        f", attempt {outcome.attempt.number}, {state}. ",
        f"It was {outcome.status}: {_result(results, outcome)}. Log: ",
        _log_link(outcome),
    ]


def _older_methods(results: Results) -> Section:
    rows = [
        [outcome.trial.id, outcome.host, older.changes, outcome.status, _result(results, outcome)]
        for older in results.older
        for outcome in [older.outcome]
    ]
    note: Text = [
        "These had the same settings, but were measured in another way. They enter no verdict. "
        "All their figures are in ",
        link("older_methods.csv", "tables/older_methods.csv"),
        ".",
    ]
    table = Table(["trial", "host", "what has changed", "status", "result"], rows)
    return Section("Measured by an older method", blocks=[note, table] if rows else [])
