"""The summary's sections on whether servers generate the same terrain."""

from collections import Counter
from statistics import fmean

from tickbench.base import paths
from tickbench.base.words import number, plural
from tickbench.kinds.chunkgen.findings import INDEX, Findings, Group, Pair, Side, shares
from tickbench.planning.plan import Experiment, Plan
from tickbench.report.maps import save_map
from tickbench.report.markdown import Section, chart, table, text
from tickbench.worlds.comparison import BANDS, MEASURES, Measure, percent
from tickbench.worlds.noise import worlds_beyond

_SUBSTITUTIONS_SHOWN = 5
_MAX_MAPS = 4


def parity_sections(plan: Plan) -> list[Section]:
    experiments = [each for each in plan.experiments if each.kind == "chunkgen"]
    if not experiments:
        return []
    findings = Findings.model_validate_json(INDEX.read_bytes())
    return [_section(plan, experiment, findings) for experiment in experiments]


def _section(plan: Plan, experiment: Experiment, findings: Findings) -> Section:
    section = Section(f"{text(experiment.name)} (terrain parity)")
    section.not_run += [
        f"In {text(experiment.name)}, the comparison of worlds is not whole: {text(problem)}"
        for problem in findings.problems.get(experiment.name, [])
    ]
    caveats = dict.fromkeys(plan.servers[server].type.caveat for server in experiment.servers)
    caveat = " ".join(filter(None, caveats))
    groups = [group for group in findings.groups if group.experiment == experiment.name]
    for index, group in enumerate(groups):
        context = ", ".join(filter(None, [experiment.name, experiment.describe(group.config)]))
        sentences = [_finding(group, side) for side in group.others]
        if not any(side.baseline_pairs for side in group.others):
            sentences.insert(0, _lone_finding(group.baseline))
        section.findings += [f"**{text(context)}, parity:** {each}" for each in sentences if each]
        if not (pair_sets := _pair_sets(group)):
            continue
        section.blocks += [_introduction(group, pair_sets), _overview(group, pair_sets)]
        differing = {
            label: pairs for label, pairs in pair_sets.items() if any(shares(pairs, "state"))
        }
        if differing:
            section.blocks += [_band_table(differing), _substitution_table(differing)]
        if differing and index < _MAX_MAPS:
            section.blocks.append(_map(group, pair_sets, context, index, caveat))
    if section.blocks:
        section.blocks.append(_rule(groups[0].floor))
        section.blocks += [f"*{text(caveat)}*"] if caveat else []
    return section


def _mean(pairs: list[Pair], measure: Measure) -> str:
    return percent(fmean(shares(pairs, measure)))


def _difference(pairs: list[Pair]) -> str:
    if not any(shares(pairs, "state")):
        return "no block"
    return f"{_mean(pairs, 'state')} of blocks ({_mean(pairs, 'shape')} in shape)"


def _lone_finding(side: Side) -> str:
    if not side.own_pairs:
        return ""
    return (
        f"The {side.worlds} worlds of {text(side.server)} differ from one another in "
        f"{_difference(side.own_pairs)}."
    )


def _finding(group: Group, side: Side) -> str:
    if side.baseline_pairs is None:
        return _lone_finding(side)
    server, baseline = text(side.server), text(group.baseline.server)
    limits = {m: limit for m in MEASURES if (limit := group.limit(m)) is not None}
    if not side.baseline_pairs or not limits:
        found = side.baseline_pairs and f" They differ in {_difference(side.baseline_pairs)}."
        return (
            f"{server} against {baseline} is **inconclusive**. A verdict needs a valid, readable "
            f"world from it and two from the baseline.{found or ''}"
        )
    beyond = [measure for measure in MEASURES if group.verdict(side, measure) == "beyond"]
    strays = max(worlds_beyond(side.differences(m), limit) for m, limit in limits.items())
    if beyond:
        listed = " and ".join(filter(None, [", ".join(beyond[:-1]), beyond[-1]]))
        verdict = f"{server} is **beyond the noise** of {baseline}, in {listed}."
    elif strays:
        verdict = (
            f"{server} against {baseline} is **inconclusive**: {strays} of its "
            f"{side.worlds} worlds went beyond the noise."
        )
    else:
        verdict = f"{server} is **within the noise** of {baseline}."
    return (
        f"{verdict} Its worlds differ from the baseline's in {_difference(side.baseline_pairs)} "
        f"over {plural(len(side.baseline_pairs), 'pair')}, and the baseline's own in "
        f"{_difference(group.baseline.own_pairs)} over "
        f"{plural(len(group.baseline.own_pairs), 'pair')}."
    )


def _across(group: Group, side: Side) -> str:
    return f"{group.baseline.server} against {side.server}"


def _pair_sets(group: Group) -> dict[str, list[Pair]]:
    """The baseline's noise, then each server against the baseline, then each against itself."""
    sets = {f"{group.baseline.server} against itself": group.baseline.own_pairs}
    sets |= {_across(group, side): side.baseline_pairs or [] for side in group.others}
    sets |= {f"{side.server} against itself": side.own_pairs for side in group.others}
    return {label: pairs for label, pairs in sets.items() if pairs}


def _introduction(group: Group, pair_sets: dict[str, list[Pair]]) -> str:
    comparisons = [pair.comparison for pairs in pair_sets.values() for pair in pairs]
    wanted = (2 * group.reach + 1) ** 2
    lacking = wanted - min(each.chunks_compared for each in comparisons)
    notes = dict.fromkeys(note for each in comparisons for note in each.notes)
    sentences = [
        f"{text(group.config)}: the share of blocks that differ in the {plural(wanted, 'chunk')} "
        "around the origin, as the mean and range over pairs of worlds.",
        f"Up to {lacking:,} of those chunks were unfinished or missing." if lacking else "",
        "They were read by amulet-core." if comparisons[0].reader == "amulet" else "",
    ]
    return " ".join(filter(None, [*sentences, *notes]))


def _overview(group: Group, pair_sets: dict[str, list[Pair]]) -> str:
    judged = {_across(group, side): side for side in group.others}

    def cell(label: str, measure: Measure) -> str:
        values = shares(pair_sets[label], measure)
        low, high = percent(min(values)), percent(max(values))
        spread = f" ({low} to {high})" if low != high else ""
        verdict = f": {group.verdict(judged[label], measure)}" if label in judged else ""
        return percent(fmean(values)) + spread + verdict

    return table(
        ["worlds", "pairs", *MEASURES],
        (
            [label, len(pairs), *(cell(label, m) for m in MEASURES)]
            for label, pairs in pair_sets.items()
        ),
    )


def _band_table(pair_sets: dict[str, list[Pair]]) -> str:
    def mean(pairs: list[Pair], band: str, measure: Measure) -> str:
        return percent(fmean(pair.comparison.bands[band].share(measure) for pair in pairs))

    return table(
        ["worlds", "differ in", *(f"y {band}" for band in BANDS)],
        (
            [label, measure, *(mean(pairs, band, measure) for band in BANDS)]
            for label, pairs in pair_sets.items()
            for measure in MEASURES
        ),
    )


def _substitution_table(pair_sets: dict[str, list[Pair]]) -> str:
    rows = []
    for label, pairs in pair_sets.items():
        total: Counter[tuple[str, str]] = Counter()
        for pair in pairs:
            total.update({(s.in_a, s.in_b): s.blocks for s in pair.comparison.substitutions})
        rows += [
            [label, a, "other properties" if a == b else b, number(blocks / len(pairs))]
            for (a, b), blocks in total.most_common(_SUBSTITUTIONS_SHOWN)
        ]
    return table(["worlds", "the first has", "the second has", "blocks per pair"], rows)


def _map(
    group: Group, pair_sets: dict[str, list[Pair]], context: str, index: int, caveat: str
) -> str:
    panels = {
        label.replace(" against ", "\nagainst "): [pair.comparison for pair in pairs]
        for label, pairs in pair_sets.items()
    }
    title, file = (
        f"{context[:60]}: where the terrain differs",
        f"{group.experiment}.parity-{index + 1}.png",
    )
    paths.CHARTS.mkdir(parents=True, exist_ok=True)
    save_map(panels, paths.CHARTS / file, title, caveat)
    return chart(title, file)


def _rule(floor: float) -> str:
    return (
        "The noise is the largest difference between two of the baseline's repeats. A world is "
        f"beyond it when it differs from every one of those by more than the noise plus "
        f"{percent(floor)} of blocks. A server is beyond when all its worlds are, and within when "
        "none is. Shape tells ground from fluid and air; plants and trees are not ground. "
        "The verdicts are also in [parity.csv](tables/parity.csv)."
    )
