"""What each addon costs: in the summary, and in addons.csv."""

from collections.abc import Iterator

from tickbench.base.words import duration, from_to, number, plural
from tickbench.kinds.addons.inquiry import Inquiry
from tickbench.kinds.addons.search import Cost
from tickbench.kinds.long_runs import fault_of, freezes_in_words
from tickbench.kinds.presentation import Sheet
from tickbench.kinds.section import Block, Section, Table, Text, aside, code, spaced, strong
from tickbench.kinds.study import Study, seconds_spent
from tickbench.profiling.breakdown import percent

_MOST_NAMED = 8
_METHOD = (
    "A cost is what leaving that out saved, with the addons before it in addons.csv's order "
    "already left out. All intervals hold together 95 times in 100."
)


def addons_section(study: Study) -> Section:
    section, sites = Section(f"{study.experiment.name} (addons)"), study.by_site()
    for site, own in sites.items():
        inquiry = Inquiry(own)
        where = study.experiment.name + f", on host {site}" * (len(sites) > 1)
        section.findings.append(
            spaced(strong(f"{where}:"), *_finding(inquiry), aside(study.caveat))
        )
        section.blocks.append(_table(inquiry))
    section.blocks += [_METHOD, aside(study.caveat)]
    return section


def _ranked(inquiry: Inquiry) -> list[Cost]:
    stands_out = inquiry.search.stands_out
    return sorted(inquiry.costs(), key=lambda each: (not stands_out(each), -(each.mean or 0)))


def _finding(inquiry: Inquiry) -> Iterator[Text]:
    search, unit = inquiry.search, inquiry.metric.unit
    server = inquiry.duels.study.experiment.baseline
    if (fault := inquiry.long_runs.fault) and not search.whole:
        yield f"There is no answer: {fault_of([fault], server)}."
        return
    if not search.whole:
        yield f"There is no answer: {server} has no valid round with and without its addons."
        return
    count = plural(sum(map(len, inquiry.units)), "addon")
    whole = f"{number(search.whole)} {unit}"
    if old := inquiry.long_runs.runs.get(0):
        age = duration(old.trial.experiment.long_run_seconds)
        whole = f"{number(inquiry.duels.figure(old))} {unit} once it is {age} old"
    ranked = _ranked(inquiry)
    for rank, cost in enumerate(filter(search.stands_out, ranked)):
        is_first = not rank and ((cost.mean or 0) > 0 or cost.freezes)
        step = f" Remove or update {'them' if inquiry.names_in(cost.part)[1:] else 'it'}."
        yield strong(_named(inquiry, cost) + step) if is_first else _named(inquiry, cost)
    yield f"With {count}, the {inquiry.metric.name} of {server} is {whole}."
    is_unexplained = inquiry.long_runs.found_anything and not inquiry.long_runs.is_finished
    if is_unexplained:
        yield from _unexplained(inquiry)
    rest = [each for each in ranked if not search.stands_out(each)]
    suspects = [it for it in rest if search.is_suspect(it) and not search.is_settled(it)]
    for cost in suspects:
        seems = f", at about {number(cost.mean)} {unit}" * (cost.mean is not None)
        name = _listed(inquiry.names_in(cost.part))
        yield f"{name} is a suspect{seems}, and needs about {_time_for(inquiry, [cost])} more."
    rest = [each for each in rest if each not in suspects]
    if bounded := [each for each in rest if each.interval]:
        others = sum(len(inquiry.names_in(each.part)) for each in bounded)
        which = f"the other {others}" if len(rest) < len(ranked) else f"those {others}"
        most = max(0, *(each.interval[1] for each in bounded if each.interval))
        is_young = is_unexplained or not inquiry.duels.has_long_runs
        when = " in the usual tick of a young server" * is_young
        yield f"None of {which} costs over {number(most)} {unit}{when}."
    if unknown := [each for each in rest if not each.interval]:
        names = [name for each in unknown for name in inquiry.names_in(each.part)]
        if any(map(search.has_failed, unknown)):
            yield f"There are too few valid rounds for {_listed(names)}."
        else:
            yield f"The other {len(names)} need about {_time_for(inquiry, unknown)} more."
    if inquiry.duels.is_out_of_time:
        yield ["Its time ran out: raise ", code("minutes"), " to carry on."]


def just_settled(study: Study) -> Iterator[str]:
    for inquiry in map(Inquiry, study.by_site().values()):
        for cost in (each for each in inquiry.costs() if each.part == inquiry.last_part):
            if inquiry.search.stands_out(cost) and inquiry.search.is_settled(cost):
                yield f"So far: {study.experiment.name}: {_named(inquiry, cost)}"


def _time_for(inquiry: Inquiry, costs: list[Cost]) -> str:
    rounds = sum(map(inquiry.search.rounds_needed, costs))
    return duration(rounds * inquiry.duels.seconds_a_round)


def _named(inquiry: Inquiry, cost: Cost) -> str:
    names, mean = inquiry.names_in(cost.part), cost.mean or 0
    verb = "cost" if mean > 0 else "save"
    amount = f"{number(abs(mean))} {inquiry.metric.unit}"
    if cost.interval:
        low, high = sorted(end if mean > 0 else -end for end in cost.interval)
        amount += f" ({from_to((low, high))})"
    amount += " once the server has aged" * cost.is_ageing
    freezes = f", and {'freeze' if names[1:] else 'freezes'} it {cost.freezes}" * bool(cost.freezes)
    verb = f"together {verb}" if names[1:] else f"{verb}s"
    return f"{_listed(names)} {verb} {amount}{freezes}."


def _unexplained(inquiry: Inquiry) -> Iterator[Text]:
    """What the long run with all addons showed, while others have yet to say who is to blame."""
    runs = inquiry.long_runs
    frozen = freezes_in_words(runs.runs[0].assessment.freezes, runs.runs[0])
    young = f"{number(inquiry.search.whole)} {inquiry.metric.unit}"
    seen = [f"ages from {young}" * runs.has_aged, f"freezes {frozen}" * bool(frozen)]
    what = " and ".join(filter(None, seen)) or "has many slow ticks"
    yield strong(f"It {what}, and long runs have yet to confirm why.")
    yield from map(str, inquiry.freezes_by_addon.values())
    if names := [name for at in inquiry.late_suspects() for name in inquiry.units[at]]:
        yield f"Its profile points to {_listed(names)}."
    if runs.fault:
        yield f"They have stopped, as {fault_of([runs.fault], runs.fault.trial.server.name)}."
    else:
        each = duration(seconds_spent([runs.runs[0]]))
        yield f"Each suspect needs one or two more, of about {each}."


def _table(inquiry: Inquiry) -> Block:
    def row(cost: Cost) -> list[object]:
        names = inquiry.names_in(cost.part)
        share = sum(inquiry.shares.get(name, 0) for name in names)
        interval = from_to(cost.interval)
        profiled = percent(share) if inquiry.shares else "n/a"
        return [", ".join(names), number(cost.mean), interval, cost.rounds, profiled]

    header = ["left out", f"cost, {inquiry.metric.unit}", "95% interval", "rounds"]
    return Table([*header, "share of the profile"], list(map(row, _ranked(inquiry))))


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def _rows(studies: list[Study]) -> Iterator[dict[str, object]]:
    for study in (own for whole in studies for own in whole.by_site().values()):
        inquiry = Inquiry(study)
        for cost in _ranked(inquiry):
            names, (low, high) = inquiry.names_in(cost.part), cost.interval or (None, None)
            for name in names:
                yield {
                    "experiment": study.experiment.name,
                    "server": study.experiment.baseline,
                    "addon": name,
                    "metric": inquiry.metric.column,
                    "stands_out": inquiry.search.stands_out(cost),
                    "cost": cost.mean,
                    "ci_low": low,
                    "ci_high": high,
                    "in_a_group_of": len(names),
                    "rounds": cost.rounds,
                    "order": next(at for at, unit in enumerate(inquiry.units, 1) if name in unit),
                    "profile_share": inquiry.shares.get(name),
                    "host": study.hosts or None,
                    "caveat": study.caveat or None,
                    "freezes": cost.freezes or None,
                }


ADDONS_SHEET = Sheet(
    "addons",
    {
        **dict.fromkeys(("experiment", "server", "addon", "metric"), str),
        "stands_out": bool,
        **dict.fromkeys(("cost", "ci_low", "ci_high"), float),
        **dict.fromkeys(("in_a_group_of", "rounds", "order"), int),
        "profile_share": float,
        **dict.fromkeys(("host", "caveat", "freezes"), str),
    },
    _rows,
)
