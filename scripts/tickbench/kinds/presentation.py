"""How an experiment's results are put into sentences, tables and charts."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from tickbench.kinds.section import Section
from tickbench.kinds.study import Study
from tickbench.trials.assessment import Figures, Metric
from tickbench.trials.evidence import Evidence, Series


@dataclass(frozen=True)
class Timeline:
    """A value through a trial, charted for the first valid repeat of each server and config."""

    heading: str
    read: Callable[[Evidence], Series]
    budget: float | None = None
    """A limit that no value should exceed. With one, the distribution is charted too."""
    pauses: Callable[[Evidence], Series] | None = None
    """Reads the GC pauses, in the same units."""


@dataclass(frozen=True)
class Breakdown:
    """The parts of a total by name, listed for the first valid repeat of each server and config."""

    heading: str
    unit: str
    read: Callable[[Evidence], dict[str, float]]


@dataclass(frozen=True)
class Sheet:
    """A kind's own table in `tables/`. Its columns are public: add to them, but remove none."""

    name: str
    columns: Mapping[str, type]
    rows: Callable[[list[Study]], Iterable[Mapping[str, object]]]
    """Makes the rows from every experiment of the kind."""
    is_always_written: bool = False


@dataclass(frozen=True, kw_only=True)
class Presentation:
    describe: Callable[[Any], str] = lambda params: (
        ", ".join(f"{key} {value}" for key, value in params if value is not None) or "no parameters"
    )
    """Puts a trial's parameters into words."""
    remark: Callable[[Figures], str] | None = None
    """What a finding adds about a server, given the means of its figures."""
    contrast: Callable[[Any, Figures, Figures], str | None] = lambda *_: None
    """What a finding adds, given the parameters, a server's means and the baseline's."""
    note: str = ""
    """What a reader of the table of trials should know."""
    timeline: Timeline | None = None
    timeline_of: Callable[[Metric], Timeline] | None = None
    """Chooses the timeline where that depends on the deciding metric."""
    breakdown: Breakdown | None = None
    section: Callable[[Study], Section] | None = None
    """Makes the experiment's section, in place of the one made from the fields above."""
    appendix: Callable[[Study], Section] | None = None
    """Makes a further section."""
    sheets: tuple[Sheet, ...] = ()
