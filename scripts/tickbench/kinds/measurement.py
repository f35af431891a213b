"""What one trial does, and which figures and checks come of it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from tickbench.base.settings import Settings
from tickbench.servers.server import Server
from tickbench.trials.assessment import Assessment, Figures, Metric
from tickbench.trials.evidence import Evidence
from tickbench.trials.session import Session
from tickbench.trials.settings import Checks

Params = TypeVar("Params", bound=Settings)


@dataclass(frozen=True)
class Checkup(Generic[Params]):
    """How `tickbench doctor` meets a server: one small trial, judged step by step."""

    params: Callable[[Server, Mapping[str, object]], dict[str, object]]
    """The trial's parameters, given those of the config's own experiment on that server."""
    phases: Callable[[Server, Params], dict[str, str]]
    """What getting through each phase shows about the server."""
    steps: Callable[[Params, Evidence, Checks], Iterator[tuple[str, str]]]
    """Each assumption about the server, and what was seen if it did not hold."""


@dataclass(frozen=True, kw_only=True)
class Measurement(Generic[Params]):
    params: type[Params]
    procedure: Callable[[Params, Session], None]
    """Runs one trial. It only gathers evidence."""
    assess: Callable[[Params, Evidence, Checks], Assessment]
    """Derives a trial's figures and problems from its evidence."""
    primary: Metric
    """The figure that verdicts are about."""

    # A trial's identity
    method_version: int = 1
    """The procedure's version.
    Raise it when what is measured changes, and every trial runs again."""
    judged_params: frozenset[str] = frozenset()
    """Parameters that only `assess` reads, so that changing them repeats no trial."""
    implied: Callable[[Params], Mapping[str, object]] = lambda params: {}
    """What each unset parameter stands for, so that writing that out repeats no trial."""
    tools: Callable[[Params], tuple[str, ...]] = lambda params: ()
    """The tools that its bots need."""
    is_profiled: Callable[[Params], bool] = lambda params: False
    """Whether the procedure starts its server with a profiler, and has a phase `window`."""
    takes_census: Callable[[Params], bool] = lambda params: False
    """Whether the procedure counts its server's heap."""

    # Planning
    refusal: Callable[[Params, Server], str | None] = lambda params, server: None
    """Why a server cannot run this trial."""
    metric_refusal: Callable[[Params, Metric], str | None] = lambda params, metric: None
    """Why a metric cannot decide with these parameters."""
    expected_seconds: Callable[[Params, Server], float] = lambda params, server: 30
    keeps_world: Callable[[Params], bool] | None = None
    """Whether a trial that generates its own world leaves it for `world_from`."""
    takes_turns: Callable[[Params], bool] = lambda params: False
    """Whether the servers of a round run together. The procedure then uses `taking_turns`."""
    obstacle_to_turns: Callable[[Params, Server, list[Figures]], str | None] = lambda *_: None
    """Why a server must run alone, given the figures of the experiment's long runs."""
    long_run: Callable[[Params, float], Mapping[str, float]] | None = None
    """The parameters that make a trial a long run, which ages for that many seconds."""
    auto_params: Callable[[Metric, Sequence[Server]], Mapping[str, object]] = lambda *_: {}
    """Defaults for `repeats: auto`, where many short trials tell more than a few long ones."""
    defaults_among: Callable[[Metric, Sequence[Server]], Mapping[str, object]] = lambda *_: {}
    """Defaults that the metric or one server needs, and that all servers must then share."""
    nested: Mapping[str, type[Settings]] = field(default_factory=dict)
    """The models within its parameters, by their heading in the config reference."""
    checkup: Checkup[Params] | None = None

    # Figures and verdicts
    figures: tuple[str, ...] = ()
    """The order of its columns in trials.csv. Any others that `assess` gives come after."""
    shown: tuple[Metric, ...] = ()
    """The figures that have a heading in the summary. Each that has a name can also decide."""
    primary_among: Callable[[Sequence[Server]], Metric] | None = None
    """Chooses the deciding metric where some servers cannot give `primary`."""
    if_saturated: Metric | None = None
    """Decides in place of a saturated default metric, if every valid trial has this figure."""
    objection: Callable[[Params, list[Figures], list[Figures]], str | None] | None = None
    """Why a server did not do what the baseline did, given each side's valid trials."""
    doubt: Callable[[Params, list[Figures]], str | None] | None = None
    """Why agreeing with the baseline's valid trials would show nothing."""
    is_check: bool = False
    """Whether only `objection` decides. Other experiments name such a one in `checked_by`."""

    @property
    def metrics(self) -> dict[str, Metric]:
        """The metrics that can decide a verdict, by column."""
        return {each.column: each for each in (*(m for m in self.shown if m.name), self.primary)}

    def primary_for(self, servers: Sequence[Server]) -> Metric:
        return self.primary_among(servers) if self.primary_among else self.primary
