"""The summary's sections on where the tick goes."""

import itertools
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from statistics import fmean

from tickbench.analysis.cells import Cell, cells_of
from tickbench.analysis.profiles import TrialProfile, analyse, is_profiled
from tickbench.base.errors import UserError
from tickbench.base.words import number, plural
from tickbench.kinds.section import (
    Block,
    Drawing,
    Heading,
    Section,
    Table,
    Text,
    aside,
    code,
    detail,
    link,
    spaced,
    strong,
)
from tickbench.kinds.study import Study
from tickbench.profiling.breakdown import Breakdown, break_down, percent, points, work_of
from tickbench.profiling.findings import on_addons
from tickbench.profiling.flame import difference_graph, flame_graph, with_its_origin
from tickbench.profiling.recording import Recording, pooled
from tickbench.profiling.rules import Category, Profiling, with_defaults
from tickbench.statistics.ratio import Ratio, paired_ratio
from tickbench.statistics.sequential import error_rate
from tickbench.trials.evidence import WINDOW

_METHODS_SHOWN, _ADDONS_SHOWN = 5, 15
_FLAME_GRAPHS_SHOWN = 4
_NOTABLE_SHARE = 0.01
_METHOD: Text = [
    "Shares are of the tick threads' busy samples within the window, over all valid trials. "
    "Milliseconds are that share of the mean tick. An Amdahl bound is the most that splitting "
    "the work over cores in that way could gain over one core. Each trial's figures are in ",
    link("profiles.csv", "tables/profiles.csv"),
    ".",
]


@dataclass(frozen=True)
class _Side:
    """A cell's profiles."""

    cell: Cell
    trials: list[TrialProfile]
    whole: Breakdown
    caveat: str
    flame_graph: Drawing
    recording: Recording

    @property
    def tick_ms(self) -> float | None:
        times = [each.ms_per_tick(each.breakdown.busy) for each in self.trials]
        return fmean(filter(None, times)) if all(times) else None

    def share(self, work: Category) -> float:
        return self.whole.share_of(work)

    def times(self, work: Category) -> list[float]:
        """The work's ms per tick, in each trial whose tick time is known."""
        times = (each.ms_per_tick(each.breakdown.samples_of(work)) for each in self.trials)
        return [time for time in times if time is not None]

    def by_round(self, work: Category | None) -> dict[tuple[int, str], float]:
        """The ms per tick of some work, or of all, by repeat and run of the workflow."""

        def samples(found: Breakdown) -> int:
            return found.samples_of(work) if work else found.busy

        return {
            (each.outcome.trial.repeat, record.run): time
            for each in self.trials
            if (record := each.outcome.attempt.record)
            and (time := each.ms_per_tick(samples(each.breakdown))) is not None
        }

    def time(self, work: Category) -> float | None:
        return fmean(times) if (times := self.times(work)) else None


@dataclass(frozen=True)
class _Shift:
    work: Category
    baseline: _Side
    side: _Side

    @property
    def of_share(self) -> float:
        return self.side.whole.shift_from(self.baseline.whole, self.work)

    @property
    def of_time(self) -> float | None:
        before, after = self.baseline.time(self.work), self.side.time(self.work)
        return None if before is None or after is None else after - before

    @property
    def ratio(self) -> Ratio:
        return self.ratio_of(self.work)

    def ratio_of(self, work: Category | None) -> Ratio:
        experiment = self.side.cell.experiment
        own, other = self.side.by_round(work), self.baseline.by_round(work)
        rounds = [key for key in own if key in other]
        rate = error_rate(is_sequential=bool(experiment.minutes))
        return paired_ratio([own[k] for k in rounds], [other[k] for k in rounds], error_rate=rate)


def profile_section(
    study: Study,
    own_rules: Profiling,
    quoted: Callable[[str], str] = str,
    kernel_gains: Mapping[str, str] | None = None,
) -> Section:
    """`kernel_gains` has a sentence on what a kernel gains outside a server, by kind of work."""
    experiment, profiling = study.experiment, with_defaults(own_rules)
    section = Section(f"{experiment.name} (profile)", is_background=True)
    cells = cells_of(replace(study, outcomes=list(filter(is_profiled, study.outcomes))))
    many_hosts = len({cell.host for cell in cells if cell.host}) > 1
    sides: list[_Side] = []
    for (config, host), group in itertools.groupby(cells, lambda cell: (cell.config, cell.host)):
        where = [experiment.name, experiment.describe(config), f"host {host}" * many_hosts]
        context = ", ".join(filter(None, where))
        first = len(sides)
        for cell in group:
            file = f"{experiment.name}.flame-{len(sides) + 1}"
            errors: dict[str, str] = {}
            if side := _side(cell, profiling, context, file, errors):
                sides.append(side)
            section.not_run += [
                [code(trial), f" has no profile. {quoted(error)}"]
                for trial, error in errors.items()
            ]
        if here := sides[first:]:
            room = _FLAME_GRAPHS_SHOWN - first
            _add_config(section, study, context, here, profiling, room, kernel_gains or {})
    if sides:
        section.blocks += [_METHOD, *_caveats(*sides)]
    return section


def _side(
    cell: Cell, profiling: Profiling, context: str, file: str, errors: dict[str, str]
) -> _Side | None:
    analysed = []
    for outcome in cell.valid:
        try:
            analysed.append(analyse(outcome, profiling))
        except UserError as error:
            errors[outcome.trial.id] = str(error)
    if not analysed:
        return None
    recording = pooled(recording for _, recording in analysed)
    caveat = cell.valid[0].trial.server.type.caveat
    graph = flame_graph(recording, profiling.rules, f"{context[:80]}: {cell.server}", caveat)
    drawing = Drawing(file, f"{context}: flame graph of {cell.server}", graph)
    whole = break_down(recording, profiling, context)
    return _Side(cell, [profile for profile, _ in analysed], whole, caveat, drawing, recording)


def _add_config(
    section: Section,
    study: Study,
    context: str,
    sides: list[_Side],
    profiling: Profiling,
    room: int,
    kernel_gains: Mapping[str, str],
) -> None:
    """Adds one config's profiles. It shows `room` flame graphs, and links the others."""
    experiment = sides[0].cell.experiment
    baseline = next((side for side in sides if side.cell.server == experiment.baseline), None)
    section.blocks += [Heading(context)] if context != experiment.name else []
    named = [side for side in sides if not side.whole.is_obfuscated]
    section.blocks += [_overview(sides), _work_table(named) if named else "", _addon_table(sides)]
    graphs = []
    for side in sides:
        finding: Text
        if side not in named:
            finding, caveats = f"On {side.cell.server}:", _caveats(side)
        elif (
            baseline
            and baseline in named
            and side is not baseline
            and study.is_same_game(side.cell.server)
        ):
            shifts = [
                _Shift(work, baseline, side) for work in work_of([baseline.whole, side.whole])
            ]
            finding = spaced(_shift_finding(shifts), *_gain_sentences(shifts, kernel_gains))
            caveats = _caveats(baseline, side)
            section.blocks.append(_shift_table(shifts))
            graphs.append(_difference(baseline, side, profiling, context))
        else:
            finding, caveats = _lone_finding(side), _caveats(side)
        opening = strong(f"{context}, profile:")
        whole = spaced(opening, *on_addons(side.whole), finding, *side.whole.doubts(), *caveats)
        section.findings.append(detail(whole) if side is baseline and sides[1:] else whole)
    section.blocks += [_method_table(sides), _named_frame_table(sides)]
    graphs += [side.flame_graph for side in sides]
    section.blocks += [replace(each, is_folded=n >= room) for n, each in enumerate(graphs)]


def _difference(baseline: _Side, side: _Side, profiling: Profiling, context: str) -> Drawing:
    change = f"from {baseline.cell.server} to {side.cell.server}"
    ticks = (baseline.tick_ms, side.tick_ms) if baseline.tick_ms and side.tick_ms else None
    recordings, title = (baseline.recording, side.recording), f"{context[:60]}: {change}"
    graph = difference_graph(recordings, ticks, profiling.rules, title, side.caveat)
    return Drawing(f"{side.flame_graph.name}-change", f"{context}: flame graph {change}", graph)


def _caveats(*sides: _Side) -> list[Text]:
    return [aside(caveat) for caveat in dict.fromkeys(side.caveat for side in sides)]


def _lone_finding(side: _Side) -> Text:
    largest, *rest = work_of([side.whole])
    parts = [
        f"{work.part} ({percent(side.share(work))})" for work in rest if work.kind == largest.kind
    ]
    including = f", including {' and '.join(parts)}" if parts else ""
    return [
        f"On {side.cell.server}, the largest kind of work is ",
        strong(largest),
        f", with {percent(side.share(largest))} of {plural(side.whole.busy, 'sample')}{including}.",
        detail(
            f" A core for each kind could gain at most {number(side.whole.amdahl_bound)}×, and one "
            f"for the mobs {number(side.whole.amdahl_bound_mobs)}×."
        ),
    ]


def _shift_finding(shifts: list[_Shift]) -> Text:
    """Names the largest shift, and every part of some size: a patch is often aimed at one."""
    largest = max(shifts, key=lambda each: abs(each.of_time or each.of_share))
    parts = [
        each
        for each in shifts
        if each.work.part
        and max(each.side.share(each.work), each.baseline.share(each.work)) >= _NOTABLE_SHARE
    ]
    sides = f"From {largest.baseline.cell.server} to {largest.side.cell.server}"
    return spaced(
        [f"{sides}, the largest shift is in ", strong(largest.work.part or largest.work.kind), "."],
        f"Its share {_describe(largest)}",
        *(
            spaced("The share of", strong(each.work.part), _describe(each))
            for each in parts
            if each is not largest
        ),
    )


def _gain_sentences(shifts: list[_Shift], kernel_gains: Mapping[str, str]) -> list[str]:
    """Sets the largest clear saving beside the whole tick's, and beside the profile's bound."""
    clear = (each for each in shifts if each.ratio.interval and each.ratio.interval[1] < 1)
    best = min(clear, key=lambda each: (each.of_share, not each.work.part), default=None)
    if not best or best.of_share >= 0 or (share := best.baseline.share(best.work)) >= 1:
        return []
    own, whole = (ratio.inverted().value for ratio in (best.ratio, best.ratio_of(None)))
    return [
        f"So {best.work.part or best.work.kind.removeprefix('entities: ')} ran "
        f"{number(own)}× as fast, and the whole tick {number(whole)}×. Removing it, and nothing "
        f"else, would give {number(1 / (1 - share))}×.",
        kernel_gains.get(best.work.kind, ""),
    ]


def _describe(shift: _Shift) -> str:
    work, sides = shift.work, (shift.baseline, shift.side)
    before, after = (percent(side.share(work)) for side in sides)
    moved = "went" if before == after else "fell" if shift.of_share < 0 else "rose"
    sentence = f"{moved} from {before} to {after}"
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


def _overview(sides: list[_Side]) -> Table:
    def row(side: _Side) -> list[object]:
        whole, pauses = side.whole, side.whole.gc_pauses_ms
        windows = (each.outcome.evidence().spans[WINDOW] for each in side.trials)
        seconds = sum(end - start for start, end in windows)
        return [
            *(side.cell.server, len(side.trials), f"{whole.busy:,}"),
            *map(percent, (whole.truncated_share, whole.unclassified_share)),
            *(f"{number(bound)}×" for bound in (whole.amdahl_bound, whole.amdahl_bound_mobs)),
            f"{len(pauses):,} ({percent(sum(pauses) / 1000 / seconds)} of the window)",
            number(max(pauses, default=None)),
        ]

    header = ["server", "trials", "samples", "truncated", "unclassified"]
    header += ["Amdahl bound, a core per kind", "mobs against the rest"]
    return Table([*header, "GC pauses", "longest, ms"], list(map(row, sides)))


def _row_name(work: Category) -> str:
    return f"… of which {work.part}" if work.part else work.kind


def _work_table(sides: list[_Side]) -> Table:
    def cells(side: _Side, work: Category) -> list[str]:
        return [percent(side.share(work)), number(side.time(work))]

    headings = (heading for side in sides for heading in (side.cell.server, "ms per tick"))
    rows = [
        [_row_name(work), *(cell for side in sides for cell in cells(side, work))]
        for work in work_of(side.whole for side in sides)
    ]
    return Table(["kind of work", *headings], rows)


def _addon_table(sides: list[_Side]) -> Block:
    def cells(side: _Side, name: str) -> list[str]:
        times = (each.ms_per_tick(each.breakdown.addons[name]) for each in side.trials)
        known = [time for time in times if time is not None]
        share = side.whole.share(side.whole.addons[name])
        return [percent(share), number(fmean(known) if known else None)]

    ranked = sum((side.whole.addons for side in sides), Counter[str]()).most_common(_ADDONS_SHOWN)
    headings = (heading for side in sides for heading in (side.cell.server, "ms per tick"))
    rows = [[name, *(cell for side in sides for cell in cells(side, name))] for name, _ in ranked]
    return Table(["plugin or mod, with what it calls", *headings], rows) if rows else ""


def _shift_table(shifts: list[_Shift]) -> Table:
    sides = f"{shifts[0].side.cell.server} against {shifts[0].baseline.cell.server}"
    return Table(
        [sides, "share, points", "ms per tick", "ratio of ms per tick"],
        [
            [
                _row_name(each.work),
                points(each.of_share),
                "n/a" if each.of_time is None else "+" * (each.of_time > 0) + number(each.of_time),
                _ratio(each.ratio),
            ]
            for each in shifts
        ],
    )


def _method_table(sides: list[_Side]) -> Table:
    rows = [
        [
            side.cell.server,
            with_its_origin(method, side.recording.owner_of(method)),
            percent(side.whole.share(samples)),
        ]
        for side in sides
        for method, samples in side.whole.methods.most_common(_METHODS_SHOWN)
    ]
    return Table(["server", "hottest method", "share, without its callees"], rows)


def _named_frame_table(sides: list[_Side]) -> Block:
    frames = dict.fromkeys(frame for side in sides for frame in side.whole.named_frames)
    rows = [
        [frame, *(percent(side.whole.share(side.whole.named_frames[frame])) for side in sides)]
        for frame in frames
    ]
    header = ["frame, with its callees", *(side.cell.server for side in sides)]
    return Table(header, rows) if frames else ""
