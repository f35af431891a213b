"""What `tickbench profile` prints about stalls, for people and for programs."""

from collections.abc import Iterator, Sequence

from tickbench.base.words import number, plural
from tickbench.profiling.logs import Log
from tickbench.profiling.stalls import Stall, groups_of, sentences_on, span_in_words

_STALLS_LISTED = 15
_NOTHING = (
    "It shows no freeze: no watchdog's dump, no \"Can't keep up\", and no lack of memory. To catch "
    "shorter ones, record with 'spark profiler start --only-ticks-over 100', or run a "
    "'kind: soak' experiment on a copy of the server."
)


def stalls_json(stalls: Sequence[Stall]) -> list[dict[str, object]]:
    keys = ("at", "ms", "cause", "addon", "work", "frame")
    return [{key: getattr(stall, key) for key in keys} for stall in stalls]


def stall_lines(stalls: Sequence[Stall]) -> Iterator[str]:
    longest = sorted(stalls, key=lambda stall: -stall.ms)[:_STALLS_LISTED]
    if longest:
        some = f"the {len(longest)} longest of " * (len(stalls) > len(longest))
        yield f"Stalls ({some}{len(stalls):,})"
    for stall in (each for each in stalls if any(each is it for it in longest)):
        where = ", ".join(filter(None, [stall.addon, stall.work, stall.frame]))
        yield f"  {stall.at or '?'} {span_in_words(stall.ms):>9}  {stall.cause:9} {where}".rstrip()
    yield from [""] if longest else []


def log_findings(log: Log) -> list[str]:
    findings = []
    if errors := log.out_of_memory:
        first, more = errors[0], len(errors) - 1
        when = f" at {first.at}" * bool(first.at) + f", and {plural(more, 'more time')}" * bool(
            more
        )
        where = f" {first.addon} was allocating, though another may hold the memory." * bool(
            first.addon
        )
        findings.append(
            f"The server ran out of memory{when} ({first.what}).{where} "
            "Add -XX:+HeapDumpOnOutOfMemoryError, and give the dump to 'tickbench heap'."
        )
    findings += sentences_on(groups_of(log.stalls))
    if log.left_out:
        findings.append(f"The {log.left_out:,} shortest stalls are left out.")
    if log.pauses and not findings:
        pauses, longest = plural(log.pauses, "pause"), number(log.longest_pause_ms)
        return [f"The collector is not to blame: of {pauses}, the longest took {longest} ms."]
    return findings or [_NOTHING]


def log_json(log: Log) -> dict[str, object]:
    return {
        "format": 1,
        "stalls": stalls_json(log.stalls),
        "out_of_memory": [vars(each) for each in log.out_of_memory],
        "gc_pauses": log.pauses,
        "findings": log_findings(log),
    }


def log_lines(log: Log) -> Iterator[str]:
    yield from stall_lines(log.stalls)
    yield from ("Findings", *(f"- {sentence}" for sentence in log_findings(log)))
