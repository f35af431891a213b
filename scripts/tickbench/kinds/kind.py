"""What the rest of tickbench knows about an experiment kind."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import BaseModel, Field

from tickbench.base.settings import Settings
from tickbench.planning.models import Checks
from tickbench.servers.server import Server
from tickbench.trials.evidence import Evidence, Series
from tickbench.trials.session import Session

Params = TypeVar("Params", bound=Settings)
Figures = dict[str, float]


@dataclass(frozen=True)
class Metric:
    column: str
    heading: str
    """For a table, with its unit."""
    name: str = ""
    """For a sentence."""
    unit: str = ""
    lower_is_better: bool = True


@dataclass(frozen=True)
class Timeline:
    """A value through a trial, charted for the first valid repeat of each server and config."""

    heading: str
    read: Callable[[Evidence], Series]


@dataclass(frozen=True)
class Breakdown:
    """The parts of a total by name, listed for the first valid repeat of each server and config."""

    heading: str
    unit: str
    read: Callable[[Evidence], dict[str, float]]


class Assessment(BaseModel):
    figures: Figures = Field(default_factory=dict)
    problems: list[str] = Field(default_factory=list)
    """Any of these makes the trial invalid."""
    warnings: list[str] = Field(default_factory=list)
    tick_source: str | None = None
    """Where its tick times come from."""


@dataclass(frozen=True)
class Kind(Generic[Params]):
    params: type[Params]
    method_version: int
    """Raise it when the procedure changes what is measured: every trial then runs again."""
    tools: Callable[[Params], tuple[str, ...]]
    """Those that it needs besides the server's."""
    refusal: Callable[[Params, Server], str | None]
    """Why a server cannot do it."""
    expected_seconds: Callable[[Params, Server], float]
    procedure: Callable[[Params, Session], None]
    """Only gathers evidence."""
    assess: Callable[[Params, Evidence, Checks], Assessment]
    figures: tuple[str, ...]
    """The columns that it adds to trials.csv."""
    primary: Metric
    """The one that verdicts are about."""
    shown: tuple[Metric, ...]
    """The summary's other columns. The CSV files have every figure."""
    describe: Callable[[Params], str]
    remark: Callable[[Figures], str]
    """What a finding adds about a server, given the means of its figures."""
    note: str = ""
    """What a reader of its table should know."""
    timeline: Timeline | None = None
    timeline_of: Callable[[Metric], Timeline] | None = None
    """Takes the place of `timeline` where that depends on the primary metric."""
    breakdown: Breakdown | None = None
    primary_among: Callable[[Sequence[Server]], Metric] | None = None
    """Takes the place of `primary` where some servers cannot give that."""
    judged_params: frozenset[str] = frozenset()
    """Parameters that only `assess` reads, so that changing them repeats no trial."""
    objection: Callable[[Params, list[Figures], list[Figures]], str | None] | None = None
    """Why a server did not do what the baseline did, given each side's valid trials."""
    doubt: Callable[[Params, list[Figures]], str | None] | None = None
    """For a check: why agreeing with the baseline's valid trials would show nothing."""
    ladder: Callable[[Params], tuple[str, list[int]]] | None = None
    """For a kind that searches: the parameter that it sets, and the values to choose from."""
    is_check: bool = False
    """Whether it asks only for that objection. Other experiments name it in `checked_by`."""
