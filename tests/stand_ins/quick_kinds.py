"""Kinds that start no server, for testing the workflow. A trial's figure is its `size`."""

import dataclasses
import errno
import os
import time
from pathlib import Path

from tickbench.kinds import Assessment, AttemptFailed, Kind, Metric, Section, Settings

HOLDING, HOLD, FAIL, FULL, CLEARING = map(Path, ("holding", "hold", "fail", "full", "clearing"))
"""Files in the project's folder, through which a test steers a trial and hears from it."""


class Params(Settings):
    size: int = 1


def procedure(params, session):
    with session.phase("window"):
        (session.evidence / "size.txt").write_text(f"{params.size}\n")
        if HOLD.exists():
            session.callback(clear_up_slowly)
            HOLDING.touch()
            session.wait(lambda: not HOLD.exists())
    if FAIL.exists():
        raise AttemptFailed("it was told to \x1b]0;title\x07fail")
    if FULL.exists():
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), "size.txt")


def clear_up_slowly():
    CLEARING.touch()
    time.sleep(1)
    CLEARING.unlink()


def assess(params, evidence, checks):
    return Assessment(figures={"size": evidence.parsed("size.txt", float)})


def as_many_as_its_size(study):
    """Only the first trial tells how many more there will be."""
    for config in study.experiment.configs:
        for server in study.experiment.servers:
            yield (first := study.trial(server, config, 1))
            if (outcome := study.outcome_of(first)) and outcome.status == "ok":
                repeats = range(2, int(outcome.assessment.figures["size"]) + 1)
                yield from (study.trial(server, config, repeat) for repeat in repeats)


def sizes_only(study):
    """With no chart, whose library takes seconds to load."""
    sizes = [f"{each.assessment.figures['size']:g}" for each in study.valid]
    return Section(study.experiment.name, blocks=[f"Sizes: {' '.join(sizes)}."])


ROUNDS = Kind(
    params=Params,
    procedure=procedure,
    assess=assess,
    primary=Metric("size", "size", "size"),
    section=sizes_only,
)
SEARCH = dataclasses.replace(ROUNDS, next_trials=as_many_as_its_size)
CHARTED = dataclasses.replace(ROUNDS, section=None)
