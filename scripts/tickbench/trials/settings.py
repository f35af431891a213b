"""The config's keys for how trials are capped and judged."""

from typing import Annotated, Literal

from pydantic import Field

from tickbench.base.settings import Seconds, Settings, Share, matching


class Checks(Settings):
    """How evidence is judged. Changing these repeats no trial."""

    same_within: Share = 0.05
    """A verdict is `same` when its whole interval lies within this share of the baseline."""
    mob_shortfall: Share = 0.02
    """A trial is invalid when a larger share of its mobs is missing."""
    load_shortfall: Share = 0.1
    """A trial is invalid when a load's proof, or the answers to its bots, fall short by more."""
    silence_seconds: Seconds = 5
    """A trial is invalid when a bot hears nothing for this long while 40 ticks pass."""
    drift: Annotated[float, Field(gt=0)] = 0.25
    """Warn when the mean tick differs by this share between the halves of the window."""
    foreign_cores: Annotated[float, Field(gt=0)] = 0.25
    """Other programs may use this many cores. Above it a trial waits to start, or warns."""
    steal_cores: Annotated[float, Field(gt=0)] = 0.1
    """Warn when a virtual machine's host withholds this many cores."""
    bot_cores: Annotated[float, Field(gt=0)] = 0.85
    """Warn when each of the bots' processes, which have one thread, uses this many cores."""
    parity_floor: Share = 0.0001
    """The smallest share of blocks by which terrain must differ to count as beyond the noise."""
    world_reader: Literal["own", "amulet"] = "own"
    """What reads worlds for the comparison. docs/reference/worlds.md explains amulet's licence."""
    amulet_version: Annotated[str, matching(r"\d+(\.\d+)+", "a version")] = "1.9.32"
    """The release of amulet-core to use. Newer ones need a purchased licence."""


class Limits(Settings):
    """Caps by the clock, in seconds. Changing these repeats no finished trial."""

    quiet: Annotated[float, Field(ge=0, le=86_400)] = 60
    """Wait this long for a quiet machine, then start anyway."""
    start: Seconds = 600
    """The time for a server to print its ready line."""
    reply: Seconds = 120
    """The time for a server to answer a batch of commands before it counts as hung."""
    phase: Seconds = 900
    """The time for each phase of set-up within a trial, such as joining or summoning."""
    stop: Seconds = 1800
    """The time for a server to save and exit."""
