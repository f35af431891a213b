"""A kind of your own: how long after its launch can a player get into the world?

own-kind.yaml, beside this file, uses it.
"""

import polars as pl
from pydantic import Field

from tickbench import kinds

_PHASES = {"start": "starting", "join": "joining"}


class StartupParams(kinds.Settings):
    players: int = Field(1, ge=1, le=50)
    """They all join as soon as the server is ready."""


def procedure(params: StartupParams, session: kinds.Session) -> None:
    """Only gathers evidence: the session records each phase, the logs and the CPU time."""
    session.start_server({"max-players": params.players + 1, "view-distance": 2})
    with session.phase("join"):
        session.join([f"player{n}" for n in range(params.players)], 2, "light")
    session.stop_server()


def assess(
    params: StartupParams, evidence: kinds.Evidence, checks: kinds.Checks
) -> kinds.Assessment:
    """Derives the figures. Changing this repeats no trial."""
    result = kinds.Assessment()
    for phase, name in _PHASES.items():
        start, end = evidence.spans[phase]
        result.figures[f"{name}_seconds"] = end - start
    result.figures["playable_seconds"] = sum(result.figures.values())
    if (joined := len(evidence.bot_events("joined"))) != params.players:
        result.problems.append(f"only {joined} of {params.players} players joined")
    return result


def where_the_wait_goes(study: kinds.Study) -> kinds.Section:
    """A section is data, which SUMMARY.md and report.html each render."""
    seconds = [pl.col(f"{name}_seconds").mean().round(2) for name in _PHASES.values()]
    by_server = study.frame.group_by("host", "server", maintain_order=True)
    rows = by_server.agg(seconds).rows() if study.valid else []
    table = kinds.Table(["host", "server", "starting, s", "joining, s"], rows)
    return kinds.Section(f"{study.experiment.name}: where the wait goes", blocks=[table])


STARTUP = kinds.Kind(
    params=StartupParams,
    procedure=procedure,
    assess=assess,
    primary=kinds.Metric("playable_seconds", "until playable, s", "time until playable", "s"),
    tools=lambda params: kinds.client_tools("light"),
    appendix=where_the_wait_goes,
)
