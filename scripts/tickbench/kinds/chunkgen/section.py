"""The summary's section on whether servers generate the same terrain."""

from collections import Counter
from statistics import fmean

from tickbench.base.words import number, plural
from tickbench.kinds.chunkgen.findings import Group, Pair, Side, shares
from tickbench.kinds.chunkgen.parity import compare_worlds
from tickbench.kinds.section import Section, Table, Text, WorldMap, aside, link, spaced, strong
from tickbench.kinds.study import Study
from tickbench.worlds.comparison import BANDS, MEASURES, Measure, percent
from tickbench.worlds.noise import worlds_beyond

_SUBSTITUTIONS_SHOWN = 5
_MAX_MAPS = 4


def parity_section(study: Study) -> Section:
    experiment, caveat = study.experiment, study.caveat
    groups, problems = compare_worlds(study)
    section = Section(f"{experiment.name} (terrain parity)")
    section.not_run += [
        f"In {experiment.name}, the comparison of worlds is not whole: {problem}"
        for problem in problems
    ]
    many_hosts = len(study.by_host()) > 1
    for index, group in enumerate(groups):
        host = f"host {group.host}" * many_hosts
        context = ", ".join(
            filter(None, [experiment.name, experiment.describe(group.config), host])
        )
        sentences = [_finding(group, side) for side in group.others]
        if not any(side.baseline_pairs for side in group.others):
            sentences.insert(0, _lone_finding(group.baseline))
        section.findings += [spaced(strong(f"{context}, parity:"), s) for s in sentences if s]
        if not (pair_sets := _pair_sets(group)):
            continue
        section.blocks += [_introduction(group, pair_sets, host), _overview(group, pair_sets)]
        differing = {
            label: pairs for label, pairs in pair_sets.items() if any(shares(pairs, "state"))
        }
        if differing:
            section.blocks += [_band_table(differing), _substitution_table(differing)]
        if differing and index < _MAX_MAPS:
            section.blocks.append(_map(group, pair_sets, context, index, caveat))
    if section.blocks:
        section.blocks += [_rule(groups[0].floor), aside(caveat)]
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
        f"The {side.worlds} worlds of {side.server} differ from one another in "
        f"{_difference(side.own_pairs)}."
    )


def _finding(group: Group, side: Side) -> Text:
    if side.baseline_pairs is None:
        return _lone_finding(side)
    server, baseline = side.server, group.baseline.server
    inconclusive: list[Text] = [f"{server} against {baseline} is ", strong("inconclusive")]
    limits = {m: limit for m in MEASURES if (limit := group.limit(m)) is not None}
    if not side.baseline_pairs or not limits:
        found = side.baseline_pairs and f" They differ in {_difference(side.baseline_pairs)}."
        needs = "A verdict needs a valid, readable world from it and two from the baseline."
        return [*inconclusive, f". {needs}{found or ''}"]
    beyond = [measure for measure in MEASURES if group.verdict(side, measure) == "beyond"]
    strays = max(worlds_beyond(side.differences(m), limit) for m, limit in limits.items())
    verdict: Text
    if beyond:
        listed = " and ".join(filter(None, [", ".join(beyond[:-1]), beyond[-1]]))
        verdict = [f"{server} is ", strong("beyond the noise"), f" of {baseline}, in {listed}."]
    elif strays:
        verdict = [*inconclusive, f": {strays} of its {side.worlds} worlds went beyond the noise."]
    else:
        verdict = [f"{server} is ", strong("within the noise"), f" of {baseline}."]
    return spaced(
        verdict,
        f"Its worlds differ from the baseline's in {_difference(side.baseline_pairs)} "
        f"over {plural(len(side.baseline_pairs), 'pair')}, and the baseline's own in "
        f"{_difference(group.baseline.own_pairs)} over "
        f"{plural(len(group.baseline.own_pairs), 'pair')}.",
    )


def _across(group: Group, side: Side) -> str:
    return f"{group.baseline.server} against {side.server}"


def _pair_sets(group: Group) -> dict[str, list[Pair]]:
    """The baseline's noise, then each server against the baseline, then each against itself."""
    sets = {f"{group.baseline.server} against itself": group.baseline.own_pairs}
    sets |= {_across(group, side): side.baseline_pairs or [] for side in group.others}
    sets |= {f"{side.server} against itself": side.own_pairs for side in group.others}
    return {label: pairs for label, pairs in sets.items() if pairs}


def _introduction(group: Group, pair_sets: dict[str, list[Pair]], host: str) -> str:
    comparisons = [pair.comparison for pairs in pair_sets.values() for pair in pairs]
    wanted = (2 * group.reach + 1) ** 2
    lacking = wanted - min(each.chunks_compared for each in comparisons)
    notes = dict.fromkeys(note for each in comparisons for note in each.notes)
    place = f" on {host}" if host else ""
    sentences = [
        f"{group.config}{place}: the share of blocks that differ in the {plural(wanted, 'chunk')} "
        "around the origin, as the mean and range over pairs of worlds.",
        f"Up to {lacking:,} of those chunks were unfinished or missing." if lacking else "",
        "They were read by amulet-core." if comparisons[0].reader == "amulet" else "",
    ]
    return " ".join(filter(None, [*sentences, *notes]))


def _overview(group: Group, pair_sets: dict[str, list[Pair]]) -> Table:
    judged = {_across(group, side): side for side in group.others}

    def cell(label: str, measure: Measure) -> str:
        values = shares(pair_sets[label], measure)
        low, high = percent(min(values)), percent(max(values))
        spread = f" ({low} to {high})" if low != high else ""
        verdict = f": {group.verdict(judged[label], measure)}" if label in judged else ""
        return percent(fmean(values)) + spread + verdict

    return Table(
        ["worlds", "pairs", *MEASURES],
        [
            [label, len(pairs), *(cell(label, m) for m in MEASURES)]
            for label, pairs in pair_sets.items()
        ],
    )


def _band_table(pair_sets: dict[str, list[Pair]]) -> Table:
    def mean(pairs: list[Pair], band: str, measure: Measure) -> str:
        return percent(fmean(pair.comparison.bands[band].share(measure) for pair in pairs))

    return Table(
        ["worlds", "differ in", *(f"y {band}" for band in BANDS)],
        [
            [label, measure, *(mean(pairs, band, measure) for band in BANDS)]
            for label, pairs in pair_sets.items()
            for measure in MEASURES
        ],
    )


def _substitution_table(pair_sets: dict[str, list[Pair]]) -> Table:
    rows = []
    for label, pairs in pair_sets.items():
        total: Counter[tuple[str, str]] = Counter()
        for pair in pairs:
            total.update({(s.in_a, s.in_b): s.blocks for s in pair.comparison.substitutions})
        rows += [
            [label, a, "other properties" if a == b else b, number(blocks / len(pairs))]
            for (a, b), blocks in total.most_common(_SUBSTITUTIONS_SHOWN)
        ]
    return Table(["worlds", "the first has", "the second has", "blocks per pair"], rows)


def _map(
    group: Group, pair_sets: dict[str, list[Pair]], context: str, index: int, caveat: str
) -> WorldMap:
    panels = {
        label.replace(" against ", "\nagainst "): [pair.comparison for pair in pairs]
        for label, pairs in pair_sets.items()
    }
    title = f"{context[:60]}: where the terrain differs"
    return WorldMap(f"{group.experiment}.parity-{index + 1}", title, panels, caveat)


def _rule(floor: float) -> Text:
    return [
        "The noise is the largest difference between two of the baseline's repeats. A world is "
        f"beyond it when it differs from every one of those by more than the noise plus "
        f"{percent(floor)} of blocks. A server is beyond when all its worlds are, and within when "
        "none is. Shape tells ground from fluid and air; plants and trees are not ground. "
        "The verdicts are also in ",
        link("parity.csv", "tables/parity.csv"),
        ".",
    ]
