"""Which trials an experiment runs: rounds of its servers, variants of one, or sizes of a load."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from tickbench.base.settings import Settings
from tickbench.kinds.measurement import Measurement
from tickbench.kinds.study import Study
from tickbench.servers.server import Server, Variant
from tickbench.trials.assessment import Assessment, Metric
from tickbench.trials.evidence import Evidence
from tickbench.trials.settings import Checks
from tickbench.trials.trial import Experiment, Trial

Variants = Iterable[tuple[Variant, dict[str, Any]]]
"""Changes to a server, each with the keys that a config would set for it."""


@dataclass(frozen=True, kw_only=True)
class Search:
    """Runs rounds of all servers: a fixed number, or until each verdict is settled."""

    params: type[Settings] | None = None
    """The measurement's parameters with the search's own added. Changing these repeats no trial."""
    measured_params: frozenset[str] = frozenset()
    """The search's own parameters that do change what a trial measures."""
    next_trials: Callable[[Study], Iterable[Trial]] | None = None
    """Lists every trial asked for so far, as a pure function of one site's outcomes.

    The trials that have no outcome are run, and then it is called again.
    """
    minutes: float = 15
    """How long `repeats: auto` may take, unless the config says."""
    auto_params: Callable[[Mapping[str, object]], Mapping[str, object]] = lambda defaults: defaults
    """Adapts the measurement's defaults for `repeats: auto`."""
    long_run_params: Mapping[str, float] = field(default_factory=dict)
    """Parameters that replace the measurement's in a long run."""
    judge: Callable[[Any, Evidence, Checks, Assessment], None] = lambda *_: None
    """Adds what the search needs to know to a trial's assessment."""
    figures: tuple[str, ...] = ()
    """The columns that `judge` adds."""
    variant_in_words: Callable[[Study, Server], str] = lambda study, server: str(server.variant)
    news: Callable[[Study], Iterable[str]] | None = None
    """What the last round has settled, while the search goes on."""

    refused_keys: ClassVar[tuple[str, ...]] = ()
    """Keys of an experiment that this search cannot follow."""
    repeats: ClassVar[Literal["auto"] | None] = None
    """Replaces the config's `repeats`."""
    usual_repeats: ClassVar[int | None] = None
    """The repeats of an experiment that names none, in place of the config's top-level ones."""
    trials_per_repeat: ClassVar[int] = 1
    """About how many trials one repeat of a config takes, for the limit on a plan's size."""
    has_metric: ClassVar[bool] = True
    """Whether one figure decides, so that `metric` and `checked_by` apply."""
    repeats_whole_rounds: ClassVar[bool] = False
    """Whether a pending trial always takes the rest of its round with it."""

    def derived_servers(self, params: Any, server: Server) -> Variants:
        """The servers that it tries beside the config's."""
        return ()

    def settings_to_try(self, params: Any) -> list[dict[str, int]]:
        """The parameters that it sets in each config that it may ask for."""
        return [{}]

    def config_in_words(self, experiment: Experiment, config: str) -> str:
        return experiment.describe(config)

    def metrics(self, measurement: Measurement[Any]) -> dict[str, Metric]:
        return measurement.metrics

    def primary_for(self, measurement: Measurement[Any], servers: Sequence[Server]) -> Metric:
        return measurement.primary_for(servers)


@dataclass(frozen=True, kw_only=True)
class VariantSearch(Search):
    """Tries changes to one server. `next_trials` asks for two servers in each round."""

    variants: Callable[[Any, Server], Variants]
    """Derives the changes. Their servers follow the config's own in `experiment.servers`."""
    metric_of: Callable[[Server], Metric] | None = None
    """Chooses the deciding metric, in place of the measurement."""
    can_decide: Callable[[Metric], bool] = lambda metric: True

    refused_keys = ("servers", "repeats", "matrix", "noise_floor", "checked_by")
    repeats = "auto"
    repeats_whole_rounds = True

    def derived_servers(self, params: Any, server: Server) -> Variants:
        return self.variants(params, server)

    def metrics(self, measurement: Measurement[Any]) -> dict[str, Metric]:
        return {key: each for key, each in measurement.metrics.items() if self.can_decide(each)}

    def primary_for(self, measurement: Measurement[Any], servers: Sequence[Server]) -> Metric:
        own = servers[0]
        return self.metric_of(own) if self.metric_of else measurement.primary_for([own])


@dataclass(frozen=True, kw_only=True)
class SizeSearch(Search):
    """Tries values of one parameter, on each server by itself."""

    ladder: Callable[[Any], tuple[str, list[int]]]
    """Gives the parameter that it sets, and the values to choose from, smallest first."""

    trials_per_repeat = 10
    has_metric = False

    def settings_to_try(self, params: Any) -> list[dict[str, int]]:
        key, sizes = self.ladder(params)
        return [{key: size} for size in sizes]

    def config_in_words(self, experiment: Experiment, config: str) -> str:
        return config


@dataclass(frozen=True, kw_only=True)
class SingleRuns(Search):
    """Runs each server once, or `repeats` times, and gives no verdict."""

    usual_repeats = 1
    has_metric = False
