"""The rule that compares the worlds of valid `chunkgen` trials."""

import contextlib
import itertools
from collections.abc import Iterable
from statistics import fmean
from typing import Any

import polars as pl

from tickbench.analysis.reduce import Outcome, reduce_plan
from tickbench.analysis.tables import write_csv
from tickbench.analysis.verdicts import same_game
from tickbench.base import paths
from tickbench.base.digests import content_digest, digest_of, source_digest
from tickbench.base.errors import suggest
from tickbench.kinds.chunkgen.findings import INDEX, PAIRS, Findings, Group, Pair, Side, shares
from tickbench.kinds.chunkgen.params import ChunkgenParams
from tickbench.kinds.chunkgen.records import REGIONS
from tickbench.planning.models import Checks
from tickbench.planning.plan import Experiment, Plan
from tickbench.worlds.comparison import MEASURES, Comparison
from tickbench.worlds.layout import WorldError

_COLUMNS: dict[str, Any] = {
    **dict.fromkeys(("experiment", "config", "server", "baseline", "measure"), pl.String),
    "verdict": pl.String,
    **dict.fromkeys(("share_mean", "share_min", "share_max"), pl.Float64),
    **dict.fromkeys(("noise_mean", "noise_max", "limit", "own_noise_mean"), pl.Float64),
    **dict.fromkeys(("pairs", "noise_pairs", "chunks_compared"), pl.Int64),
    **dict.fromkeys(("reader", "caveat"), pl.String),
}


def write_parity(plan: Plan) -> None:
    findings = Findings()
    experiments = [each for each in plan.experiments if each.kind == "chunkgen"]
    outcomes = reduce_plan(plan) if experiments else []
    for experiment in experiments:
        problems: list[str] = []
        valid = [
            outcome
            for outcome in outcomes
            if outcome.counts and outcome.status == "ok" and outcome.trial.experiment is experiment
        ]
        for config in experiment.configs:
            here = [outcome for outcome in valid if outcome.trial.config == config]
            findings.groups.append(_compare_config(plan, experiment, config, here, problems))
        findings.problems[experiment.name] = list(dict.fromkeys(problems))
    paths.write_atomically(INDEX, findings.model_dump_json(indent=1))
    rows = [row for group in findings.groups for row in _rows(plan, group)]
    write_csv(pl.DataFrame(rows, schema=_COLUMNS), "parity.csv")


def _compare_config(
    plan: Plan, experiment: Experiment, config: str, valid: list[Outcome], problems: list[str]
) -> Group:
    params = ChunkgenParams.model_validate(experiment.configs[config])
    problems += [
        f"server_seeds names the unknown server '{name}'. {suggest(name, experiment.servers)}"
        for name in params.server_seeds or {}
        if name not in experiment.servers
    ]

    def compare_all(pairs: Iterable[tuple[Outcome, Outcome]]) -> list[Pair]:
        compared = []
        for a, b in pairs:
            try:
                compared.append(_compare_pair(a, b, params.compared_reach, plan.checks))
            except WorldError as error:
                problems.append(str(error))
        return compared

    def worlds_of(server: str) -> list[Outcome]:
        return [outcome for outcome in valid if outcome.trial.server.name == server]

    def side(server: str) -> Side:
        is_judged = server != experiment.baseline and same_game(plan, experiment, server)
        across = itertools.product(worlds_of(experiment.baseline), worlds_of(server))
        return Side(
            server=server,
            worlds=len(worlds_of(server)),
            own_pairs=compare_all(itertools.combinations(worlds_of(server), 2)),
            baseline_pairs=compare_all(across) if is_judged else None,
        )

    return Group(
        experiment=experiment.name,
        config=config,
        reach=params.compared_reach,
        floor=plan.checks.parity_floor,
        baseline=side(experiment.baseline),
        others=[side(server) for server in experiment.servers if server != experiment.baseline],
    )


def _compare_pair(a: Outcome, b: Outcome, reach: int, checks: Checks) -> Pair:
    folders = a.attempt.folder / REGIONS, b.attempt.folder / REGIONS
    reader = [checks.world_reader, checks.amulet_version, source_digest(paths.PACKAGE / "worlds")]
    key = digest_of([*map(content_digest, folders), reach, reader], 16)
    pair = Pair(trial_a=a.trial.id, trial_b=b.trial.id, file=f"{key}.json")
    with contextlib.suppress(OSError, ValueError):
        Comparison.model_validate_json((PAIRS / pair.file).read_bytes())
        return pair

    from tickbench.worlds.compare import compare  # numba is slow to load

    found = compare(
        *folders, reach=reach, reader=checks.world_reader, amulet_version=checks.amulet_version
    )
    paths.write_atomically(PAIRS / pair.file, found.model_dump_json())
    return pair


def _rows(plan: Plan, group: Group) -> Iterable[dict[str, object]]:
    for side, measure in itertools.product(group.others, MEASURES):
        if side.baseline_pairs is None:
            continue
        across = shares(side.baseline_pairs, measure)
        noise, own = (shares(each.own_pairs, measure) for each in (group.baseline, side))
        compared = [pair.comparison.chunks_compared for pair in side.baseline_pairs]
        yield {
            "experiment": group.experiment,
            "config": group.config,
            "server": side.server,
            "baseline": group.baseline.server,
            "measure": measure,
            "verdict": group.verdict(side, measure),
            "share_mean": fmean(across) if across else None,
            "share_min": min(across, default=None),
            "share_max": max(across, default=None),
            "noise_mean": fmean(noise) if noise else None,
            "noise_max": max(noise, default=None),
            "limit": group.limit(measure),
            "own_noise_mean": fmean(own) if own else None,
            "pairs": len(across),
            "noise_pairs": len(noise),
            "chunks_compared": min(compared, default=None),
            "reader": plan.checks.world_reader,
            "caveat": plan.servers[side.server].type.caveat or None,
        }
