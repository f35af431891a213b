"""What one profile shows, in sentences."""

from collections.abc import Iterator

from tickbench.base.words import number
from tickbench.profiling.breakdown import Breakdown, percent
from tickbench.profiling.flame import with_its_origin
from tickbench.profiling.rules import GC, UNCLASSIFIED
from tickbench.profiling.spark import Facts

# spark gives these as owners too, and nobody can leave them out.
_PLATFORMS = {"minecraft", "java", "forge", "neoforge", "fabricloader", "quilt_loader", "paper"}
_CULPRIT_SHARE, _MOST_CULPRITS = 0.15, 3
_NOTABLE_SHARE, _MOST_WAITS = 0.05, 3
_KEEPING_UP_TPS, _LONG_PAUSE_MS, _CROWDED_CHUNK = 19, 100, 100


def findings_of(found: Breakdown, facts: Facts | None) -> list[str]:
    sentences = [*(_on_speed(found, facts) if facts else []), *on_addons(found)]
    kind, samples = found.kinds.most_common(1)[0]
    if not found.is_obfuscated and kind != UNCLASSIFIED.kind:
        sentences.append(f"The largest kind of work is {kind}, with {_part(found, samples)}.")
    return sentences + list(_on_the_server(facts) if facts else [])


def on_addons(found: Breakdown) -> list[str]:
    """Names those that take the most time, and then where the tick threads stood still."""
    return [*_on_culprits(found), *_on_waits(found)]


def _on_culprits(found: Breakdown) -> Iterator[str]:
    """Sentences on costly addons.
    One that only wraps the game's own work is not to blame for it."""
    own = found.addons - found.addons_in_the_game
    ranked = [(name, n) for name, n in own.most_common() if name.lower() not in _PLATFORMS]
    culprits = [name for name, n in ranked[:_MOST_CULPRITS] if found.share(n) >= _CULPRIT_SHARE]
    for name in culprits:
        waited = sum(samples for wait, samples in found.waits.items() if wait.addon == name)
        how = "waiting" if waited > own[name] / 2 else "outside the game's code"
        most = waited if how == "waiting" else own[name]
        whole = _part(found, found.addons[name])
        yield f"{name} takes {whole}, and {percent(found.share(most))} {how}."
    if ranked and not culprits:
        name, samples = ranked[0]
        yield f"No plugin or mod stands out: {name} has the most, {_part(found, samples)}."


def _on_waits(found: Breakdown) -> Iterator[str]:
    if found.share(found.waits.total()) >= _NOTABLE_SHARE:
        first, *others = found.waits.most_common(_MOST_WAITS)
        places = "; ".join(
            f"{percent(found.share(samples))} for {wait.cause} in "
            + with_its_origin(wait.frame, wait.addon)
            for wait, samples in [
                first,
                *(e for e in others if found.share(e[1]) >= _NOTABLE_SHARE),
            ]
        )
        yield f"Waiting takes {_part(found, found.waits.total())}: {places}."
    if found.share(stopped := found.kinds[GC.kind]) >= _NOTABLE_SHARE:
        yield f"Stops for GC take {_part(found, stopped)}, or {found.unit.show(stopped)}."


def _on_speed(found: Breakdown, facts: Facts) -> Iterator[str]:
    if facts.tps:
        state = "kept up" if facts.tps >= _KEEPING_UP_TPS else "lagged"
        median = facts.mspt.get("median")
        tick = f", with a median tick of {number(median)} ms" if median else ""
        yield f"In its last minute the server {state} at {number(facts.tps)} TPS{tick}."
    if facts.only_ticks_over_ms:
        yield f"This profile has only the ticks that took over {facts.only_ticks_over_ms:g} ms."
    elif found.unit.name != "bytes":
        yield f"Its tick threads were busy for {percent(found.busy / found.samples)} of the time."


def _on_the_server(facts: Facts) -> Iterator[str]:
    for chunk in (c for c in facts.busiest_chunks[:1] if c.entities >= _CROWDED_CHUNK):
        most = "".join(f", {n:,} of them {name}" for name, n in list(chunk.types.items())[:1])
        place = f"{chunk.x} {chunk.z} in {chunk.world}"
        yield f"The chunk at {place} has {chunk.entities:,} entities{most}."
    for name, length in facts.mean_gc_pause_ms.items():
        # A concurrent collector's cycles are long, and stop nothing.
        if length >= _LONG_PAUSE_MS and not name.endswith(("Cycles", "Concurrent GC")):
            yield f"Each pause of {name} took {number(length)} ms on average, which players feel."


def _part(found: Breakdown, samples: int) -> str:
    whole = "the allocated memory" if found.unit.name == "bytes" else "the busy time"
    return f"{percent(found.share(samples))} of {whole}"
