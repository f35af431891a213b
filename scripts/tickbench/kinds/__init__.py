"""One folder for each question. The names below are all that a kind of your own needs."""

from tickbench.base.errors import AttemptFailed
from tickbench.base.settings import Settings
from tickbench.bots.protocols import client_tools
from tickbench.kinds.checks import check_bots, check_commands, measure_usage
from tickbench.kinds.kind import Kind
from tickbench.kinds.measurement import Measurement
from tickbench.kinds.presentation import Breakdown, Presentation, Sheet, Timeline
from tickbench.kinds.search import Search, SizeSearch, VariantSearch
from tickbench.kinds.section import Chart, Point, Section, Table, aside, code, strong
from tickbench.kinds.study import Study
from tickbench.trials.assessment import Assessment, Figures, Metric
from tickbench.trials.evidence import Evidence, Series
from tickbench.trials.session import Session
from tickbench.trials.settings import Checks

__all__ = [
    "Assessment",
    "AttemptFailed",
    "Breakdown",
    "Chart",
    "Checks",
    "Evidence",
    "Figures",
    "Kind",
    "Measurement",
    "Metric",
    "Point",
    "Presentation",
    "Search",
    "Section",
    "Series",
    "Session",
    "Settings",
    "Sheet",
    "SizeSearch",
    "Study",
    "Table",
    "Timeline",
    "VariantSearch",
    "aside",
    "check_bots",
    "check_commands",
    "client_tools",
    "code",
    "measure_usage",
    "strong",
]
