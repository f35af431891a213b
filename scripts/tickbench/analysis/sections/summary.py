"""SUMMARY.md and report.html: findings first, then each section, what is missing, and the hosts."""

from collections import Counter, defaultdict

from tickbench.analysis.reduce import Outcome, reduce_plan
from tickbench.analysis.sections.experiment import experiment_section
from tickbench.analysis.sections.kernels import kernel_sections
from tickbench.analysis.sections.profiles import profile_sections
from tickbench.analysis.verdicts import primary_metric
from tickbench.base import paths
from tickbench.base.words import command_line, number, plural, timestamp
from tickbench.kinds.chunkgen.section import parity_sections
from tickbench.planning.plan import Plan, Run
from tickbench.report.html import write_report
from tickbench.report.markdown import Section, bullets, code, table, text
from tickbench.system.host import Host
from tickbench.trials.attempts import attempts_at, is_retry_requested
from tickbench.trials.evidence import CONSOLE_LOG
from tickbench.workflow.benchmarks import kernel_files
from tickbench.workflow.runner import repeated_failure


def write_summary(run: Run) -> None:
    plan = run.plan
    outcomes = reduce_plan(plan)
    counted = [outcome for outcome in outcomes if outcome.counts]
    paths.CHARTS.mkdir(parents=True, exist_ok=True)
    for old_chart in paths.CHARTS.glob("*.png"):
        old_chart.unlink()

    measured = [experiment_section(plan, experiment, counted) for experiment in plan.experiments]
    measured += profile_sections(plan)
    measured += parity_sections(plan)
    measured += kernel_sections(paths.RESULTS, kernel_files(plan)) if plan.kernels else []
    findings = [finding for section in measured for finding in section.findings]
    not_run = [reason for section in measured for reason in section.not_run]
    sections = [
        Section("Findings", blocks=[bullets(findings), _tally(plan, counted)]),
        *measured,
        _listing(
            "Not run or left out", _left_out(plan, counted) + _not_run(run) + not_run, "Nothing."
        ),
        _listing("Warnings", [*map(text, plan.warnings()), *_warnings(counted)]),
        _listing(
            "Earlier attempts", [_earlier(plan, each) for each in outcomes if not each.counts]
        ),
        _provenance(plan, counted),
    ]
    sections = [section for section in sections if any(section.blocks)]
    write_report(plan, sections, outcomes)
    parts = ["# tickbench summary"]
    for section in sections:
        parts += [f"## {section.title}", section.body]
    paths.write_atomically(paths.SUMMARY, "\n\n".join(parts) + "\n")


def _listing(title: str, items: list[str], otherwise: str = "") -> Section:
    return Section(title, blocks=[bullets(items) or otherwise])


def _tally(plan: Plan, counted: list[Outcome]) -> str:
    if not plan.trials:
        return ""
    statuses = Counter(outcome.status for outcome in counted)
    counts = ", ".join(f"{statuses[status]:,} {status}" for status in ("ok", "invalid", "failed"))
    if unrun := len(plan.trials) - len(counted):
        counts += f", {unrun:,} not run"
    return (
        f"Of {plural(len(plan.trials), 'trial')}: {counts}. A ratio is the server's geometric "
        "mean over the baseline's, with one value per trial. Every figure is also in "
        "[trials.csv](tables/trials.csv) and [verdicts.csv](tables/verdicts.csv)."
    )


def _log_link(outcome: Outcome) -> str:
    log = outcome.attempt.folder / CONSOLE_LOG
    if not log.exists():
        return "none, as the server never started"
    return f"[{text(log.as_posix())}]({log.relative_to(paths.RESULTS).as_posix()})"


def _left_out(plan: Plan, counted: list[Outcome]) -> list[str]:
    items = []
    for outcome in counted:
        trial = outcome.trial
        if outcome.status == "ok":
            continue
        if outcome.status == "failed":
            state, again = "**failed**", plan.sources.run_command(trial.marker)
        else:
            state = "is **invalid**"
            again = command_line(["tickbench", "retry", trial.id, *plan.sources.file_options()])
        items.append(
            f"{code(trial.id)} {state}: {text(outcome.reason).rstrip('.')}. "
            f"Log: {_log_link(outcome)}. To run it again: {code(again)}"
        )
    return items


def _not_run(run: Run) -> list[str]:
    trials = run.plan.trials.values()
    waiting = Counter(
        trial.server.name for trial in trials if not attempts_at(trial) or is_retry_requested(trial)
    )
    return [f"{text(reason)}." for reason in run.plan.left_out] + [
        f"{plural(count, 'trial')} of {text(server)} stayed pending: "
        f"{text(repeated_failure(run, server) or 'they have not run')}."
        for server, count in waiting.items()
    ]


def _warnings(counted: list[Outcome]) -> list[str]:
    return [
        f"{code(outcome.trial.id)}: {text(warning)}."
        for outcome in counted
        if outcome.status == "ok"
        for warning in outcome.assessment.warnings
    ]


def _earlier(plan: Plan, outcome: Outcome) -> str:
    """A retry must not hide the value that it replaced."""
    metric = primary_metric(plan, outcome.trial.experiment)
    value = number(outcome.assessment.figures.get(metric.column))
    detail = text(outcome.reason).rstrip(".") or f"{metric.name} {value} {metric.unit}"
    return (
        f"{code(outcome.trial.id)}, attempt {outcome.attempt.number}, no longer counts. "
        f"It was {outcome.status}: {detail}. Log: {_log_link(outcome)}"
    )


def _host_row(alike: list[Host]) -> list[object]:
    """From the host of each trial on one kind of hardware."""
    described = "; ".join(dict.fromkeys(map(str, alike)))
    return [alike[0].id, described, len({host.machine for host in alike}), len(alike)]


def _provenance(plan: Plan, counted: list[Outcome]) -> Section:
    records = [outcome.attempt.record for outcome in counted if outcome.attempt.record]
    if not records:
        return Section("")
    versions: dict[str, set[str]] = defaultdict(set)
    for record in records:
        for name, version in record.versions.items():
            versions[name].add(version)
    starts = [record.started for record in records]
    hosts: dict[str, list[Host]] = defaultdict(list)
    for record in records:
        hosts[record.host.id].append(record.host)
    servers = (
        [
            name,
            server.settings.type,
            server.minecraft,
            server.describe_settings(),
            server.describe_files(),
        ]
        for name, server in plan.servers.items()
    )
    return Section(
        "Host, versions and hashes",
        blocks=[
            f"Trials started from {timestamp(min(starts))} to {timestamp(max(starts))}.",
            table(["host", "hardware", "machines", "trials"], map(_host_row, hosts.values())),
            table(["server", "type", "Minecraft", "settings", "files"], servers),
            table(
                ["part", "version or hash"],
                ([name, ", ".join(sorted(found))] for name, found in sorted(versions.items())),
            ),
        ],
    )
