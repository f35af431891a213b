"""What is derived from one attempt's evidence."""

from dataclasses import dataclass

from pydantic import BaseModel, Field

from tickbench.statistics.freezes import Freeze

Figures = dict[str, float]
FREEZES_PER_TICK = "freeze_ms_per_tick"


@dataclass(frozen=True)
class Metric:
    column: str
    heading: str
    """The column's heading in a table, with its unit."""
    name: str = ""
    """The figure's name in a sentence. Only a figure with one can be an experiment's `metric`."""
    unit: str = ""
    lower_is_better: bool = True
    is_timed: bool = True
    """Whether it changes with the machine's speed, so that both sides must be measured together."""
    needs_trace: bool = False
    saturates_at: float | None = None
    """The value from which it no longer tells two servers apart, such as 20 TPS."""
    is_mean_tick: bool = False
    """Whether `freeze_ms_per_tick` is a part of it."""


class Assessment(BaseModel):
    figures: Figures = Field(default_factory=dict)
    problems: list[str] = Field(default_factory=list)
    """The faults that make the trial invalid."""
    warnings: list[str] = Field(default_factory=list)
    tick_source: str | None = None
    """Where its tick times come from."""
    scopes: dict[str, str] = Field(default_factory=dict)
    """The work that a figure covers, where that depends on the server."""
    uncounted_ms: dict[str, float] = Field(default_factory=dict)
    """By metric, the CPU ms a tick that the tick thread used beyond what the metric counts."""
    unworked: list[str] = Field(default_factory=list)
    """The problems that say that the server left work undone. If the baseline did that work, the
    server is broken."""

    freezes: list[Freeze] = Field(default_factory=list)

    def usual(self, metric: Metric) -> float:
        """The figure without its freezes, or 0 if there is none."""
        figure = self.figures.get(metric.column, 0)
        freezes = self.figures.get(FREEZES_PER_TICK, 0) * metric.is_mean_tick
        # One region's own report may have missed a freeze that the trace of all regions has.
        return figure - freezes if figure > freezes else figure

    def note_unworked(self, problem: str) -> None:
        self.problems.append(problem)
        self.unworked.append(problem)
