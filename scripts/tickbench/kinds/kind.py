"""What the rest of tickbench knows about an experiment kind."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from tickbench.base.settings import Settings
from tickbench.kinds.section import Section
from tickbench.kinds.study import Study
from tickbench.servers.server import Server, Variant
from tickbench.trials.assessment import Assessment, Figures, Metric
from tickbench.trials.evidence import Evidence, Series
from tickbench.trials.session import Session
from tickbench.trials.settings import Checks
from tickbench.trials.trial import Trial

Params = TypeVar("Params", bound=Settings)


@dataclass(frozen=True)
class Timeline:
    """A value through a trial, charted for the first valid repeat of each server and config."""

    heading: str
    read: Callable[[Evidence], Series]
    budget: float | None = None
    """What no value should exceed. With it, their distribution is charted too."""
    pauses: Callable[[Evidence], Series] | None = None
    """GC pauses, in the same units."""


@dataclass(frozen=True)
class Breakdown:
    """The parts of a total by name, listed for the first valid repeat of each server and config."""

    heading: str
    unit: str
    read: Callable[[Evidence], dict[str, float]]


@dataclass(frozen=True)
class Sheet:
    """A table of its own in `tables/`. Its columns are public: add to them, but remove none."""

    name: str
    columns: Mapping[str, type]
    rows: Callable[[list[Study]], Iterable[Mapping[str, object]]]
    """Given every experiment of the kind."""
    is_always_written: bool = False


@dataclass(frozen=True)
class Checkup(Generic[Params]):
    """How `tickbench doctor` meets a server: one small trial, judged step by step."""

    params: Callable[[Server, Mapping[str, object]], dict[str, object]]
    """Given those of an experiment that the config has for the server, if there is one."""
    phases: Callable[[Server], dict[str, str]]
    """What getting through each of them shows."""
    steps: Callable[[Params, Evidence, Checks], Iterator[tuple[str, str]]]
    """Each assumption, and what was seen if it did not hold."""


@dataclass(frozen=True, kw_only=True)
class Kind(Generic[Params]):
    params: type[Params]
    procedure: Callable[[Params, Session], None]
    """Only gathers evidence."""
    assess: Callable[[Params, Evidence, Checks], Assessment]
    primary: Metric
    """The figure that verdicts are about."""

    # Planning
    method_version: int = 1
    """Raise it when the procedure changes what is measured: every trial then runs again."""
    tools: Callable[[Params], tuple[str, ...]] = lambda params: ()
    """Those of its bots, if it has any."""
    refusal: Callable[[Params, Server], str | None] = lambda params, server: None
    """Why a server cannot do it."""
    metric_refusal: Callable[[Params, Metric], str | None] = lambda params, metric: None
    """Why that figure cannot decide."""
    expected_seconds: Callable[[Params, Server], float] = lambda params, server: 30
    judged_params: frozenset[str] = frozenset()
    """Parameters that only `assess` reads, so that changing them repeats no trial."""
    implied: Callable[[Params], Mapping[str, object]] = lambda params: {}
    """What each unset parameter stands for, so that writing that out repeats no trial."""
    is_profiled: Callable[[Params], bool] = lambda params: False
    """Whether the procedure starts its server with a profiler, and has a phase `window`."""
    keeps_world: Callable[[Params], bool] | None = None
    """For a kind that makes its own world: whether it leaves that for `world_from`."""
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
    variants: Callable[[Params, Server], Iterable[tuple[Variant, dict[str, Any]]]] | None = None
    """For a kind that tries changes to one server: each, with the keys that it sets as a config
    would. They follow that server in `experiment.servers`. `next_trials` asks for two a round."""
    nested: Mapping[str, type[Settings]] = field(default_factory=dict)
    """The models within its parameters, by their heading in the config reference."""

    # Which trials next?
    next_trials: Callable[[Study], Iterable[Trial]] | None = None
    """In place of fixed rounds: all the trials that it has asked for, given one site's outcomes.

    Those with no outcome are run, and then it is asked again. It must be a pure function.
    """
    minutes: float = 15
    """What `repeats: auto` may take, unless the config says."""
    ladder: Callable[[Params], tuple[str, list[int]]] | None = None
    """For a kind that searches: the parameter that it sets, and the values to choose from."""

    # Verdicts
    primary_among: Callable[[Sequence[Server]], Metric] | None = None
    """Takes the place of `primary` where some servers cannot give that."""
    objection: Callable[[Params, list[Figures], list[Figures]], str | None] | None = None
    """Why a server did not do what the baseline did, given each side's valid trials."""
    doubt: Callable[[Params, list[Figures]], str | None] | None = None
    """Why agreeing with the baseline's valid trials would show nothing."""
    is_check: bool = False
    """Whether it asks only for that objection. Other experiments name it in `checked_by`."""

    # The summary and the tables
    figures: tuple[str, ...] = ()
    """The order of its columns in trials.csv. Any others that `assess` gives come after."""
    shown: tuple[Metric, ...] = ()
    """The summary's other columns. The CSV files have every figure."""
    describe: Callable[[Params], str] = lambda params: (
        ", ".join(f"{key} {value}" for key, value in params if value is not None) or "no parameters"
    )
    remark: Callable[[Figures], str] | None = None
    """What a finding adds about a server, given the means of its figures."""
    contrast: Callable[[Params, Figures, Figures], str | None] = lambda *_: None
    """What a finding adds, given the means of a server's figures and of the baseline's."""
    note: str = ""
    """What a reader of its table should know."""
    timeline: Timeline | None = None
    timeline_of: Callable[[Metric], Timeline] | None = None
    """Takes the place of `timeline` where that depends on the primary metric."""
    breakdown: Breakdown | None = None
    section: Callable[[Study], Section] | None = None
    """Takes the place of the usual section, which is made from all the above."""
    appendix: Callable[[Study], Section] | None = None
    """A further section."""
    sheets: tuple[Sheet, ...] = ()
    checkup: Checkup[Params] | None = None

    @property
    def metrics(self) -> dict[str, Metric]:
        """Those that can decide, by column."""
        return {each.column: each for each in (*(m for m in self.shown if m.name), self.primary)}

    def primary_for(self, servers: Sequence[Server]) -> Metric:
        return self.primary_among(servers) if self.primary_among else self.primary
