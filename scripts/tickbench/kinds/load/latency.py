"""What players feel: how long the server took to answer the bots, and whether it did."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from tickbench.base.words import number
from tickbench.trials.assessment import Assessment, Metric
from tickbench.trials.evidence import WINDOW, Evidence
from tickbench.trials.settings import Checks


@dataclass(frozen=True)
class _Action:
    activity: str
    unanswered: str | None
    """How to say that some got no answer, if that voids the trial."""
    wait: str | None = None
    """What its latency is called, if it has one."""


_ACTIONS = {
    "block": _Action("building", "placed blocks were confirmed", "wait for a placed block"),
    "dig": _Action("building", "dug blocks were confirmed"),
    "blow": _Action("fighting", "blows landed"),
    "chat": _Action("chatting", "chat lines arrived", "wait for a chat line"),
    "join": _Action("rejoining", "joins ended in a full view", "wait from joining to a full view"),
    # An overloaded server may send no terrain, and that is then the finding.
    "chunk": _Action("exploring", None, "wait for new chunks"),
}
_RANKS = {"p50": ("median", 50), "p99": ("p99", 99)}
METRICS = {
    f"{what}_ms_{rank}": Metric(
        f"{what}_ms_{rank}", f"{what} {rank}, ms", f"{word} {action.wait}", "ms"
    )
    for what, action in _ACTIONS.items()
    for rank, (word, _) in _RANKS.items()
    if action.wait
}
FIGURES = (*METRICS, "bot_delay_ms", "link_ms")
_DELAY_WORTH_A_WARNING = 0.1


def activity_for(column: str) -> str:
    return _ACTIONS[column.partition("_")[0]].activity


def check_answers(
    activities: Collection[str], evidence: Evidence, checks: Checks, result: Assessment
) -> None:
    start, end = evidence.spans[WINDOW]
    answers = {(each["bot"], each["serial"]): each for each in evidence.bot_events("answered")}
    asked = defaultdict(list)
    for question in evidence.bot_events("asked"):
        answer = answers.get((question["bot"], question["serial"]))
        if start <= question["time"] <= end:
            asked[question["what"]].append((question["time"], answer))
    last_look = max((each["time"] for each in evidence.bot_events("status")), default=end)
    for what, action in _ACTIONS.items():
        own = asked[what]
        heard = [answer for _, answer in own if answer]
        if action.activity not in activities:
            continue
        if action.unanswered and len(heard) < len(own) * (1 - checks.load_shortfall):
            result.note_unworked(f"only {len(heard):,} of {len(own):,} {action.unanswered}")
        elif action.unanswered and not own and what != "dig":
            result.problems.append(f"no bot got to its {action.activity}; raise window_seconds")
        # A paused server answers late, and then catches up.
        if not (action.wait and own) or len(evidence.pauses):
            continue
        # An answer came at some moment while the bot was not looking, so take the middle.
        waits = [a["ms"] - a["own_ms"] / 2 if a else 1000 * (last_look - at) for at, a in own]
        for rank, (_, percentile) in _RANKS.items():
            result.figures[f"{what}_ms_{rank}"] = np.percentile(waits, percentile)
        if len(heard) < len(own):
            result.warnings.append(
                f"{len(own) - len(heard):,} of {len(own):,} times the {action.wait} had not ended "
                "when the bots left, so it may be longer than its figures say"
            )
        doubt = float(np.median([each["own_ms"] for each in heard])) / 2 if heard else 0
        result.figures["bot_delay_ms"] = max(doubt, result.figures.get("bot_delay_ms", 0))
        if doubt > max(1, _DELAY_WORTH_A_WARNING * float(np.median(waits))):
            result.warnings.append(
                f"the bots were busy, and their own delay could not be kept out of the "
                f"{action.wait}: it is unsure by {number(doubt)} ms"
            )
    if pongs := evidence.bot_events("pong"):
        result.figures["link_ms"] = 1000 * pongs[-1]["trip"]
