"""What a server, or spark on it, says about its speed in answer to a command."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from statistics import fmean, median
from typing import Literal, NamedTuple, TypedDict

from tickbench.base.errors import UserError
from tickbench.servers.dialect import Dialect, dialect_named

REGION_REPORT_SECONDS = 15
"""How far back Folia's report of its regions reaches."""


class TpsReport(TypedDict):
    kind: Literal["tps"]
    time: str | None
    tps: dict[str, float]


class MsptReport(TypedDict):
    kind: Literal["mspt"]
    time: str | None
    usable: bool
    mspt: dict[str, dict[str, float]]


class TickQueryReport(TypedDict):
    kind: Literal["tick_query"]
    time: str | None
    target_tps: float
    mspt: dict[str, float]
    samples: int


class DurationsReport(TypedDict):
    kind: Literal["tick_durations"]
    time: str | None
    mspt: dict[str, dict[str, float]]


class RateReport(TypedDict):
    kind: Literal["sprint", "tps_and_mspt"]
    time: str | None
    ticks_per_second: float
    ms_per_tick: float


class Region(TypedDict):
    world: str
    block: list[int]
    util_pct: float
    mspt: float
    tps: float
    chunks: int
    players: int
    entities: int


class HealthReport(TypedDict):
    kind: Literal["folia_health"]
    time: str | None
    online_players: int
    total_regions: int
    util_pct: float
    util_max_pct: float
    load_rate: float
    gen_rate: float
    tps_lowest: float
    tps_median: float
    tps_highest: float
    top_regions: list[Region]


Report = TpsReport | MsptReport | TickQueryReport | DurationsReport | RateReport | HealthReport


class UnclearNumber(UserError):
    """A number in a report has two readings, or none."""


class _Line(NamedTuple):
    number: int
    time: str | None
    message: str
    is_a_new_message: bool
    """Whether this line starts a message, and does not continue the one before."""


# What JVM locales put between thousands, and what is left of it when it cannot be encoded.
_GROUPING = "[.,' ?\u2019\ufffd]"
_N = rf"\d+(?:{_GROUPING}\d+)*"
_WHOLE = re.compile(rf"\d+|\d{{1,3}}({_GROUPING})\d{{3}}(?:\1\d{{3}})*")
_SPANS = r"(\d+[smh](?:, \d+[smh])*)"
_SECONDS = {"s": 1, "m": 60, "h": 3600}
_TIME = re.compile(r"\[(?:\w+ )?(\d\d:\d\d:\d\d)")
_SPARK = re.compile(r"^\[[?\x80-\uffff]{0,3}\] ?")  # a flash, in whatever the encoding made of it
_TPS = re.compile(rf"TPS from last {_SPANS}:")
_MSPT = re.compile(rf"Server tick times \(avg/min/max\) from last {_SPANS}:")
_QUERY = re.compile("The game is (?:running|frozen|sprinting)")
_DURATIONS = re.compile(rf"Tick durations \(min/med/95%ile/max ms\) from last {_SPANS}:")
_SPRINT = re.compile(rf"Sprint completed with ({_N}) ticks per second, or ({_N}) ms per tick")
_PUMPKIN = re.compile(rf"TPS: ({_N}) MSPT: ({_N})ms")
_DECIMAL = r"(\d+[.,]\d{1,3})"
_FORGE = re.compile(rf"Overall ?: Mean tick time: {_DECIMAL} ms\. Mean TPS: {_DECIMAL}")
_NEOFORGE = re.compile(rf"Overall: {_DECIMAL} TPS \({_DECIMAL} ms/tick\)")
_HEALTH = re.compile("Server Health Report")
_EXTREMES: dict[str, Callable[[list[float]], float]] = {
    "regions": max,
    "players_online": min,
    "entities": min,
}


class _Incomplete(Exception):
    """Raised where the log holds only a part of a report."""


class _Reply:
    """Takes the parts of one report in order, and steps over other output between them."""

    def __init__(self, lines: Sequence[_Line]) -> None:
        self.lines, self.time = lines, lines[0].time
        self.row = self.column = 0

    def take(self, pattern: str | re.Pattern[str]) -> tuple[str, ...]:
        # RCON joins messages, so a part can begin where the last one ended.
        for row in range(self.row, len(self.lines)):
            start = self.column if row == self.row else 0
            if found := re.compile(pattern).match(self.lines[row].message, start):
                self.row, self.column = row, found.end()
                return found.groups()
        raise _Incomplete

    def has_ended(self) -> bool:
        """Whether the log goes on with another message, and with no more of this one."""
        rest = self.lines[self.row + 1 :]
        return any(line.is_a_new_message for line in rest) and not any(
            line.message.startswith("- Region") for line in rest
        )

    def count(self, text: str) -> int:
        if not _WHOLE.fullmatch(text):
            raise self._unclear(text, "a whole number")
        return int(re.sub(r"\D", "", text))

    def decimal(self, text: str) -> float:
        """Parses a number in any locale. Three digits after a separator could be thousands."""
        parts = re.fullmatch(r"(.+)([.,])(\d\d?)", text)
        if not parts or parts[2] in parts[1] or not _WHOLE.fullmatch(parts[1]):
            raise self._unclear(text, "a number with one or two decimals")
        return float(f"{self.count(parts[1])}.{parts[3]}")

    def _unclear(self, text: str, expected: str) -> Exception:
        line = self.lines[self.row]
        ends_the_log = line is self.lines[-1] and line.message.endswith(text)
        if ends_the_log and not re.search(r"\D\d{3}$", text):
            return _Incomplete()
        return UnclearNumber(
            f"Line {line.number}: '{text}' should be {expected}, and is unsafe "
            "to guess at. Use the log as the server wrote it, or remove that line."
        )


def _tps(reply: _Reply) -> TpsReport:
    spans = reply.take(_TPS)[0].split(", ")
    values = reply.take(" *" + ", +".join([rf"\*?({_N})"] * len(spans)) + "$")
    tps = dict(zip(spans, map(reply.decimal, values), strict=True))
    return {"kind": "tps", "time": reply.time, "tps": tps}


def _mspt(reply: _Reply) -> MsptReport:
    spans = reply.take(_MSPT)[0].split(", ")
    # A clock symbol leads, in whatever the console's encoding made of it.
    triples = reply.take(r"\D{0,8}" + ", +".join([f"({_N}/{_N}/{_N})"] * len(spans)) + "$")
    mspt = {
        span: dict(zip(("avg", "min", "max"), map(reply.decimal, triple.split("/")), strict=True))
        for span, triple in zip(spans, triples, strict=True)
    }
    usable = any(times["max"] for times in mspt.values())
    return {"kind": "mspt", "time": reply.time, "usable": usable, "mspt": mspt}


def _durations(reply: _Reply) -> DurationsReport:
    spans, names = reply.take(_DURATIONS)[0].split(", "), ("min", "median", "p95", "max")
    groups = reply.take(" *" + "; +".join([f"({'/'.join([_N] * len(names))})"] * len(spans)) + "$")
    mspt = {
        span: dict(zip(names, map(reply.decimal, group.split("/")), strict=True))
        for span, group in zip(spans, groups, strict=True)
    }
    return {"kind": "tick_durations", "time": reply.time, "mspt": mspt}


def _sprint(reply: _Reply) -> RateReport:
    rate, length = reply.take(_SPRINT)
    tps, mspt = reply.count(rate), reply.decimal(length)
    return {"kind": "sprint", "time": reply.time, "ticks_per_second": tps, "ms_per_tick": mspt}


def _pumpkins_tps(reply: _Reply) -> RateReport:
    tps, ms = map(reply.decimal, reply.take(_PUMPKIN))
    return {"kind": "tps_and_mspt", "time": reply.time, "ticks_per_second": tps, "ms_per_tick": ms}


def _forges_tps(reply: _Reply) -> RateReport:
    """Both print three decimals, and group no thousands."""
    is_neoforge = _NEOFORGE.match(reply.lines[0].message)
    found = reply.take(_NEOFORGE) if is_neoforge else reply.take(_FORGE)[::-1]
    tps, ms = (float(each.replace(",", ".")) for each in found)
    return {"kind": "tps_and_mspt", "time": reply.time, "ticks_per_second": tps, "ms_per_tick": ms}


def _tick_query(reply: _Reply) -> TickQueryReport:
    target = reply.decimal(*reply.take(rf"\D*Target tick rate: ({_N}) per second[^.]*\."))
    mspt = {"avg": reply.decimal(*reply.take(rf"Average time per tick: ({_N})ms(?: \(.*?\))?"))}
    *percentiles, samples = reply.take(
        rf"Percentiles: P50: ({_N})ms P95: ({_N})ms P99: ({_N})ms[.,] [Ss]ample: ({_N})"
    )
    mspt.update(zip(("p50", "p95", "p99"), map(reply.decimal, percentiles), strict=True))
    return {
        "kind": "tick_query",
        "time": reply.time,
        "target_tps": target,
        "mspt": mspt,
        "samples": reply.count(samples),
    }


def _health(reply: _Reply) -> HealthReport:
    players = reply.count(*reply.take(f"- Online Players: ({_N})"))
    total = reply.count(*reply.take(f"- Total regions: ({_N})"))
    used, available = map(reply.decimal, reply.take(f"- Utilisation: ({_N})% / ({_N})%"))
    loads, generates = map(reply.decimal, reply.take(f"- Load rate: ({_N}), Gen rate: ({_N})"))
    # Canvas has the three on one line.
    first = reply.take(f"- (?:Lowest Region|Min/Median/Max) TPS: ({_N})(?:/({_N})/({_N}))?")
    rates = [reply.decimal(each) for each in first if each]
    for rank in ("Median", "Highest")[len(rates) - 1 :]:
        rates.append(reply.decimal(*reply.take(f"- {rank} Region TPS: ({_N})")))
    asked = reply.count(*reply.take(f"Highest ({_N}) utilisation regions"))
    regions: list[Region] = []
    # Regions that have not ticked yet are counted but not listed, and no line marks the end.
    while len(regions) < min(asked, total) and not reply.has_ended():
        regions.append(_region(reply))
    return {
        "kind": "folia_health",
        "time": reply.time,
        "online_players": players,
        "total_regions": total,
        "util_pct": used,
        "util_max_pct": available,
        "load_rate": loads,
        "gen_rate": generates,
        "tps_lowest": rates[0],
        "tps_median": rates[1],
        "tps_highest": rates[2],
        "top_regions": regions,
    }


def _region(reply: _Reply) -> Region:
    world, *block = reply.take(r"- Region around block \[w:'(.*)',(-?\d+),(-?\d+),(-?\d+)\]")
    used, mspt, tps = map(reply.decimal, reply.take(f"({_N})% util at ({_N}) MSPT at ({_N}) TPS"))
    counts = reply.take(f"Chunks: ({_N}) Players: ({_N}) Entities: ({_N})$")
    chunks, players, entities = map(reply.count, counts)
    return {
        "world": world,
        "block": [int(coordinate) for coordinate in block],
        "util_pct": used,
        "mspt": mspt,
        "tps": tps,
        "chunks": chunks,
        "players": players,
        "entities": entities,
    }


_READERS: dict[re.Pattern[str], Callable[[_Reply], Report]] = {
    _TPS: _tps,
    _MSPT: _mspt,
    _QUERY: _tick_query,
    _DURATIONS: _durations,
    _SPRINT: _sprint,
    _PUMPKIN: _pumpkins_tps,
    _FORGE: _forges_tps,
    _NEOFORGE: _forges_tps,
    _HEALTH: _health,
}


def read_reports(lines: Iterable[str], dialect: Dialect | None = None) -> list[Report]:
    """Every complete report, in order. Raises UnclearNumber rather than guess."""
    log = _messages(lines, dialect or dialect_named("vanilla"))
    reports: dict[int, Report] = {}
    for heading, read in _READERS.items():
        starts = [row for row, line in enumerate(log) if heading.match(line.message)]
        for start, end in zip(starts, [*starts[1:], len(log)], strict=False):
            # The next heading stays in view, as a sign that the log went on.
            following = [line._replace(message="") for line in log[end : end + 1]]
            with suppress(_Incomplete):
                reports[start] = read(_Reply(log[start:end] + following))
    return [reports[start] for start in sorted(reports)]


def _messages(lines: Iterable[str], dialect: Dialect) -> list[_Line]:
    log = []
    for number, line in enumerate(lines, start=1):
        # An interactive console leaves its prompt before the line that overwrites it.
        spaced = " ".join(line.lstrip("\ufeff> \r").split())
        if message := _SPARK.sub("", dialect.message(spaced)):
            # A trial's replies have lost their prefixes, but each batch ends in a marker.
            time = _TIME.search(line)
            is_new = bool(time or dialect.marker_reply.match(message))
            log.append(_Line(number, time[1] if time else None, message, is_new))
    return log


def own_figures(reports: Iterable[Report]) -> dict[str, float]:
    """A server's own figures: speeds as means over the polls, and counts at their worst."""
    polls: defaultdict[str, list[float]] = defaultdict(list)
    for report in reports:
        for name, value in _figures(report).items():
            polls[name].append(value)
    return {name: _EXTREMES.get(name, fmean)(values) for name, values in polls.items()}


def _figures(report: Report) -> dict[str, float]:
    if report["kind"] == "tps":
        return {"own_tps": report["tps"][min(report["tps"], key=_seconds)]}
    if report["kind"] == "mspt":
        times = report["mspt"][min(report["mspt"], key=_seconds)]
        return {"own_mspt": times["avg"]} if report["usable"] else {}
    if report["kind"] == "tick_query":
        # Its tick rate is the target, not a measurement.
        return {"own_mspt": report["mspt"]["avg"]}
    if report["kind"] == "tps_and_mspt":
        return {"own_mspt": report["ms_per_tick"]}  # its rate is only worked out from this
    if report["kind"] != "folia_health":
        return {}
    regions = report["top_regions"]
    figures: dict[str, float] = {
        # Before 1.21.9 the spawn stays loaded, as a region with no player.
        "regions": report["total_regions"] - sum(not region["players"] for region in regions),
        "players_online": report["online_players"],
        "entities": sum(region["entities"] for region in regions),
    }
    # With no region to measure, Folia claims 20 TPS.
    if played := [region for region in regions if region["players"]]:
        figures["worst_region_tps"] = report["tps_lowest"]
        figures["median_region_tps"] = report["tps_median"]
        figures["worst_region_mspt"] = max(region["mspt"] for region in played)
        # The median of only the busiest few would pass for that of all.
        if len(regions) == report["total_regions"]:
            figures["median_region_mspt"] = median(region["mspt"] for region in played)
            if len(played) < len(regions):
                figures["worst_region_tps"] = min(region["tps"] for region in played)
                figures["median_region_tps"] = median(region["tps"] for region in played)
    return figures


def _seconds(span: str) -> int:
    return int(span[:-1]) * _SECONDS[span[-1]]
