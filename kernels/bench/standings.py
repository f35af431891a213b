"""Each case of a run with `--peers` as a row: against the study, the best peer and the limit."""

from collections.abc import Iterator

from kernels.bench.timing import Record


def standings(benchmark: str, cases: list[Record]) -> Iterator[str]:
    rows = [(_push_row if benchmark == "push" else _paths_row)(c) for c in cases if c["peers"]]
    if rows:
        for cells in (rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows)):
            yield f"| {' | '.join(cells)} |"


def _push_row(case: Record) -> dict[str, str]:
    ms = _medians(case)
    limit = max("memory", "arithmetic", key=ms.__getitem__)
    return {
        "crowd": f"{case['scenario']}, {case['mobs']:,}",
        "one core, ms": f"{ms['cpu1']:.3g}",
        "against the study": _times(ms["baseline"] / ms["cpu1"]),
        "against cKDTree": _times(ms["ckdtree"] / ms["cpu1"]),
        "above the limit": f"{_times(ms['cpu1'] / ms[limit])} ({limit})",
        "all cores": f"{ms['cpu1'] / ms['cpu']:.2f}x",
        "ideal loop": f"{ms['ideal_cpu1'] / ms['ideal_cpu']:.2f}x",
    }


def _paths_row(case: Record) -> dict[str, str]:
    ms = _medians(case)

    def against_best_peer(method: str) -> str:
        best = min((name for name in case["peers"] if name.startswith(method)), key=ms.__getitem__)
        return f"{_times(ms[best] / ms[f'{method}_cpu1'])} ({best.partition('_')[2]})"

    return {
        "map, mobs": f"{case['map']}, {case['mobs']:,}",
        "field against the study": _times(ms["field_baseline"] / ms["field_cpu1"]),
        "its best peer": against_best_peer("field"),
        "above memory": _times(ms["field_cpu1"] / ms["field_memory"]),
        "A* against the study": _times(ms["astar_baseline"] / ms["astar_cpu1"]),
        "A*'s best peer": against_best_peer("astar"),
        "above latency": _times(ms["astar_cpu1"] / ms["astar_latency"]),
        "shared against the study's A*": _times(ms["astar_baseline"] / ms["shared_cpu1"]),
    }


def _medians(case: Record) -> dict[str, float]:
    timings = case["backends"] | case["peers"] | case["limits"]
    return {name: timing["median_ms"] for name, timing in timings.items()}


def _times(ratio: float) -> str:
    return f"{ratio:,.{int(ratio < 100)}f}x"
