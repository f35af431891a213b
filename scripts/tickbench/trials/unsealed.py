"""Whether evidence of format 1 is whole. It has no seal, so each file must reach the last span."""

from collections.abc import Iterable, Iterator

import numpy as np

from tickbench.servers.platforms import TRACE
from tickbench.servers.recordings import profile_file
from tickbench.trials.evidence import BATCHES, BOT_LOG, CONSOLE_LOG, SAMPLES, Evidence

_SECONDS_FOR_BOTS_TO_QUIT = 10
_ROUNDING = 0.002
# By event: how long a server that keeps up may go without one, in seconds.
_USUAL_GAPS = {"tick": 0.15, "heap_used": 1}


def gaps(evidence: Evidence) -> Iterator[str]:
    """The signs that a file was cut. Raises EvidenceError for one that is missing or unreadable."""
    server, spans = evidence.server, evidence.spans
    expected = {
        SAMPLES: True,
        BOT_LOG: "join" in spans,
        BATCHES: server.has_console,
        TRACE: bool(profile_file(server.type)),
    }
    stop = spans.get("stop")
    worked_until = max(end for _, end in spans.values() if not stop or end <= stop[0])
    # Bots that do not quit in time are killed, and write no last status.
    bots_have_quit = not stop or stop[0] - worked_until < _SECONDS_FOR_BOTS_TO_QUIT
    expected[BOT_LOG] &= bots_have_quit
    for name in filter(expected.__getitem__, expected):
        if not evidence.text(name).endswith("\n"):
            yield f"{name} is cut short: it ends within a line"
            return

    reaches = [(SAMPLES, max(evidence.sampled("time").times, default=0), max(spans.values())[1])]
    if expected[BOT_LOG]:
        last = max((event["time"] for event in evidence.bot_events("status")), default=0)
        reaches.append((BOT_LOG, last, worked_until))
    if expected[TRACE]:
        reaches += [(TRACE, last, worked_until) for last in _ends_of_trace(evidence)]
    for name, last, due in reaches:
        if last < due - _ROUNDING:
            yield f"{name} is cut short: it ends before the attempt's last phase does"
            return
    yield from _unmatched_batches(evidence)


def _ends_of_trace(evidence: Evidence) -> Iterator[float]:
    """How far each kind of row may be taken to reach."""
    traced = {event: evidence.traced(event) for event in _USUAL_GAPS}
    for event, series in traced.items():
        if len(series.times):
            ends = series.times + (series.values / 1000 if event == "tick" else 0)
            # A server that often stalls may have stalled at the end too.
            often = np.quantile(np.diff(series.times), 0.9) if len(ends) > 1 else 0
            yield float(ends.max() + max(_USUAL_GAPS[event], often))
    if evidence.server.is_traced and not any(len(each.times) for each in traced.values()):
        yield 0


def _unmatched_batches(evidence: Evidence) -> Iterator[str]:
    """Faults where a log and the stored batches differ in their count of markers' replies."""

    def markers(messages: Iterable[str]) -> int:
        return sum(bool(evidence.dialect.marker_reply.match(message)) for message in messages)

    if not evidence.server.has_console:
        return
    heard = {CONSOLE_LOG: evidence.console_messages}
    if evidence.server.type.commands_from == "player" and "join" in evidence.spans:
        chat = (event["text"] for event in evidence.bot_events("chat"))
        heard[BOT_LOG] = [line for text in chat for line in text.split("\n")]
    for log, messages in heard.items():
        sent = (b for b in evidence.batches if (b.sender == "console") == (log == CONSOLE_LOG))
        stored, logged = sum(markers(batch.replies) for batch in sent), markers(messages)
        if stored != logged:
            short, other = (BATCHES, log) if stored < logged else (log, BATCHES)
            yield f"{short} is cut short: it has fewer replies than {other}"
