"""From one experiment's settings to its configs, each with a label and digests."""

import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from tickbench.base.digests import digest_of
from tickbench.base.document import Document, Place
from tickbench.base.errors import suggest
from tickbench.base.settings import Settings
from tickbench.kinds.kind import Kind
from tickbench.kinds.registry import kind_of
from tickbench.planning.identity import digest_for
from tickbench.planning.models import AUTO, ExperimentSettings
from tickbench.planning.named_kinds import named_kind, outline_of
from tickbench.servers.server import Server
from tickbench.statistics.ratio import MIN_TRIALS
from tickbench.trials.assessment import Metric
from tickbench.trials.trial import Experiment, Trial

_MAX_LABEL_LENGTH = 40
_LONG_RUN_SECONDS = 300  # the game saves its world this often


def expand(
    document: Document,
    place: Place,
    entry: ExperimentSettings,
    repeats: int | Literal["auto"],
    available: dict[str, Server],
    earlier: list[Experiment],
) -> Experiment:
    kind = named_kind(document, place, entry.kind)
    servers = {name: available[name] for name in entry.measured if name in available}
    baseline = entry.baseline_name
    if baseline not in servers:
        raise document.error((*place, "baseline"), f"'{baseline}' cannot run on this machine")
    for key in entry.params.keys() & entry.matrix.keys():
        raise document.error((*place, "matrix", key), "is also set under 'params:'")
    _check_published(document, place, entry, kind)
    if entry.world_from and kind.measurement.keeps_world:
        raise document.error((*place, "world_from"), f"{entry.kind} makes its own world")
    world = _world_trial(document, place, entry, available, earlier)

    if repeats == AUTO and kind.search.usual_repeats:
        message = f"{entry.kind} has no verdict to settle. Its length belongs under 'params:'"
        raise document.error((*place, "minutes" if entry.minutes else "repeats"), message)
    if entry.minutes and repeats != AUTO:
        raise document.error((*place, "minutes"), "has no effect unless 'repeats' is 'auto'")
    measured = list(servers.values())
    metric = _chosen_metric(document, place, entry, kind, measured)
    is_auto = repeats == AUTO and not kind.measurement.is_check  # a check has no interval to narrow
    deciding = metric or kind.primary_for(measured)
    defaults = dict(kind.measurement.defaults_among(deciding, measured))
    if is_auto:
        defaults |= kind.auto_params(deciding, measured)
    has_schedule = "repeat_ticks" in entry.params.keys() | entry.matrix.keys()
    is_steady = all(server.is_steady for server in measured) and not has_schedule
    long_run_seconds = _long_run_seconds(document, place, entry, kind, repeats, is_steady)
    unset = {key: value for key, value in defaults.items() if key not in entry.matrix}
    entry = entry.model_copy(update={"params": unset | entry.params})

    configs: dict[str, dict[str, Any]] = {}
    ladders: dict[str, list[str]] = {}
    long_run: dict[str, Any] = {}
    for point, variants in _configs(document, place, entry, kind):
        if point in configs or point in ladders:
            raise document.error((*place, "matrix"), f"gives the config '{point}' twice")
        if point not in variants:
            ladders[point] = list(variants)
        for label, params in variants.items():
            if metric and (refusal := kind.measurement.metric_refusal(params, metric)):
                raise document.error((*place, "metric"), refusal)
            for name, server in servers.items():
                if refusal := kind.measurement.refusal(params, server):
                    index = entry.servers.index(baseline if name == entry.twin else name)
                    message = f"'{name}' cannot do this experiment: {refusal}"
                    raise document.error((*place, "servers", index), message)
            configs[label] = params.model_dump(mode="json", exclude_none=True, by_alias=True)
            if long_run_seconds:
                own = kind.long_run_params(params, long_run_seconds)  # the least suits all configs
                long_run = {key: min(it, long_run.get(key, it)) for key, it in own.items()}
    experiment = Experiment(
        name=entry.name,
        kind=entry.kind,
        own_kind=outline_of(document, place, entry.kind),
        servers=list(servers),
        baseline=baseline,
        repeats=MIN_TRIALS if repeats == AUTO else repeats,
        minutes=(entry.minutes or kind.search.minutes) if is_auto else None,
        metric=metric,
        axes=list(entry.matrix),
        configs=configs,
        is_steady=is_steady,
        long_run_seconds=long_run_seconds,
        long_run=long_run,
        digests={},
        is_open=is_auto or bool(kind.search.next_trials),
        has_verdicts=kind.search.has_metric,
        ladders=ladders,
        world_trial=world.id if world else None,
        checked_by=entry.checked_by,
        twin=entry.twin,
        published=entry.published,
    )
    experiment.digests = {
        label: {name: digest_for(experiment, server, label) for name, server in servers.items()}
        for label in experiment.labels
    }
    return experiment


def _long_run_seconds(
    document: Document,
    place: Place,
    entry: ExperimentSettings,
    kind: Kind,
    repeats: int | Literal["auto"],
    is_steady: bool,
) -> float:
    """How long a long run ages. It is 0 for fixed repeats that are few, or choose their window."""
    if not kind.measurement.long_run:
        if entry.long_run_seconds:
            raise document.error((*place, "long_run_seconds"), f"{entry.kind} has no long runs")
        return 0
    if entry.long_run_seconds is not None:
        return entry.long_run_seconds
    given = entry.params.keys() | entry.matrix.keys()
    if repeats != AUTO and (repeats < MIN_TRIALS or "window_seconds" in given):
        return 0
    return 0 if is_steady else _LONG_RUN_SECONDS


def _chosen_metric(
    document: Document,
    place: Place,
    entry: ExperimentSettings,
    kind: Kind,
    servers: list[Server],
) -> Metric | None:
    if entry.metric is None:
        return None
    place = (*place, "metric")
    if not kind.gives_ratios:
        raise document.error(place, f"no figure decides a {entry.kind} experiment")
    by_word = {column.lower(): metric for column, metric in kind.metrics.items()}
    if not (metric := by_word.get(entry.metric)):
        raise document.error(
            place, f"'{entry.metric}' cannot decide. {suggest(entry.metric, by_word)}"
        )
    for server in (each for each in servers if metric.needs_trace and not each.is_traced):
        raise document.error(
            place, f"needs a trace of the ticks, which '{server.name}' cannot give"
        )
    return metric


def _configs(
    document: Document, place: Place, entry: ExperimentSettings, kind: Kind
) -> Iterator[tuple[str, dict[str, Settings]]]:
    """Each point of the matrix by label, with its one config, or all those that a search has."""
    for point in itertools.product(*map(enumerate, entry.matrix.values())):
        chosen = dict(zip(entry.matrix, point, strict=True))
        values = entry.params | {key: value for key, (_, value) in chosen.items()}
        places: dict[str | int, Place] = {
            key: (*place, "matrix", key, index) for key, (index, _) in chosen.items()
        }
        params = document.validate(kind.params, values, (*place, "params"), places)
        configs = {}
        for searched in kind.search.settings_to_try(params):
            for key in searched.keys() & values.keys():
                where = places.get(key, (*place, "params", key))
                message = "is what the search sets. Give 'start' or 'most' instead"
                raise document.error(where, message)
            config = document.validate(kind.params, values | searched, (*place, "params"), places)
            configs[_label(config, [*entry.matrix, *searched])] = config
        yield _label(params, entry.matrix), configs


def _world_trial(
    document: Document,
    place: Place,
    entry: ExperimentSettings,
    available: dict[str, Server],
    earlier: list[Experiment],
) -> Trial | None:
    if entry.world_from is None:
        return None
    source = sharing_trial(document, place, entry.world_from, available, earlier)
    place, maker = (*place, "world_from"), source.server
    for server in (available[name] for name in entry.servers if name in available):
        if server.settings.world:
            raise document.error(place, f"'{server.name}' has a world of its own")
        if server.type.game != maker.type.game:
            raise document.error(place, f"'{server.name}' is not the same game as '{maker.name}'")
    return source


def sharing_trial(
    document: Document,
    place: Place,
    name: str,
    available: dict[str, Server],
    earlier: list[Experiment],
) -> Trial:
    """The trial that makes the world which the entry at `place` names in `world_from`."""
    sharing = {each.name: each for each in earlier if _leaves_one_world(each)}
    if not (source := sharing.get(name)):
        message = "should name an earlier experiment with one config and 'share: true'."
        raise document.error((*place, "world_from"), f"{message} {suggest(name, sharing)}")
    return Trial(source, available[source.baseline], next(iter(source.configs)), 1)


def _leaves_one_world(experiment: Experiment) -> bool:
    kind = kind_of(experiment)
    if not kind.measurement.keeps_world or len(configs := [*experiment.configs.values()]) != 1:
        return False
    return kind.measurement.keeps_world(kind.params.model_validate(configs[0]))


def _check_published(
    document: Document, place: Place, entry: ExperimentSettings, kind: Kind
) -> None:
    for index, runs in enumerate(entry.published.runs if entry.published else []):
        for key, given, known in (
            ("server", [runs.server], entry.measured),
            ("where", runs.where, entry.matrix),
            ("figures", runs.figures, [*kind.figures, kind.measurement.primary.column]),
        ):
            for word in (word for word in given if word not in known):
                message = f"this experiment has no '{word}'. {suggest(word, known)}"
                raise document.error((*place, "published", "runs", index, key), message)


def _label(params: Settings, axes: Iterable[str]) -> str:
    """A config's label: readable where it can be, and always short and safe as a folder name."""
    values = params.model_dump(mode="json")
    parts = []
    for axis in sorted(axes):
        value = values[axis]
        text = f"{value:.12g}" if isinstance(value, float) else str(value)
        text = text.lower() if isinstance(value, bool) else text
        parts.append(f"{axis}-{text if re.fullmatch(r'[a-z0-9_.-]+', text) else digest_of(text)}")
    label = "_".join(parts) or "default"
    if len(label) > _MAX_LABEL_LENGTH:
        return f"{label[: _MAX_LABEL_LENGTH - 9]}-{digest_of(label)}"
    return label
