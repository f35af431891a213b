"""A `capacity` experiment's section of the summary, and capacity.csv."""

import plotnine as p9
import polars as pl

from tickbench.analysis.reduce import Outcome
from tickbench.base.words import number, plural
from tickbench.kinds.capacity.params import CapacityParams
from tickbench.kinds.capacity.probes import Search, holds, searches_of
from tickbench.planning.plan import Experiment, Plan
from tickbench.report.charts import save_chart
from tickbench.report.markdown import Section, table, text

CAPACITY_COLUMNS = {
    **dict.fromkeys(("experiment", "config", "server", "of", "activity"), pl.String),
    **dict.fromkeys(("holds", "fails", "probes"), pl.Int64),
    **dict.fromkeys(("limited_by", "caveat"), pl.String),
}
_MAX_PANELS = 12
_LIMITS = {
    "server": "was over budget in every repeat",
    "bots": "was more than the bots could drive. They gave out before the server did, "
    "so it may hold more: give them less in view, or if they are mineflayer's, try `client: light`",
    "unproven": "had failed or invalid probes, so the server may hold more",
}


def capacity_rows(plan: Plan) -> list[dict[str, object]]:
    return [
        {
            "experiment": search.experiment.name,
            "config": search.config,
            "server": search.server,
            "of": search.params.of,
            "activity": search.params.activity_in_effect,
            "holds": search.bracket and search.bracket.holds,
            "fails": search.bracket and search.bracket.fails,
            "probes": len(search.outcomes),
            "limited_by": _limited_by(search),
            "caveat": plan.servers[search.server].type.caveat or None,
        }
        for search in searches_of(plan, tried=plan.trials)
    ]


def capacity_section(plan: Plan, experiment: Experiment) -> Section:
    searches = [each for each in searches_of(plan, plan.trials) if each.experiment is experiment]
    caveat = plan.caveat_of(experiment)
    section = Section(f"{text(experiment.name)} ({experiment.kind})")
    section.findings += [_finding(plan, search) for search in searches]
    section.blocks += [f"*{text(caveat)}*"] if caveat else []
    section.blocks += _chart(searches[: _MAX_PANELS * len(experiment.servers)], caveat)
    heading = ["config", "server", "size", "repeat", "result", "p95, ms", "TPS, worst group"]
    rows = (_row(search, outcome) for search in searches for outcome in search.outcomes.values())
    section.blocks += [
        "The probes, in the order in which each search asked for them:",
        table([*heading, "cores busy", "bots' cores"], rows),
    ]
    return section


def _size(outcome: Outcome) -> int:
    return CapacityParams.model_validate(outcome.trial.params).size


def _result(outcome: Outcome) -> str:
    figures = outcome.assessment.figures
    if outcome.status != "ok":
        return outcome.status
    if figures["bots_gave_out"]:
        return "bots gave out"
    return "within" if holds(outcome) else "kicks" if figures["kicked"] else "over"


def _limited_by(search: Search) -> str:
    records = (outcome.attempt.record for outcome in search.outcomes.values())
    if len({record.host.id for record in records if record}) > 1:
        return "mixed hosts"
    if not search.bracket:
        return "unfinished"
    if not search.bracket.fails:
        return "most"
    results = {_result(o) for o in search.outcomes.values() if _size(o) == search.bracket.fails}
    if "bots gave out" in results:
        return "bots"
    return "server" if results <= {"over", "kicks"} else "unproven"


def _finding(plan: Plan, search: Search) -> str:
    params, bracket, limit = search.params, search.bracket, _limited_by(search)
    server, experiment = plan.servers[search.server], search.experiment
    context = ", ".join(filter(None, [experiment.name, experiment.describe(_a_rung(search))]))
    opening = f"**{text(context)}:** {text(server.name)}"
    if limit == "mixed hosts":
        return f"{opening} has no answer: its probes ran on different hardware. Retry them on one."
    if not bracket:
        return f"{opening} has no answer yet: its search stopped at a probe that is not ok."
    players = f"{params.activity_in_effect} players"
    if params.of == "players":
        among = f", with {params.mobs:,} × {params.mob} among them" if params.mobs else ""
        groups = f"groups of {params.bots_per_group}, {params.spacing:,} blocks apart"
        what = f"{players}**{among} ({groups})"
    else:
        what = f"× {params.mob}** in {plural(params.groups, 'pen')} with {players}"
    budget = f"p95 within {params.budget_ms:g} ms and " if server.is_traced else ""
    budget += f"the worst group at {params.min_tps:g} TPS or more"
    repeats = plural(experiment.repeats, "repeat")
    sentences = [
        f"{opening} holds **{bracket.holds:,} {what} at view distance {params.view_distance}, "
        f"keeping {budget} in {repeats} of {experiment.repeats}."
        if bracket.holds
        else f"{opening} could not keep {budget} at any size.",
        f"A size of {bracket.fails:,} {_LIMITS[limit]}."
        if bracket.fails
        else "No larger size was over budget in every repeat: raise `most` to search further.",
        f"*{text(server.type.caveat)}*" if server.type.caveat else "",
    ]
    return " ".join(filter(None, sentences))


def _a_rung(search: Search) -> str:
    return search.experiment.ladders[search.config][0]


def _row(search: Search, outcome: Outcome) -> list[object]:
    columns = ("mspt_p95", "client_tps", "cores_busy", "bot_cores")
    figures = outcome.assessment.figures if outcome.status == "ok" else {}
    place = [search.config, search.server, f"{_size(outcome):,}", outcome.trial.repeat]
    return [*place, _result(outcome), *(number(figures.get(column)) for column in columns)]


def _chart(searches: list[Search], caveat: str) -> list[str]:
    points = pl.DataFrame(
        [
            {
                "panel": search.config,
                "server": search.server,
                "size": _size(outcome),
                "p95": outcome.assessment.figures["mspt_p95"],
                "probe": _result(outcome),
            }
            for search in searches
            for outcome in search.outcomes.values()
            if outcome.status == "ok" and "mspt_p95" in outcome.assessment.figures
        ]
    )
    if points.is_empty():
        return []
    params, name = searches[0].params, searches[0].experiment.name
    plot = (
        p9.ggplot(points, p9.aes("size", "p95", colour="server", shape="probe"))
        + p9.geom_hline(
            yintercept=sorted({s.params.budget_ms for s in searches}), linetype="dashed"
        )
        + p9.geom_point(size=2.5, alpha=0.8)
        + p9.expand_limits(x=0, y=0)
        + p9.facet_wrap("panel", ncol=1)
        + p9.labs(x=params.of, y="p95 tick time, ms (dashed: the budget)", colour="", shape="")
    )
    height = 1.8 + 2.2 * points["panel"].n_unique()
    return [save_chart(plot, f"{name}.probes", f"{name}: every probe", caveat, height)]
