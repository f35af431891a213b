"""Comparing the worlds of valid trials, and parity.csv."""

import contextlib
import functools
import itertools
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

from tickbench.base import paths
from tickbench.base.digests import digest_of, sha256_of, source_digest
from tickbench.base.errors import suggest
from tickbench.kinds.chunkgen.findings import Findings, Group, Pair, Side, shares
from tickbench.kinds.chunkgen.params import ChunkgenParams
from tickbench.kinds.chunkgen.records import REGIONS
from tickbench.kinds.presentation import Sheet
from tickbench.kinds.study import Study
from tickbench.trials.outcome import Outcome
from tickbench.trials.store import Store
from tickbench.worlds import amulet
from tickbench.worlds.comparison import MEASURES, Comparison, Reader
from tickbench.worlds.layout import WorldError

_INDEX, _PAIRS = Path("parity/parity.json"), Path("parity/pairs")
# Change it when amulet's counts would. They cannot be made again where amulet is not installed.
_AMULET_METHOD = "150251ed"


def compare_worlds(study: Study) -> tuple[list[Group], list[str]]:
    """Compares the worlds of each config and host, and says why some could not be compared."""
    problems: list[str] = []
    groups = [
        _compare_config(on_host, config, host, problems)
        for config in study.experiment.configs
        for host, on_host in study.by_host().items()
    ]
    return groups, list(dict.fromkeys(problems))


def _compare_config(study: Study, config: str, host: str, problems: list[str]) -> Group:
    experiment = study.experiment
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
                compared.append(_compare_pair(study, a, b, params.compared_reach))
            except WorldError as error:
                # The summary is passed on, and the folder's place may name its user.
                problems.append(str(error).replace(str(experiment.store.root), "results"))
        return compared

    def worlds_of(server: str) -> list[Outcome]:
        return [o for o in study.valid if (o.trial.server.name, o.trial.config) == (server, config)]

    def side(server: str) -> Side:
        is_judged = server != experiment.baseline and study.is_same_game(server)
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
        host=host,
        reach=params.compared_reach,
        floor=study.checks.parity_floor,
        baseline=side(experiment.baseline),
        others=[side(server) for server in experiment.servers if server != experiment.baseline],
    )


def _compare_pair(study: Study, a: Outcome, b: Outcome, reach: int) -> Pair:
    folders = a.attempt.folder / REGIONS, b.attempt.folder / REGIONS
    reader, version = study.checks.world_reader, study.checks.amulet_version
    method = _AMULET_METHOD if reader == "amulet" else source_digest(paths.PACKAGE / "worlds")
    key = digest_of([*map(_content_of, folders), reach, [reader, version, method]], 16)
    store = study.experiment.store
    file = (store.root / _PAIRS / f"{key}.json").absolute()
    found = _compared(store, file, folders, reach, reader, version)
    return Pair(trial_a=a.trial.id, trial_b=b.trial.id, file=file.name, comparison=found)


def _content_of(regions: Path) -> str:
    return digest_of({file.name: sha256_of(file) for file in regions.glob("*.mc[ac]")}, 16)


@functools.cache
def _compared(
    store: Store, file: Path, folders: tuple[Path, Path], reach: int, reader: Reader, version: str
) -> Comparison:
    with contextlib.suppress(OSError, ValueError):
        return Comparison.model_validate_json(file.read_bytes())

    from tickbench.worlds.compare import compare  # numba is slow to load

    if reader == "amulet" and not store.may_install and not amulet.is_installed(version):
        return compare(*folders, reach=reach)
    found = compare(*folders, reach=reach, reader=reader, amulet_version=version)
    store.remember(file, found.model_dump_json())
    return found


def _all_rows(studies: list[Study]) -> Iterable[dict[str, object]]:
    findings = Findings()
    for study in studies:
        groups, findings.problems[study.experiment.name] = compare_worlds(study)
        findings.groups += groups
        yield from (row for group in groups for row in _rows(study, group))
    store = studies[0].experiment.store
    store.remember(store.root / _INDEX, findings.model_dump_json(indent=1))


def _rows(study: Study, group: Group) -> Iterable[dict[str, object]]:
    for side, measure in itertools.product(group.others, MEASURES):
        if side.baseline_pairs is None:
            continue
        across = shares(side.baseline_pairs, measure)
        noise, own = (shares(each.own_pairs, measure) for each in (group.baseline, side))
        pairs = side.baseline_pairs
        compared = [pair.comparison.chunks_compared for pair in pairs]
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
            "reader": next((p.comparison.reader for p in pairs), study.checks.world_reader),
            "caveat": study.servers[side.server].type.caveat or None,
            "host": group.host or None,
        }


PARITY_SHEET = Sheet(
    "parity",
    {
        **dict.fromkeys(("experiment", "config", "server", "baseline", "measure", "verdict"), str),
        **dict.fromkeys(("share_mean", "share_min", "share_max"), float),
        **dict.fromkeys(("noise_mean", "noise_max", "limit", "own_noise_mean"), float),
        **dict.fromkeys(("pairs", "noise_pairs", "chunks_compared"), int),
        **dict.fromkeys(("reader", "caveat", "host"), str),
    },
    _all_rows,
)
