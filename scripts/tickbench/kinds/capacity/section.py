"""A `capacity` experiment's section of the summary, and capacity.csv."""

from tickbench.base.words import duration, number, plural
from tickbench.kinds.capacity.probes import Sizing, holds, searches_of, size_of
from tickbench.kinds.load.latency import METRICS
from tickbench.kinds.presentation import Sheet
from tickbench.kinds.section import Chart, Point, Section, Table, Text, aside, code, spaced, strong
from tickbench.kinds.study import Study
from tickbench.trials.outcome import Outcome

_MAX_PANELS = 12
_LIMITS: dict[str, Text] = {
    "server": "was over budget in every repeat",
    "bots": [
        "was more than the bots could drive. They gave out before the server did, so it may hold "
        "more: give them less in view, or if they are mineflayer's, try ",
        code("client: light"),
        ", and then another machine with ",
        code("bots_on"),
    ],
    "unproven": "had failed or invalid probes, so the server may hold more",
}


def capacity_section(study: Study) -> Section:
    experiment, searches = study.experiment, _searches(study)
    many_sites = len(study.by_site()) > 1

    def place(search: Sizing) -> str:
        return f"{search.config} on host {_hosts(search)}" if many_sites else search.config

    section = Section(f"{experiment.name} ({experiment.kind})")
    section.findings += [_finding(search, many_sites) for search in searches]
    points = [
        Point(
            place(search), search.server, size_of(o), o.assessment.figures["mspt_p95"], _result(o)
        )
        for search in searches[: _MAX_PANELS * len(experiment.servers)]
        for o in search.outcomes.values()
        if o.status == "ok" and "mspt_p95" in o.assessment.figures
    ]
    chart = Chart(
        f"{experiment.name}.probes",
        f"{experiment.name}: every probe",
        searches[0].params.of,
        "p95 tick time, ms (dashed: the budget)",
        dots=points,
        limits=sorted({search.params.budget_ms for search in searches}),
        series=experiment.servers,
        caveat=study.caveat,
    )
    heading = ["config", "server", "size", "repeat", "result", "p95, ms", "TPS, worst group"]
    rows = [_row(place(s), outcome) for s in searches for outcome in s.probes]
    section.blocks += [
        aside(study.caveat),
        chart if points else "",
        "The probes, in the order in which each search asked for them:",
        Table([*heading, "cores busy", "bots' cores"], rows),
    ]
    return section


def _searches(study: Study) -> list[Sizing]:
    """The searches of all sites, but for one that a site has not begun and another has."""
    found = [searches_of(on_site) for on_site in study.by_site().values()]
    return [
        search
        for alike in zip(*found, strict=True)
        for search in [each for each in alike if each.probes] or alike[:1]
    ]


def _hosts(search: Sizing) -> str:
    return ", ".join(dict.fromkeys(outcome.host for outcome in search.probes))


def _result(outcome: Outcome) -> str:
    figures = outcome.assessment.figures
    if outcome.status != "ok":
        return outcome.status
    if figures["bots_gave_out"]:
        return "bots gave out"
    return "within" if holds(outcome) else "kicks" if figures["kicked"] else "over"


def _interval(search: Sizing) -> tuple[int, int] | None:
    span = search.estimate and search.estimate.interval
    return (round(span[0]), round(span[1])) if span else None


def _limited_by(search: Sizing) -> str:
    if len({outcome.host for outcome in search.outcomes.values()}) > 1:
        return "mixed hosts"
    if not search.bracket:
        return "unfinished"
    if _interval(search):
        return "server"
    if not search.bracket.fails:
        return "minutes" if search.is_out_of_time else "most"
    results = {_result(o) for o in search.outcomes.values() if size_of(o) == search.bracket.fails}
    if "bots gave out" in results:
        return "bots"
    return "server" if results <= {"over", "kicks"} else "unproven"


def _finding(search: Sizing, many_sites: bool) -> Text:
    params, bracket, limit = search.params, search.bracket, _limited_by(search)
    server, experiment = search.study.servers[search.server], search.study.experiment
    context = [experiment.name, experiment.describe(experiment.ladders[search.config][0])]
    context += [f"host {_hosts(search)}"] if many_sites and search.outcomes else []
    opening: Text = [strong(f"{', '.join(filter(None, context))}:"), f" {server.name} "]
    if limit == "mixed hosts":
        return [opening, "has no answer: its probes ran on different hardware. Retry them on one."]
    if not bracket:
        return [opening, "has no answer yet: its search stopped at a probe that is not ok."]
    players = f"{params.activity_in_effect} players"
    if params.of == "players":
        among = f", with {params.contents} among them" if params.mobs or params.loads else ""
        groups = f"groups of {params.bots_per_group}, {params.spacing:,} blocks apart"
        what, how = players, f"{among} ({groups})"
    else:
        what = f"× {params.mob if params.of == 'mobs' else params.of}"
        how = f" in {plural(params.groups, 'pen')} with {players}"
    budget = f"p95 within {params.budget_ms:g} ms and " if server.is_traced else ""
    for column, most in params.latency_budgets.items():
        budget += f"the {METRICS[column].name} within {most:g} ms and "
    budget += f"the worst group at {params.min_tps:g} TPS or more"
    kept = f"{how} at view distance {params.view_distance}, keeping {budget}"
    more_time: Text = ["Its time ran out: raise ", code("minutes"), " to carry on."]
    closing = [
        _of_long_runs(search),
        more_time if search.is_out_of_time else "",
        aside(server.type.caveat),
    ]
    if search.estimate and (span := _interval(search)):
        about = strong(f"about {_round_figure(search.estimate.size)} {what}")
        interval = (
            f" (95% interval {_round_figure(span[0])} to {_round_figure(span[1])}, or "
            f"±{search.estimate.share:.0%})"
        )
        basis = f"That is where a fit through {len(search.estimate.sizes)} probes meets the budget."
        return spaced([opening, "holds ", about, interval, f"{kept}."], basis, *closing)
    further: Text = ["No larger size was over budget in every repeat: raise ", code("most")]
    return spaced(
        [opening, "holds ", strong(f"{bracket.holds:,} {what}"), f"{kept} in every repeat."]
        if bracket.holds
        else [opening, f"could not keep {budget} at any size that was tried."],
        [f"A size of {bracket.fails:,} ", _LIMITS[limit], "."] if bracket.fails else "",
        [further, " to search further."] if limit == "most" else "",
        *closing,
    )


def _of_long_runs(search: Sizing) -> str:
    age = duration(search.study.experiment.long_run_seconds)
    if search.long_run:
        return f"A long run held {size_of(search.long_run):,} once it was {age} old."
    if search.young and (held := search.young.least_held):
        return f"That is by long runs, once it was {age} old. When young it held {held:,}."
    return ""


def _round_figure(size: float) -> str:
    return f"{float(f'{size:.3g}'):,.0f}"


def _row(place: str, outcome: Outcome) -> list[object]:
    columns = ("mspt_p95", "client_tps", "cores_busy", "bot_cores")
    figures = outcome.assessment.figures if outcome.status == "ok" else {}
    repeat = f"{'long run ' * outcome.trial.is_long_run}{outcome.trial.repeat}"
    probe = [place, outcome.trial.server.name, f"{size_of(outcome):,}", repeat]
    return [*probe, _result(outcome), *(number(figures.get(column)) for column in columns)]


def _sheet_row(search: Sizing) -> dict[str, object]:
    low, high = _interval(search) or (None, None)
    return {
        "experiment": search.study.experiment.name,
        "config": search.config,
        "server": search.server,
        "of": search.params.of,
        "activity": search.params.activity_in_effect,
        "holds": search.bracket and search.bracket.holds,
        "fails": search.bracket and search.bracket.fails,
        "probes": len(search.probes),
        "limited_by": _limited_by(search),
        "caveat": search.study.servers[search.server].type.caveat or None,
        "host": _hosts(search) or None,
        "estimate": round(search.estimate.size) if search.estimate and low is not None else None,
        "ci_low": low,
        "ci_high": high,
    }


CAPACITY_SHEET = Sheet(
    "capacity",
    {
        **dict.fromkeys(("experiment", "config", "server", "of", "activity"), str),
        **dict.fromkeys(("holds", "fails", "probes"), int),
        **dict.fromkeys(("limited_by", "caveat", "host"), str),
        **dict.fromkeys(("estimate", "ci_low", "ci_high"), int),
    },
    lambda studies: (_sheet_row(search) for study in studies for search in _searches(study)),
    is_always_written=True,
)
