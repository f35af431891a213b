"""The summary's sections on mob kernels, from the files that `python -m kernels.bench` writes."""

from collections.abc import Sequence

from tickbench.analysis.benchmarks import Record
from tickbench.analysis.sections.storage import storage_section
from tickbench.base.words import number
from tickbench.kinds.section import (
    Block,
    Chart,
    Point,
    Section,
    Table,
    Text,
    detail,
    spaced,
)

CREDIT = (
    "Published times are from Tsuruta (2026), doi:10.5281/zenodo.23008263, "
    "on one core of another machine (an Intel Core i5-14600KF)."
)
_OPEN_GROUND = (1_000, 4_000, 16_000, 64_000, 256_000)
PUBLISHED_PUSH_MS = {
    "pen": {50: 0.0115, 100: 0.0151, 200: 0.0394, 400: 0.2396, 800: 1.0075, 1_600: 4.2042},
    "dense": dict(zip(_OPEN_GROUND, (0.2473, 1.1973, 5.3, 28.071, 144.3624), strict=True)),
    "spread": dict(zip(_OPEN_GROUND, (0.0727, 0.3658, 2.1299, 13.6033, 123.8477), strict=True)),
}
PUBLISHED_ASTAR_MS = {10: 0.1528, 100: 1.6224, 1_000: 18.5097, 10_000: 188.07}
PUBLISHED_FIELD_MS = 0.1614  # Without the mobs' look-ups.
LABELS = {
    "baseline": "baseline",
    "cpu1": "one core",
    "cpu": "all cores",
    "gpu": "GPU",
    "gpu32": "GPU fp32",
    "astar": "A*",
    "field": "field",
    "shared": "shared A*",
}


def kernel_sections(runs: list[Record]) -> list[Section]:
    sections, storage = [], []
    for run in runs:
        if "not_run" in run:
            reason = f"The {run['benchmark']} kernel: {run['not_run']}."
            sections.append(Section("", not_run=[reason]))
            continue
        if run["benchmark"] == "storage":
            storage.append(storage_section(run))
            continue
        section = {"push": _push_section, "paths": _paths_section}[run["benchmark"]](run)
        host, gpu = run["host"], run["gpu"]
        machine = f"{host['cpu']}, {host['threads']} threads" + (
            f", and {gpu['name']}; GPU times include the transfers" if "name" in gpu else ""
        )
        section.blocks.insert(
            0,
            f"Median ms per call, ± half the interquartile range, on {machine}. "
            f"The baseline is the study's algorithm, plainly compiled. {CREDIT}",
        )
        if "not_run" in gpu:
            section.not_run.append(f"{section.title} on the GPU: {gpu['not_run']}.")
        sections.append(section)
    return sections + storage


def kernel_gains(runs: list[Record]) -> dict[str, str]:
    """A sentence on each kernel's gain, by the kind of work that it stands for in a profile."""
    cases = {run["benchmark"]: run["cases"] for run in runs if "cases" in run}
    gains = {}
    if "push" in cases:
        span = _range_of_gains(cases["push"], "baseline", "cpu1", "scenario")
        gains["entities: pushing"] = f"Outside a server, the tuned pushing kernel gains {span}."
    if "paths" in cases:
        single = [case for case in cases["paths"] if case["targets"] == 1]
        span = _range_of_gains(single, "astar_baseline", "field_cpu1", "map")
        gains["entities: pathfinding"] = (
            f"Outside a server, a field gains {span} on the study's A*."
        )
    return gains


def _push_section(run: Record) -> Section:
    cases = run["cases"]
    scenarios = _grouped(cases, "scenario")
    biggest = max(cases, key=lambda case: case["mobs"])
    gains = _range_of_gains(cases, "baseline", "cpu1", "scenario")
    findings: list[Text] = [
        spaced(
            f"Against the algorithm of a published study, Tsuruta (2026), tuned pushing "
            f"on one core runs at {gains}.",
            detail(
                f"{biggest['mobs']:,} mobs ({biggest['scenario']}) take "
                f"{number(_ms(biggest, 'cpu1'))} ms of a 50 ms tick on one core and "
                f"{number(_ms(biggest, 'cpu'))} ms on all."
            ),
        )
    ]
    for rival in ("cpu1", "cpu") if "name" in run["gpu"] else ():
        wins = (f"{name} {_wins_from(group, 'gpu', rival)}" for name, group in scenarios.items())
        findings.append(f"The GPU (fp64) beats {LABELS[rival]}: {'; '.join(wins)}.")
    findings.append(detail(_precision_finding(run["precision"])))

    names = list(cases[0]["backends"])
    rows = [
        [
            case["scenario"],
            f"{case['mobs']:,}",
            number(PUBLISHED_PUSH_MS.get(case["scenario"], {}).get(case["mobs"])),
            *(_cell(case, name) for name in names),
            _gain(case, "baseline", "cpu1"),
            _gain(case, "cpu1", "cpu"),
        ]
        for case in cases
    ]
    header = ["scenario", "mobs", "published", *map(_label, names)]
    exact = (timing for c in cases for name, timing in c["backends"].items() if name != "gpu32")
    error = max(timing["error"] for timing in exact)
    blocks: list[Block] = [
        Table([*header, "one core vs baseline", "all cores vs one"], rows),
        _chart("push", "Time to push", cases, names, "mobs", "scenario"),
        f"In fp64 the largest difference from brute force and the sum over pairs was {error:.1e}.",
        "fp32 against fp64, computed on the CPU. The error is relative to the largest push.",
        _precision_table(run["precision"]),
    ]
    return Section("Mob pushing", findings, blocks)


def _precision_finding(losses: list[Record]) -> str:
    def describe(loss: Record) -> str:
        return (
            f"{loss['mobs_affected']:,} of {loss['mobs']:,} mobs ({loss['scenario']}) gain or lose "
            f"a neighbour, and the worst error is {number(100 * loss['worst_error'])}%"
        )

    near = max((loss for loss in losses if not loss["distance"]), key=lambda it: it["worst_error"])
    finding = (
        "Pushing mobs in single precision (fp32) changes the result. "
        f"Near the world's origin, {describe(near)} of the largest push."
    )
    if far := next((loss for loss in losses if loss["distance"]), None):
        finding += f" At {far['distance']:,} blocks out, {describe(far)}."
    return finding


def _precision_table(losses: list[Record]) -> Table:
    rows = [
        [
            loss["scenario"],
            *(f"{loss[key]:,}" for key in ("mobs", "distance", "mobs_gaining", "mobs_losing")),
            number(loss["worst_error"]),
        ]
        for loss in losses
    ]
    header = ["scenario", "mobs", "blocks out", "gain a neighbour", "lose one", "worst error"]
    return Table(header, rows)


def _paths_section(run: Record) -> Section:
    cases = run["cases"]
    single = [case for case in cases if case["targets"] == 1]
    many = [case for case in cases if case["targets"] > 1]
    first_map = [case for case in single if case["map"] == single[0]["map"]]
    typical = min(first_map, key=lambda case: abs(case["mobs"] - 1_000))
    findings: list[Text] = [
        f"For {typical['mobs']:,} mobs after one target ({typical['map']} map, one core), "
        f"a shared flow field takes {number(_ms(typical, 'field_cpu1'))} ms and "
        f"A* per mob {number(_ms(typical, 'astar_cpu1'))} ms. Against the study's algorithms, "
        f"the field runs at {_range_of_gains(single, 'field_baseline', 'field_cpu1', 'map')}, "
        f"and A* at {_range_of_gains(single, 'astar_baseline', 'astar_cpu1', 'map')}."
    ]
    tuned = [name for name in typical["backends"] if not name.endswith("baseline")]
    note = "One target. Our field times include the mobs' look-ups; the published one does not."
    blocks: list[Block] = [note, _single_target_table(single)]
    if many:
        swept = {(case["map"], case["mobs"]) for case in many}
        sweep = [case for case in cases if (case["map"], case["mobs"]) in swept]
        sweeps = _grouped(sweep, "map")
        limits = (
            f"on the {name} map, {_wins_from(group, 'astar_cpu1', 'field_cpu1', 'targets')}"
            for name, group in sweeps.items()
        )
        findings.append(
            detail(
                f"The more targets {many[0]['mobs']:,} mobs chase, the less they gain by sharing "
                "a flow field for each target. The point at which A* for each mob wins: "
                f"{'; '.join(limits)}."
            )
        )
        for rival in ("cpu1", "cpu") if "name" in run["gpu"] else ():
            wins = (
                f"{name} map {_wins_from(group, 'field_gpu', f'field_{rival}', 'targets')}"
                for name, group in sweeps.items()
            )
            findings.append(f"Fields on the GPU beat {LABELS[rival]}: {'; '.join(wins)}.")
        rows = [
            [case["map"], f"{case['targets']:,}", *(_cell(case, name) for name in tuned)]
            for group in sweeps.values()
            for case in group
        ]
        blocks += [
            f"{many[0]['mobs']:,} mobs after different targets:",
            Table(["map", "targets", *map(_label, tuned)], rows),
            _chart("paths", "Time to find every mob's path", sweep, tuned, "targets", "map"),
        ]
    return Section("Mob pathfinding", findings, blocks)


def _single_target_table(cases: list[Record]) -> Table:
    names = {
        method: [name for name in cases[0]["backends"] if name.startswith(method)]
        for method in ("astar", "field")
    }
    header = ["map", "mobs"]
    for method, own in names.items():
        header += [f"{LABELS[method]}, published", *map(_label, own), "one core vs baseline"]
    rows = []
    for case in cases:
        published = {"astar": PUBLISHED_ASTAR_MS.get(case["mobs"]), "field": PUBLISHED_FIELD_MS}
        row = [case["map"], f"{case['mobs']:,}"]
        for method, own in names.items():
            row.append(number(published[method] if case["map"] == "study" else None))
            row += [_cell(case, name) for name in own]
            row.append(_gain(case, f"{method}_baseline", f"{method}_cpu1"))
        rows.append(row)
    return Table(header, rows)


def _wins_from(cases: Sequence[Record], winner: str, loser: str, size: str = "mobs") -> str:
    """The smallest measured size from which the winner stays ahead."""
    behind = [index for index, case in enumerate(cases) if _ms(case, winner) >= _ms(case, loser)]
    if not behind:
        return f"at every size measured, from {cases[0][size]:,}"
    if behind[-1] == len(cases) - 1:
        return f"not at {cases[-1][size]:,} {size}, the most measured"
    below, above = cases[behind[-1]][size], cases[behind[-1] + 1][size]
    return f"from between {below:,} and {above:,} {size}"


def _grouped(cases: list[Record], key: str) -> dict[str, list[Record]]:
    """The cases by their value of `key`, each group from its smallest case to its largest."""
    ordered = sorted(cases, key=lambda case: (case["mobs"], case.get("targets")))
    return {
        name: [case for case in ordered if case[key] == name]
        for name in dict.fromkeys(case[key] for case in cases)
    }


def _ms(case: Record, backend: str) -> float:
    return float(case["backends"][backend]["median_ms"])


def _gain(case: Record, slow: str, fast: str) -> str:
    gain = _ms(case, slow) / _ms(case, fast)
    return f"{gain:,.{int(gain < 100)}f}x"


def _range_of_gains(cases: list[Record], slow: str, fast: str, place: str) -> str:
    ordered = sorted(cases, key=lambda case: _ms(case, slow) / _ms(case, fast))
    ends = (ordered[0], ordered[-1])
    return " to ".join(
        dict.fromkeys(f"{_gain(c, slow, fast)} ({c[place]}, {c['mobs']:,} mobs)" for c in ends)
    )


def _label(backend: str) -> str:
    return ", ".join(LABELS[part] for part in backend.split("_"))


def _cell(case: Record, backend: str) -> str:
    timing = case["backends"][backend]
    spread = (timing["q3_ms"] - timing["q1_ms"]) / 2 / timing["median_ms"]
    kernels = timing.get("kernel_only_ms")
    alone = "" if kernels is None else f" (kernels alone {number(kernels)})"
    return f"{number(timing['median_ms'])} ±{spread:.0%}{alone}"


def _chart(
    benchmark: str, what: str, cases: list[Record], backends: list[str], size: str, panel: str
) -> Chart:
    points = [
        Point(
            case[panel], _label(name), case[size], ms["median_ms"], "", (ms["q1_ms"], ms["q3_ms"])
        )
        for case in cases
        for name, ms in case["backends"].items()
        if name in backends
    ]
    return Chart(
        f"kernel_{benchmark}",
        f"{what}, by number of {size}",
        size,
        "ms per call (median and quartiles)",
        dots=points,
        lines=points,
        is_logarithmic=True,
    )
