"""What report.html shows of each attempt's evidence, within fixed bounds."""

import os
from dataclasses import dataclass
from functools import cached_property

from tickbench.analysis.cells import primary_metric
from tickbench.base.digests import digest_of
from tickbench.base.words import number, timestamp
from tickbench.kinds.registry import kind_of
from tickbench.kinds.study import Study
from tickbench.report.sharing.plans import chosen_params
from tickbench.report.sharing.results import SharedOutcome, SharedResults
from tickbench.trials.evidence import CONSOLE_LOG, EvidenceError

MAX_CARDS = 2000
_LOG_BYTES = 16_000
_LOG_LINES = 20
_MAX_LINE_LENGTH = 240
_MAX_NOTE_LENGTH = 1000
_TRACE_POINTS = 300
# As in the template's viewBox.
_TRACE_WIDTH, _TRACE_HEIGHT = 600, 100


@dataclass(frozen=True)
class Trace:
    heading: str
    points: str
    """The points of an SVG polyline."""
    highest: str
    seconds: str


@dataclass(frozen=True)
class Card:
    study: Study
    outcome: SharedOutcome

    @cached_property
    def anchor(self) -> str:
        return f"attempt-{digest_of(self.log_address, 12)}"

    @property
    def log_address(self) -> str:
        """The address of its console log, as the summary links to it."""
        return f"{self.outcome.address}/{CONSOLE_LOG}"

    @property
    def headline(self) -> str:
        metric = primary_metric(self.study)
        value = self.outcome.assessment.figures.get(metric.column)
        is_shown = self.outcome.status == "ok" and value is not None
        return f"{number(value)} {metric.unit}" if is_shown else ""

    @property
    def problems(self) -> list[str]:
        found = self.outcome.assessment.problems or filter(None, [self.outcome.reason])
        return [_cut(problem, _MAX_NOTE_LENGTH) for problem in found]

    @property
    def warnings(self) -> list[str]:
        return [_cut(warning, _MAX_NOTE_LENGTH) for warning in self.outcome.assessment.warnings]

    @property
    def figures(self) -> dict[str, str]:
        return {
            name: number(value) if value % 1 else f"{value:,.0f}"
            for name, value in self.outcome.assessment.figures.items()
        }

    @property
    def settings(self) -> dict[str, str]:
        trial, record = self.outcome.trial, self.outcome.attempt.record
        settings = {
            "server": f"{trial.server.settings.type} {trial.server.minecraft}",
            "server settings": trial.server.describe_settings(),
            **chosen_params(trial.experiment, trial.params, self.outcome.files.values),
            "tick times from": self.outcome.assessment.tick_source,
            "host": self.outcome.host,
            "started": record and timestamp(record.started),
        }
        return {
            name: _cut(str(value), _MAX_NOTE_LENGTH)
            for name, value in settings.items()
            if value not in (None, "", [], {})
        }

    def trace(self) -> Trace | None:
        timeline = kind_of(self.study.experiment).presentation.timeline
        if not timeline or not self.outcome.assessment.figures:
            return None
        try:
            whole = timeline.read(self.outcome.evidence())
        except EvidenceError:
            return None
        if len(whole.times) < 2:
            return None
        series = whole.thinned(_TRACE_POINTS)
        highest, seconds = float(whole.values.max()), float(whole.times[-1] - whole.times[0])
        across = (series.times - series.times[0]) / (seconds or 1) * _TRACE_WIDTH
        down = (1 - series.values / (highest or 1)) * _TRACE_HEIGHT
        pairs = zip(across.tolist(), down.tolist(), strict=True)
        points = " ".join(f"{x:.0f},{y:.0f}" for x, y in pairs)
        return Trace(timeline.heading, points, number(highest), number(seconds))

    def log_end(self) -> str:
        log = self.outcome.attempt.folder / CONSOLE_LOG
        if not log.exists():
            return ""
        with log.open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - _LOG_BYTES))
            lines = file.read().decode(errors="replace").splitlines()
        chosen = [*self.outcome.files.lines.log(lines)]
        return "\n".join(_cut(line, _MAX_LINE_LENGTH) for line in chosen[-_LOG_LINES:])


def cards_of(results: SharedResults) -> list[Card]:
    """A card for each attempt, in the plan's order. Past the limit, faulty ones are kept first."""
    outcomes = results.shared_outcomes

    def is_plain(index: int) -> bool:
        return outcomes[index].status == "ok" and not outcomes[index].assessment.warnings

    kept = sorted(range(len(outcomes)), key=is_plain)[:MAX_CARDS]
    shown = (outcomes[index] for index in sorted(kept))
    return [Card(results.studies[each.trial.experiment.name], each) for each in shown]


def _cut(words: str, length: int) -> str:
    return words if len(words) <= length else f"{words[:length]}…"
