"""The summary's sections on where the tick goes."""

import itertools
from dataclasses import dataclass
from statistics import fmean

from tickbench.analysis.profiles import TrialProfile, analyse, is_profiled
from tickbench.analysis.reduce import reduce_plan
from tickbench.analysis.verdicts import Cell, cells_of, same_game
from tickbench.base import paths
from tickbench.base.errors import UserError
from tickbench.base.words import number, plural
from tickbench.planning.plan import Experiment, Plan
from tickbench.profiling.breakdown import Breakdown, break_down, percent, points, work_of
from tickbench.profiling.flame import flame_graph, short_name
from tickbench.profiling.recording import pooled
from tickbench.profiling.rules import Category, Profiling, with_defaults
from tickbench.report.markdown import Section, bullets, chart, code, table, text
from tickbench.statistics.ratio import Ratio, ratio_of

_METHODS_SHOWN = 5
_FLAME_GRAPHS_SHOWN = 4
_NOTABLE_SHARE = 0.01
_METHOD = (
    "Shares are of the tick threads' busy samples within the window, over all valid trials. "
    "Milliseconds are that share of the mean tick. An Amdahl bound is the most that splitting "
    "the work over cores in that way could gain over one core. Each trial's figures are in "
    "[profiles.csv](tables/profiles.csv)."
)


@dataclass(frozen=True)
class _Side:
    """A cell's profiles."""

    cell: Cell
    trials: list[TrialProfile]
    whole: Breakdown
    caveat: str
    flame_graph: str

    def share(self, work: Category) -> float:
        return self.whole.share(self.whole.samples_of(work))

    def times(self, work: Category) -> list[float]:
        """In ms per tick, for each trial whose tick time is known."""
        times = (each.ms_per_tick(each.breakdown.samples_of(work)) for each in self.trials)
        return [time for time in times if time is not None]

    def time(self, work: Category) -> float | None:
        return fmean(times) if (times := self.times(work)) else None


@dataclass(frozen=True)
class _Shift:
    work: Category
    baseline: _Side
    side: _Side

    @property
    def of_share(self) -> float:
        return self.side.share(self.work) - self.baseline.share(self.work)

    @property
    def of_time(self) -> float | None:
        before, after = self.baseline.time(self.work), self.side.time(self.work)
        return None if before is None or after is None else after - before

    @property
    def ratio(self) -> Ratio:
        return ratio_of(self.side.times(self.work), self.baseline.times(self.work))


def profile_sections(plan: Plan) -> list[Section]:
    for old_graph in paths.CHARTS.glob("*.flame-*.svg"):
        old_graph.unlink()
    experiments = [each for each in plan.experiments if each.is_profiled]
    outcomes = list(filter(is_profiled, reduce_plan(plan))) if experiments else []
    return [_section(plan, each, cells_of(each, outcomes)) for each in experiments]


def _section(plan: Plan, experiment: Experiment, cells: list[Cell]) -> Section:
    section = Section(f"{text(experiment.name)} (profile)")
    profiling = with_defaults(plan.profiling)
    many_hosts = len({cell.host for cell in cells if cell.host}) > 1
    sides: list[_Side] = []
    for (config, host), group in itertools.groupby(cells, lambda cell: (cell.config, cell.host)):
        where = [experiment.name, experiment.describe(config), f"host {host}" * many_hosts]
        context = ", ".join(filter(None, where))
        first = len(sides)
        for cell in group:
            file = f"{experiment.name}.flame-{len(sides) + 1}.svg"
            if side := _side(cell, profiling, context, file, section.not_run):
                sides.append(side)
        if here := sides[first:]:
            _add_config(section, plan, context, here, _FLAME_GRAPHS_SHOWN - first)
    if sides:
        section.blocks += [_METHOD, *_caveats(*sides)]
    return section


def _side(
    cell: Cell, profiling: Profiling, context: str, file: str, problems: list[str]
) -> _Side | None:
    analysed = []
    for outcome in cell.valid:
        try:
            analysed.append(analyse(outcome, profiling))
        except UserError as error:
            problems.append(f"{code(outcome.trial.id)} has no profile. {text(error)}")
    if not analysed:
        return None
    recording = pooled(recording for _, recording in analysed)
    caveat = cell.valid[0].trial.server.type.caveat
    graph = flame_graph(recording, profiling.rules, f"{context[:80]}: {cell.server}", caveat)
    paths.write_atomically(paths.CHARTS / file, graph)
    whole = break_down(recording, profiling, context)
    return _Side(cell, [profile for profile, _ in analysed], whole, caveat, file)


def _add_config(section: Section, plan: Plan, context: str, sides: list[_Side], room: int) -> None:
    """`room` is for flame graphs. Those beyond it are only linked."""
    experiment = sides[0].cell.experiment
    baseline = next((side for side in sides if side.cell.server == experiment.baseline), None)
    section.blocks += [f"### {text(context)}"] if context != experiment.name else []
    section.blocks += [_overview(sides), _work_table(sides)]
    for side in sides:
        if baseline and side is not baseline and same_game(plan, experiment, side.cell.server):
            shifts = [
                _Shift(work, baseline, side) for work in work_of([baseline.whole, side.whole])
            ]
            finding, caveats = _shift_finding(shifts), _caveats(baseline, side)
            section.blocks.append(_shift_table(shifts))
        else:
            finding, caveats = _lone_finding(side), _caveats(side)
        sentences = [finding, *map(text, side.whole.doubts()), *caveats]
        section.findings.append(f"**{text(context)}, profile:** {' '.join(sentences)}")
    section.blocks += [_method_table(sides), _named_frame_table(sides)]
    graphs = [chart(f"{context}: flame graph of {s.cell.server}", s.flame_graph) for s in sides]
    section.blocks += graphs[: max(room, 0)]
    section.blocks.append(bullets(graph.removeprefix("!") for graph in graphs[max(room, 0) :]))


def _caveats(*sides: _Side) -> list[str]:
    return [f"*{text(caveat)}*" for caveat in dict.fromkeys(s.caveat for s in sides) if caveat]


def _lone_finding(side: _Side) -> str:
    largest, *rest = work_of([side.whole])
    parts = [
        f"{text(work.part)} ({percent(side.share(work))})"
        for work in rest
        if work.kind == largest.kind
    ]
    including = f", including {' and '.join(parts)}" if parts else ""
    return (
        f"On {text(side.cell.server)}, the largest kind of work is **{text(largest)}**, with "
        f"{percent(side.share(largest))} of {plural(side.whole.busy, 'sample')}{including}. "
        f"A core for each kind could gain at most {number(side.whole.amdahl_bound)}×, and one "
        f"for the mobs {number(side.whole.amdahl_bound_mobs)}×."
    )


def _shift_finding(shifts: list[_Shift]) -> str:
    """Names the largest shift, and every part of some size: a patch is often aimed at one."""
    largest = max(shifts, key=lambda each: abs(each.of_time or each.of_share))
    parts = [
        each
        for each in shifts
        if each.work.part
        and max(each.side.share(each.work), each.baseline.share(each.work)) >= _NOTABLE_SHARE
    ]
    return " ".join(
        [
            f"From {text(largest.baseline.cell.server)} to {text(largest.side.cell.server)}, the "
            f"largest shift is in **{text(largest.work.part or largest.work.kind)}**.",
            _describe(largest, "Its share"),
            *(
                _describe(each, f"The share of **{text(each.work.part)}**")
                for each in parts
                if each is not largest
            ),
        ]
    )


def _describe(shift: _Shift, subject: str) -> str:
    work, sides = shift.work, (shift.baseline, shift.side)
    before, after = (percent(side.share(work)) for side in sides)
    moved = "went" if before == after else "fell" if shift.of_share < 0 else "rose"
    sentence = f"{subject} {moved} from {before} to {after}"
    if shift.of_time is not None:
        before, after = (number(side.time(work)) for side in sides)
        sentence += f", and its time went from {before} to {after} ms per tick"
    if interval := shift.ratio.interval:
        doubt = ", so this may be noise" if interval[0] <= 1 <= interval[1] else ""
        sentence += f" (a ratio of {_ratio(shift.ratio)}{doubt})"
    return f"{sentence}."


def _ratio(ratio: Ratio) -> str:
    interval = " to ".join(map(number, ratio.interval or ()))
    return number(ratio.value) + (f"; 95% interval {interval}" if interval else "")


def _overview(sides: list[_Side]) -> str:
    def row(side: _Side) -> list[object]:
        whole, pauses = side.whole, side.whole.gc_pauses_ms
        seconds = sum(each.outcome.assessment.figures["window_s"] for each in side.trials)
        return [
            *(side.cell.server, len(side.trials), f"{whole.busy:,}"),
            *map(percent, (whole.truncated_share, whole.unclassified_share)),
            *(f"{number(bound)}×" for bound in (whole.amdahl_bound, whole.amdahl_bound_mobs)),
            f"{len(pauses):,} ({percent(sum(pauses) / 1000 / seconds)} of the window)",
            number(max(pauses, default=None)),
        ]

    header = ["server", "trials", "samples", "truncated", "unclassified"]
    header += ["Amdahl bound, a core per kind", "mobs against the rest"]
    return table([*header, "GC pauses", "longest, ms"], map(row, sides))


def _row_name(work: Category) -> str:
    return f"… of which {work.part}" if work.part else work.kind


def _work_table(sides: list[_Side]) -> str:
    def cells(side: _Side, work: Category) -> list[str]:
        return [percent(side.share(work)), number(side.time(work))]

    headings = (heading for side in sides for heading in (side.cell.server, "ms per tick"))
    rows = (
        [_row_name(work), *(cell for side in sides for cell in cells(side, work))]
        for work in work_of(side.whole for side in sides)
    )
    return table(["kind of work", *headings], rows)


def _shift_table(shifts: list[_Shift]) -> str:
    sides = f"{shifts[0].side.cell.server} against {shifts[0].baseline.cell.server}"
    return table(
        [sides, "share, points", "ms per tick", "ratio of ms per tick"],
        (
            [
                _row_name(each.work),
                points(each.of_share),
                "n/a" if each.of_time is None else "+" * (each.of_time > 0) + number(each.of_time),
                _ratio(each.ratio),
            ]
            for each in shifts
        ),
    )


def _method_table(sides: list[_Side]) -> str:
    rows = (
        [side.cell.server, short_name(method), percent(side.whole.share(samples))]
        for side in sides
        for method, samples in side.whole.methods.most_common(_METHODS_SHOWN)
    )
    return table(["server", "hottest method", "share, without its callees"], rows)


def _named_frame_table(sides: list[_Side]) -> str:
    frames = dict.fromkeys(frame for side in sides for frame in side.whole.named_frames)
    rows = (
        [frame, *(percent(side.whole.share(side.whole.named_frames[frame])) for side in sides)]
        for frame in frames
    )
    header = ["frame, with its callees", *(side.cell.server for side in sides)]
    return table(header, rows) if frames else ""
