"""What a sweep over `cores` shows: speed-up, the serial share, and where more stop helping."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import geometric_mean

import plotnine as p9
import polars as pl

from tickbench.analysis.verdicts import Cell
from tickbench.base.words import number
from tickbench.kinds.kind import Metric
from tickbench.planning.plan import Plan
from tickbench.report.charts import save_chart
from tickbench.report.markdown import Section, table, text
from tickbench.statistics.ratio import Ratio, Verdict, ratio_of
from tickbench.statistics.scaling import MIN_POINTS, serial_share

AXIS = "cores"
_MAX_PANELS = 12


@dataclass(frozen=True)
class Sweep:
    """One server at several core counts, with all else the same."""

    server: str
    setting: str
    metric: Metric
    cells: dict[int, Cell]
    """By cores, fewest first."""

    def speeds(self, cores: int) -> list[float]:
        values = self.cells[cores].values(self.metric.column)
        return [1 / value for value in values] if self.metric.lower_is_better else values

    def speed_up(self, cores: int, over: int | None = None) -> Ratio:
        over = over or min(self.cells)
        return Ratio(1) if cores == over else ratio_of(self.speeds(cores), self.speeds(over))

    def is_one_class(self, cores: int) -> bool:
        records = (outcome.attempt.record for outcome in self.cells[cores].valid)
        return all(each and each.pinning and each.pinning.is_one_class for each in records)


def add_scaling(section: Section, plan: Plan, cells: list[Cell], metric: Metric) -> None:
    if not (sweeps := _sweeps(cells, metric)):
        return
    section.findings[:0] = [_finding(plan, sweep) for sweep in sweeps]
    heading = ["server", "setting", AXIS, "speed-up", "95% interval", "cores busy", "one class"]
    rows = (_row(sweep, cores) for sweep in sweeps for cores in sweep.cells)
    section.blocks += [_chart(sweeps, plan.caveat_of(cells[0].experiment)), table(heading, rows)]


def _sweeps(cells: list[Cell], metric: Metric) -> list[Sweep]:
    found: dict[tuple[str, str], dict[int, Cell]] = defaultdict(dict)
    many_hosts = len({cell.host for cell in cells if cell.host}) > 1
    for cell in cells:
        params = cell.experiment.configs[cell.config]
        if params.get(AXIS) and min(cell.values(metric.column), default=0) > 0:
            setting = [cell.experiment.describe(cell.config, without=AXIS)]
            setting += [f"host {cell.host}"] if many_hosts else []
            found[cell.server, ", ".join(filter(None, setting))][params[AXIS]] = cell
    return [
        Sweep(server, setting, metric, dict(sorted(by_cores.items())))
        for (server, setting), by_cores in found.items()
        if len(by_cores) > 1
    ]


def _finding(plan: Plan, sweep: Sweep) -> str:
    counts = list(sweep.cells)
    context = ", ".join(filter(None, [sweep.cells[counts[0]].experiment.name, sweep.setting]))
    best = sweep.speed_up(counts[-1])
    span = f" (95% interval {' to '.join(map(number, best.interval))})" if best.interval else ""
    caveat = plan.servers[sweep.server].type.caveat
    sentences = [
        f"**{text(context)}:** by its {sweep.metric.name}, {text(sweep.server)} is "
        f"{number(best.value)} times as fast on {counts[-1]} cores as on {counts[0]}{span}.",
        _where_it_stops(sweep, plan.checks.same_within),
        _fit(sweep),
        f"*{text(caveat)}*" if caveat else "",
    ]
    return " ".join(filter(None, sentences))


def _where_it_stops(sweep: Sweep, same_within: float) -> str:
    def beyond(cores: int) -> set[Verdict]:
        ratios = (sweep.speed_up(more, cores) for more in sweep.cells if more > cores)
        return {each.verdict(lower_is_better=False, same_within=same_within) for each in ratios}

    enough = next(cores for cores in sweep.cells if "better" not in beyond(cores))
    if not beyond(enough):
        return f"More cores **still help at {enough}**, the most that were tried."
    if "inconclusive" in beyond(enough):
        return f"**No gain is shown beyond {enough}**, but more repeats might show one."
    return f"More cores **stop helping at {enough}**."


def _fit(sweep: Sweep) -> str:
    alike = [cores for cores in sweep.cells if sweep.is_one_class(cores)]
    share = serial_share(alike, [geometric_mean(sweep.speeds(cores)) for cores in alike])
    if share is None:
        return f"Fitting a serial share needs {MIN_POINTS} core counts within one class of core."
    return (
        f"Up to {alike[-1]} whole cores of the fastest class, Amdahl's law fits a serial share "
        f"of {share:.0%}."
    )


def _row(sweep: Sweep, cores: int) -> list[object]:
    ratio = sweep.speed_up(cores)
    return [
        sweep.server,
        sweep.setting or "default",
        cores,
        number(ratio.value),
        " to ".join(map(number, ratio.interval or [None])),
        number(sweep.cells[cores].means()["cores_busy"]),
        "yes" if sweep.is_one_class(cores) else "no",
    ]


def _chart(sweeps: list[Sweep], caveat: str) -> str:
    name = next(iter(sweeps[0].cells.values())).experiment.name
    settings = list(dict.fromkeys(sweep.setting for sweep in sweeps))[:_MAX_PANELS]
    points = pl.DataFrame(
        [
            {
                "panel": sweep.setting[:80].replace("$", r"\$") or name,
                "server": sweep.server,
                "cores": cores,
                "ideal": cores / min(sweep.cells),
                "mean": float(sweep.speed_up(cores).value or 0),
                "trial": speed / geometric_mean(sweep.speeds(min(sweep.cells))),
            }
            for sweep in sweeps
            if sweep.setting in settings
            for cores in sweep.cells
            for speed in sweep.speeds(cores)
        ]
    )
    plot = (
        p9.ggplot(points, p9.aes("cores", "mean", colour="server"))
        + p9.geom_line(p9.aes(y="ideal", group="server"), colour="grey", linetype="dashed")
        + p9.geom_line()
        + p9.geom_point(p9.aes(y="trial"), alpha=0.7)
        + p9.scale_x_continuous(breaks=points["cores"].unique().to_list())
        + p9.expand_limits(y=0)
        + p9.facet_wrap("panel", ncol=1)
        + p9.labs(y="speed-up (a dot per trial; dashed: ideal)", colour="")
    )
    title = f"{name}: speed-up against cores"
    return save_chart(plot, f"{name}.cores", title, caveat, 1.8 + 2.4 * len(settings))
