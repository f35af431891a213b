"""What a sweep over `cores` shows: speed-up, the serial share, and where more stop helping."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import geometric_mean

from tickbench.analysis.cells import Cell
from tickbench.base.words import from_to, number
from tickbench.kinds.section import (
    Chart,
    Point,
    Section,
    Table,
    Text,
    aside,
    spaced,
    strong,
)
from tickbench.kinds.study import Study
from tickbench.statistics.ratio import Ratio, Verdict, ratio_of
from tickbench.statistics.scaling import MIN_POINTS, serial_share
from tickbench.trials.assessment import Metric

AXIS = "cores"
_MAX_PANELS = 12


@dataclass(frozen=True)
class Sweep:
    """One server at several core counts, with all else the same."""

    server: str
    setting: str
    metric: Metric
    cells: dict[int, Cell]
    """The server's cells by their number of cores, fewest first."""

    def speeds(self, cores: int) -> list[float]:
        values = self.cells[cores].values(self.metric.column)
        return [1 / value for value in values] if self.metric.lower_is_better else values

    def speed_up(self, cores: int, over: int | None = None) -> Ratio:
        over = over or min(self.cells)
        return Ratio(1) if cores == over else ratio_of(self.speeds(cores), self.speeds(over))

    def is_one_class(self, cores: int) -> bool:
        records = (outcome.attempt.record for outcome in self.cells[cores].valid)
        return all(each and each.pinning and each.pinning.is_one_class for each in records)


def add_scaling(section: Section, study: Study, cells: list[Cell], metric: Metric) -> None:
    if not (sweeps := _sweeps(cells, metric)):
        return
    section.findings[:0] = [_finding(study, sweep) for sweep in sweeps]
    heading = ["server", "setting", AXIS, "speed-up", "95% interval", "cores busy", "one class"]
    rows = [_row(sweep, cores) for sweep in sweeps for cores in sweep.cells]
    section.blocks += [_chart(sweeps, study), Table(heading, rows)]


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


def _finding(study: Study, sweep: Sweep) -> Text:
    counts = list(sweep.cells)
    context = ", ".join(filter(None, [sweep.cells[counts[0]].experiment.name, sweep.setting]))
    best = sweep.speed_up(counts[-1])
    span = f" (95% interval {from_to(best.interval)})" if best.interval else ""
    return spaced(
        strong(f"{context}:"),
        f"by its {sweep.metric.name}, {sweep.server} is {number(best.value)} times as fast on "
        f"{counts[-1]} cores as on {counts[0]}{span}.",
        _where_it_stops(sweep, study.checks.same_within),
        _fit(sweep),
        aside(study.servers[sweep.server].type.caveat),
    )


def _where_it_stops(sweep: Sweep, same_within: float) -> Text:
    def beyond(cores: int) -> set[Verdict]:
        ratios = (sweep.speed_up(more, cores) for more in sweep.cells if more > cores)
        return {each.verdict(lower_is_better=False, same_within=same_within) for each in ratios}

    enough = next(cores for cores in sweep.cells if "better" not in beyond(cores))
    if not beyond(enough):
        return ["More cores ", strong(f"still help at {enough}"), ", the most that were tried."]
    if "inconclusive" in beyond(enough):
        return [strong(f"No gain is shown beyond {enough}"), ", but more repeats might show one."]
    return ["More cores ", strong(f"stop helping at {enough}"), "."]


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
        from_to(ratio.interval),
        number(sweep.cells[cores].means().get("cores_busy")),
        "yes" if sweep.is_one_class(cores) else "no",
    ]


def _chart(sweeps: list[Sweep], study: Study) -> Chart:
    settings = list(dict.fromkeys(sweep.setting for sweep in sweeps))[:_MAX_PANELS]
    dots, means, ideal = [], [], []
    for sweep in (each for each in sweeps if each.setting in settings):
        fewest = min(sweep.cells)
        for cores in sweep.cells:
            at = sweep.setting[:80], sweep.server, cores
            unit = geometric_mean(sweep.speeds(fewest))
            dots += [Point(*at, speed / unit) for speed in sweep.speeds(cores)]
            means.append(Point(*at, sweep.speed_up(cores).value or 0))
            ideal.append(Point(*at, cores / fewest))
    return Chart(
        f"{study.experiment.name}.cores",
        f"{study.experiment.name}: speed-up against cores",
        AXIS,
        "speed-up (a dot per trial; dashed: ideal)",
        dots=dots,
        lines=means,
        guides=ideal,
        series=study.experiment.servers,
        caveat=study.caveat,
    )
