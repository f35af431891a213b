"""One folder for each question. The names below are all that a kind of your own needs."""

from tickbench.base.errors import AttemptFailed
from tickbench.base.settings import Settings
from tickbench.bots.protocols import client_tools
from tickbench.kinds.checks import check_bots, check_commands, measure_usage
from tickbench.kinds.kind import Breakdown, Kind, Sheet, Timeline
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
    "Metric",
    "Point",
    "Section",
    "Series",
    "Session",
    "Settings",
    "Sheet",
    "Study",
    "Table",
    "Timeline",
    "aside",
    "check_bots",
    "check_commands",
    "client_tools",
    "code",
    "measure_usage",
    "strong",
]
