"""The `soak` kind: why does the server freeze, and does it age or leak?"""

from tickbench.bots.protocols import client_tools
from tickbench.kinds import load
from tickbench.kinds.kind import Kind
from tickbench.kinds.load.assess import FIGURES, assess
from tickbench.kinds.load.procedure import run_load
from tickbench.kinds.load.refusals import refusal
from tickbench.kinds.measurement import Measurement
from tickbench.kinds.presentation import Presentation
from tickbench.kinds.search import SingleRuns
from tickbench.kinds.soak.params import SoakParams
from tickbench.kinds.soak.section import soak_section
from tickbench.servers.server import Server
from tickbench.trials.memory.dumps import Dumps
from tickbench.trials.session import Session


def _run(params: SoakParams, session: Session) -> None:
    session.keep_stops()
    dumps = Dumps(session, params.list_holders)
    run_load(params, session, dumps)
    dumps.count(params.keep_dump)


def _refusal(params: SoakParams, server: Server) -> str | None:
    if server.type.platform != "jvm" or not server.is_traced:
        return "its ticks cannot be taken apart, which needs a JVM whose ticks are traced"
    return refusal(params, server)


MEASUREMENT = Measurement(
    params=SoakParams,
    procedure=_run,
    assess=assess,
    primary=load.MEASUREMENT.primary,
    figures=FIGURES,
    judged_params=load.MEASUREMENT.judged_params,
    implied=SoakParams.implied,
    tools=lambda params: client_tools(params.client),
    is_profiled=lambda params: True,
    takes_census=lambda params: params.list_holders,
    refusal=_refusal,
    expected_seconds=load.MEASUREMENT.expected_seconds,
    defaults_among=load.MEASUREMENT.defaults_among,
)
PRESENTATION = Presentation(
    describe=load.PRESENTATION.describe, timeline=load.PRESENTATION.timeline, section=soak_section
)
KIND = Kind(MEASUREMENT, PRESENTATION, SingleRuns())
