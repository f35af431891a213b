"""The experiment kinds. A new kind is one module, and a line here."""

from typing import Any

from tickbench.experiments.chunkgen import CHUNKGEN
from tickbench.experiments.kind import Kind
from tickbench.experiments.load import LOAD
from tickbench.plan import Trial
from tickbench.tools import TOOLS, Tool

KINDS: dict[str, Kind[Any]] = {"load": LOAD, "chunkgen": CHUNKGEN}


def tools_for(trial: Trial) -> list[Tool]:
    return trial.server.tools() + [TOOLS[name] for name in KINDS[trial.experiment.kind].tools]
