"""Which settings won: in the summary, and in tune.csv."""

import json
import math
from collections.abc import Iterator
from statistics import fmean, geometric_mean

from tickbench.base.machine import usable_cores
from tickbench.base.settings_files import flattened
from tickbench.base.words import command_line, number, plural
from tickbench.kinds.long_runs import fault_of, long_run_sentences
from tickbench.kinds.presentation import Sheet
from tickbench.kinds.section import (
    Block,
    Bullets,
    Point,
    Section,
    Table,
    Text,
    aside,
    code,
    spaced,
    strong,
)
from tickbench.kinds.study import Study
from tickbench.kinds.tune.tuning import Tuning
from tickbench.servers.jvm_flags import DEFAULT_COLLECTOR, needs_our_collector
from tickbench.servers.properties import PROPERTIES_FILE
from tickbench.servers.server import Server

_TRADE_OFFS = {
    "mspt_mean": "mean tick, ms",
    "mspt_max": "worst tick, ms",
    "gc_pause_max_ms": "worst pause, ms",
    "rss_peak_mib": "peak RSS, MiB",
}
_METHOD = (
    "Each round sets one combination against the present settings. These ratios chose the winner, "
    "so the first of them flatter; only the fresh rounds in the finding are a verdict. In brackets "
    "are the present settings' figures from the same rounds. A short window sees few pauses."
)


def tune_section(study: Study) -> Section:
    section, sites = Section(f"{study.experiment.name} (tune)"), study.by_site()
    for site, own in sites.items():
        tuning = Tuning(own)
        where = study.experiment.name + f", on host {site}" * (len(sites) > 1)
        section.findings.append(spaced(strong(f"{where}:"), *_finding(tuning), aside(study.caveat)))
        section.blocks.append(_table(tuning))
        if tuning.race.winner and (span := tuning.race.confirmed.interval):
            low, high = sorted(map(tuning.oriented, span))
            name = f"{where}: {study.servers[tuning.race.winner].variant}"
            ratio = tuning.oriented(tuning.race.confirmed.value or 1)
            section.ratios.append(Point("", tuning.race.verdict, name, ratio, span=(low, high)))
        if tuning.race.verdict == "better":
            section.blocks += ["The lines to paste:", Bullets(list(_lines_to_paste(tuning)))]
    section.blocks += [_METHOD, aside(study.caveat)]
    return section


def _finding(tuning: Tuning) -> Iterator[Text]:
    race, total = tuning.race, len(tuning.study.experiment.servers) - 1
    tried = len({*race.raced, *filter(None, [race.winner])})
    of = plural(total, "combination") if tried == total else f"{tried} of {total} combinations"
    more_time: Text = ["Raise ", code("minutes"), " to carry on."]
    if not race.winner or not (span := race.confirmed.interval):
        cause = "its time ran out" if tuning.duels.is_out_of_time else "too few rounds were valid"
        for run in (each for each in tuning.long_runs if each.status != "ok"):
            cause = fault_of([run], run.trial.server.name)
        yield f"There is no answer yet for {tuning.present.name}: {cause}, after trying {of}."
        yield more_time if tuning.duels.is_out_of_time else ""
        return
    winner = tuning.study.servers[race.winner]
    low, high = sorted(map(tuning.oriented, span))
    measured = (
        f"in {plural(len(race.fresh), 'fresh round')} its {tuning.metric.name} was "
        f"{number(tuning.oriented(race.confirmed.value or 1))} times the present one "
        f"(95% interval {number(low)} to {number(high)})."
    )
    if race.verdict == "better":
        yield [
            f"Of {of}, ",
            strong(winner.variant),
            f" beats what {tuning.present.name} has: {measured}",
        ]
        if winner.variant and winner.variant.changes_the_game:
            yield [strong("This changes the game"), ", so judge whether your players would mind."]
        yield spaced(*([line, "."] for line in _lines_to_paste(tuning)))
    else:
        lead = "Nothing beat what you have." if race.is_settled else "Nothing has beaten it yet."
        yield [strong(lead), f" The best of {of} was {winner.variant}, and {measured}"]
    if tuning.estimate:
        yield from long_run_sentences(tuning.estimate, *tuning.long_runs)
    yield more_time if tuning.duels.is_out_of_time or tried < total else ""


def _lines_to_paste(tuning: Tuning) -> Iterator[Text]:
    winner, present = tuning.study.servers[str(tuning.race.winner)], tuning.present
    if (line := _java_line(winner)) != _java_line(present):
        yield ["Start it with ", code(line)]
    if winner.java != present.java:
        yield f"Run it on Java {winner.java}"
    before = _in_files(present)
    for (file, key), value in _in_files(winner).items():
        if before.get((file, key)) != value:
            is_plain = file.endswith(".properties")
            text = f"{key}={str(value).lower() if isinstance(value, bool) else value}"
            yield [f"In {file}, set ", code(text if is_plain else f"{key}: {json.dumps(value)}")]


def _java_line(server: Server) -> str:
    heap, flags = server.settings.heap, server.settings.jvm
    collector = [DEFAULT_COLLECTOR] if needs_our_collector(server.jvm_flags) else []
    knobs = [
        k.flag.replace("{n}", str(n)) for k, n in server.knobs(usable_cores()).values() if k.flag
    ]
    return command_line([f"-Xms{heap}", f"-Xmx{heap}", *collector, *knobs, *flags])


def _in_files(server: Server) -> dict[tuple[str, str], object]:
    properties: dict[str, object] = {**server.settings.properties}
    if server.variant and server.variant.simulation_distance:
        properties["simulation-distance"] = server.variant.simulation_distance
    files = [(PROPERTIES_FILE, properties), *server.chosen_files()]
    return {(file, key): value for file, keys in files for key, value in flattened(keys).items()}


def _ranked(tuning: Tuning) -> list[str]:
    """The candidates, with those that lasted longest in the race first."""
    race = tuning.race

    def rank(name: str) -> tuple[bool, int, float]:
        ratios = race.raced.get(name)
        return name != race.winner, -len(ratios or []), race.mean_of(name) if ratios else math.inf

    return sorted(tuning.study.experiment.servers[1:], key=rank)


def _ratio(tuning: Tuning, name: str) -> float | None:
    ratios = tuning.race.raced.get(name)
    return tuning.oriented(geometric_mean(ratios)) if ratios else None


def _mean(tuning: Tuning, name: str, column: str, side: int = 0) -> float | None:
    values = (pair[side].assessment.figures.get(column) for pair in tuning.pairs[name])
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def _table(tuning: Tuning) -> Block:
    def row(name: str) -> list[object]:
        variant = tuning.study.servers[name].variant
        rounds = len(tuning.race.raced[name]) if name in tuning.race.raced else "not raced"
        sides = ([number(_mean(tuning, name, c, side)) for side in (0, 1)] for c in _TRADE_OFFS)
        return [
            *(variant, "yes" * bool(variant and variant.changes_the_game)),
            *(rounds or "none valid", number(_ratio(tuning, name))),
            *(f"{own} ({present})" if tuning.pairs[name] else "" for own, present in sides),
        ]

    header = ["combination", "changes the game", "rounds", f"ratio of {tuning.metric.name}"]
    return Table([*header, *_TRADE_OFFS.values()], list(map(row, _ranked(tuning))))


def _rows(studies: list[Study]) -> Iterator[dict[str, object]]:
    for study in (own for whole in studies for own in whole.by_site().values()):
        tuning = Tuning(study)
        race = tuning.race
        for name in _ranked(tuning):
            variant, fresh = study.servers[name].variant, dict[str, object]()
            if name == race.winner and (span := race.confirmed.interval):
                low, high = sorted(map(tuning.oriented, span))
                fresh = {"verdict": race.verdict, "ci_low": low, "ci_high": high}
                fresh["ratio"] = tuning.oriented(race.confirmed.value or 1)
            yield fresh | {
                "experiment": study.experiment.name,
                "server": name,
                "baseline": study.experiment.baseline,
                "changes": str(variant),
                "metric": tuning.metric.column,
                "recommended": name == race.winner and race.verdict == "better",
                "changes_the_game": bool(variant and variant.changes_the_game),
                "fresh_rounds": len(race.fresh) if name == race.winner else 0,
                "race_rounds": len(race.raced.get(name, [])),
                "race_ratio": _ratio(tuning, name),
                **{column: _mean(tuning, name, column) for column in _TRADE_OFFS},
                "host": study.hosts or None,
                "caveat": study.caveat or None,
            }


TUNE_SHEET = Sheet(
    "tune",
    {
        **dict.fromkeys(("experiment", "server", "baseline", "changes", "metric"), str),
        **dict.fromkeys(("recommended", "changes_the_game"), bool),
        "verdict": str,
        **dict.fromkeys(("ratio", "ci_low", "ci_high"), float),
        **dict.fromkeys(("fresh_rounds", "race_rounds"), int),
        **dict.fromkeys(("race_ratio", *_TRADE_OFFS), float),
        **dict.fromkeys(("host", "caveat"), str),
    },
    _rows,
)
