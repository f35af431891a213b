"""What `tickbench profile` prints, for people and for programs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tickbench.base.words import number
from tickbench.profiling.breakdown import Breakdown, percent, points, work_of
from tickbench.profiling.findings import findings_of
from tickbench.profiling.recording import Recording
from tickbench.profiling.rules import UNCLASSIFIED
from tickbench.profiling.spark import Facts
from tickbench.profiling.stalls import Stall, groups_of, sentences_on
from tickbench.report.stall_text import stall_lines, stalls_json

_ROWS_PRINTED, _METHODS_IN_JSON, _ENTITY_ROWS = 10, 50, 5


@dataclass(frozen=True)
class Profile:
    recording: Recording
    found: Breakdown
    facts: Facts | None
    """What the file says about its server. Only spark's files have this."""
    notes: list[str]
    stalls: Sequence[Stall] = ()

    @property
    def findings(self) -> list[str]:
        return [*findings_of(self.found, self.facts), *sentences_on(groups_of(self.stalls))]


def profile_json(profile: Profile, baseline: Profile | None) -> dict[str, object]:
    if not baseline:
        return _figures(profile)
    shifts = {"shift": _shift(baseline.found, profile.found)}
    shifts["addons_shift"] = _addons_shift(baseline.found, profile.found)
    return _figures(profile) | {"baseline": _figures(baseline)} | shifts


def profile_lines(profile: Profile, baseline: Profile | None) -> Iterator[str]:
    found, before = profile.found, baseline and baseline.found
    unit = found.unit

    def line(count: int, name: object, shift: float | None = None) -> str:
        amount = f"{count:,}" if unit.name == "samples" else unit.show(count)
        change = "" if shift is None else f" ({points(shift)} points)"
        width = 9 if unit.name == "samples" else 13
        return f"{percent(found.share(count)):>8} {amount:>{width}}  {name}{change}"

    yield from _about_the_server(profile.facts) if profile.facts else []
    if unit.name == "samples":
        yield (
            f"{found.samples:,} samples on the tick threads, {found.busy:,} of them busy; "
            f"{percent(found.truncated_share)} truncated, "
            f"{percent(found.unclassified_share)} unclassified."
        )
    elif unit.name == "bytes":
        yield f"{unit.show(found.samples)} allocated."
    else:
        idle = unit.show(found.samples - found.busy)
        yield f"{unit.show(found.samples)} on the tick threads. Shares leave out the {idle} idle."
    if not found.is_obfuscated:
        yield from ("", "Kinds of work")
        shift = _shift(before, found) if before else {}
        for work in work_of([found, before] if before else [found]):
            name = f"  of which {work.part}" if work.part else work.kind
            yield line(found.samples_of(work), name, shift.get(str(work)))
    if shares := _addon_shares(found) | (_addon_shares(before) if before else Counter()):
        yield from ("", "Plugins and mods, each with what it calls")
        shift = _addons_shift(before, found) if before else {}
        for name, _ in shares.most_common(_ROWS_PRINTED):
            yield line(found.addons[name], name, shift.get(name))
        yield line(found.busy - found.addons.total(), "none of them")
    yield from ("", "Hottest methods, without their callees")
    yield from (line(n, name) for name, n in found.methods.most_common(_ROWS_PRINTED))
    if found.named_frames:
        yield from ("", "Named frames, with their callees")
        yield from (line(n, name) for name, n in found.named_frames.most_common())
    yield ""
    yield from stall_lines(profile.stalls)
    yield from _closing(profile, baseline)


def _closing(profile: Profile, baseline: Profile | None) -> Iterator[str]:
    found, pauses = profile.found, profile.found.gc_pauses_ms
    lengths = f", {sum(pauses):,.1f} ms in all, the longest {max(pauses):,.1f} ms" if pauses else ""
    yield from [] if profile.facts else [f"GC pauses: {len(pauses):,}{lengths}."]
    if not found.is_obfuscated and found.unit.name != "bytes":
        yield (
            f"Amdahl bound: {found.amdahl_bound:.2f}x with a core per kind of work, "
            f"{found.amdahl_bound_mobs:.2f}x with one for the mobs and one for the rest."
        )
    yield from profile.notes
    yield from ("", "Findings")
    yield from (f"- {sentence}" for sentence in profile.findings)
    if baseline and (now := _ms_per_tick(profile)) and (then := _ms_per_tick(baseline)):
        yield f"- A tick took {number(now)} ms, against {number(then)} ms in the baseline."
    if baseline:
        yield "- Two profiles are one run each, so a small shift may be chance."


def _about_the_server(facts: Facts) -> Iterator[str]:
    def listed(counts: dict[str, int]) -> str:
        return ", ".join(f"{n:,} {name}" for name, n in list(counts.items())[:_ENTITY_ROWS])

    times = ", ".join(f"{name} {number(value)}" for name, value in facts.mspt.items())
    rows = {
        "Server": ", ".join(filter(None, [facts.platform, facts.minecraft])),
        "Java": facts.java,
        "Flags": facts.flags,
        "TPS": facts.tps and number(facts.tps),
        "MSPT": times,
        "Players": "" if facts.players is None else str(facts.players),
        "Entities": facts.entities
        and f"{sum(facts.entities.values()):,}: {listed(facts.entities)}",
    }
    yield from (f"{name:9} {value}" for name, value in rows.items() if value)
    for chunk in facts.busiest_chunks[:_ENTITY_ROWS]:
        place = f"{chunk.x} {chunk.z} in {chunk.world}"
        yield f"{'':9} {chunk.entities:,} at {place}: {listed(chunk.types)}"
    yield ""


def _ms_per_tick(profile: Profile) -> float | None:
    ticks = profile.facts and profile.found.unit.name == "microseconds" and profile.facts.ticks
    return profile.found.busy / 1000 / ticks if ticks else None


def _figures(profile: Profile) -> dict[str, object]:
    found, unit, pauses = profile.found, profile.found.unit, profile.found.gc_pauses_ms

    def samples(count: int) -> float:
        return count if unit.per_sample == 1 else count / unit.per_sample

    def in_samples(counts: Counter[str], most: int | None = None) -> dict[str, float]:
        return {name: samples(count) for name, count in counts.most_common(most)}

    figures: dict[str, object] = {
        "format": 1,
        "samples": samples(found.samples),
        "busy_samples": samples(found.busy),
        "truncated": found.truncated,
        "truncated_share": found.truncated_share,
        "unclassified": samples(found.categories[UNCLASSIFIED]),
        "unclassified_share": found.unclassified_share,
        "is_obfuscated": found.is_obfuscated,
        "categories": {str(each): samples(n) for each, n in found.categories.most_common()},
        "kinds": in_samples(found.kinds),
        "amdahl_bound": found.amdahl_bound,
        "amdahl_bound_mobs": found.amdahl_bound_mobs,
        "hottest_methods": in_samples(found.methods, _METHODS_IN_JSON),
        "named_frames": in_samples(found.named_frames),
        "waits": [
            each._asdict() | {"samples": samples(n)}
            for each, n in found.waits.most_common(_METHODS_IN_JSON)
        ],
        "gc_pauses": len(pauses),
        "gc_pause_ms": sum(pauses),
        "gc_pause_max_ms": max(pauses, default=None),
        "threads": in_samples(profile.recording.samples_by_thread()),
        "warnings": profile.notes,
        "findings": profile.findings,
        "stalls": stalls_json(profile.stalls),
    }
    if not profile.facts:
        return figures
    suffix, scale = ("bytes", 1) if unit.name == "bytes" else ("ms", 1000)
    methods = found.methods.most_common(_METHODS_IN_JSON)
    return figures | {
        f"total_{suffix}": found.samples / scale,
        f"idle_{suffix}": (found.samples - found.busy) / scale,
        f"hottest_methods_{suffix}": {name: count / scale for name, count in methods},
        "addons": {name: count / scale for name, count in found.addons.most_common()},
        "server": profile.facts.model_dump(),
    }


def _shift(before: Breakdown, after: Breakdown) -> dict[str, float]:
    """The change in each share."""
    return {str(work): after.shift_from(before, work) for work in work_of([after, before])}


def _addon_shares(found: Breakdown) -> Counter[str]:
    """Each addon's share in millionths, so that profiles of different length rank together."""
    return Counter({name: round(1e6 * found.share(n)) for name, n in found.addons.items()})


def _addons_shift(before: Breakdown, after: Breakdown) -> dict[str, float]:
    return {
        name: after.share(after.addons[name]) - before.share(before.addons[name])
        for name in after.addons | before.addons
    }
