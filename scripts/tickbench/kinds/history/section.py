"""How a figure moved over commits: in the summary, and in history.csv."""

import contextlib
from collections.abc import Iterator

from tickbench.base.words import from_to, number, plural
from tickbench.kinds.bisect import sentences
from tickbench.kinds.bisect.commits import Commits
from tickbench.kinds.bisect.search import Contest
from tickbench.kinds.duels import NoAnswer
from tickbench.kinds.history.params import HistoryParams
from tickbench.kinds.history.survey import Survey
from tickbench.kinds.presentation import Sheet
from tickbench.kinds.section import Chart, Point, Section, Table, Text, aside, spaced, strong
from tickbench.kinds.study import Study
from tickbench.statistics.ratio import Ratio

_METHOD = (
    "Each commit ran beside the first, so that the machine's drift cancels. A step is marked only "
    "once fresh rounds against the commit's parent have confirmed it."
)
_STEP, _MEASURED = "a confirmed step", "measured"


def replayed(study: Study) -> tuple[Commits, Survey]:
    commits, (params,) = Commits(study), study.experiment.configs.values()
    points = HistoryParams.model_validate(params).points
    survey = Survey(commits.bench, len(commits.servers) - 1, points)
    with contextlib.suppress(NoAnswer):
        commits.choose_method()
        survey.run()
    return commits, survey


def history_section(study: Study) -> Section:
    section, sites = Section(f"{study.experiment.name} (history)"), study.by_site()
    for index, (site, own) in enumerate(sites.items()):
        commits, survey = replayed(own)
        where = f"{study.experiment.baseline}, history" + f" on host {site}" * (len(sites) > 1)
        said = (
            *_finding(commits, survey),
            *sentences.of_long_runs(commits),
            sentences.skipped(commits),
        )
        section.findings.append(spaced(strong(f"{where}:"), *said, aside(study.caveat)))
        section.ratios += [sentences.point_of(commits, where, each) for each in _steps(survey)]
        if survey.shifts:
            section.blocks += [_chart(commits, survey, index), _table(commits, survey)]
    section.blocks += [_METHOD, aside(study.caveat)]
    return section


def _steps(survey: Survey) -> list[Contest]:
    found = {search.found.new: search.found for search in survey.searches if search.found}
    return [found[commit] for commit in sorted(found)]


def _finding(commits: Commits, survey: Survey) -> Iterator[Text]:
    if 0 in commits.skipped:
        yield "There is no answer, as the first commit must run. Choose another."
        return
    steps, total = _steps(survey), plural(len(commits.servers), "commit")
    is_over = survey.is_surveyed and all(search.is_over for search in survey.searches)
    found = plural(len(steps), "step") if steps else "no step"
    yield f"In {total}, it found {found}{' so far' * (not is_over)}."
    yield from (sentences.step_found(commits, each) for each in steps)
    if survey.shifts and (ratio := survey.ratio(last := max(survey.shifts))).interval:
        yield (
            f"At {commits.id(last):.7} its {commits.metric.name} was {number(ratio.value)} times "
            f"the first commit's (95% interval {from_to(ratio.interval)})."
        )
    yield "" if is_over else sentences.why_unfinished(commits)


def _marked(survey: Survey) -> set[int]:
    """The first charted commit from each step on."""
    return {min(c for c in survey.shifts if c >= step.new) for step in _steps(survey)}


def _chart(commits: Commits, survey: Survey, index: int) -> Chart:
    marked, within, name = _marked(survey), commits.bench.same_within, commits.study.experiment.name
    dots = [Point("", _MEASURED, f"{commits.name(0):.38}", 1)]
    for commit in survey.shifts:
        ratio, series = survey.ratio(commit), _STEP if commit in marked else _MEASURED
        label = f"{commits.name(commit):.38}"
        dots.append(Point("", series, label, ratio.value or 1, span=ratio.interval))
    return Chart(
        f"{name}.commits" + f"-{index + 1}" * bool(index),
        f"{commits.metric.name.capitalize()} by commit, oldest first",
        "",
        f"ratio to the first commit (shaded: within {within * 100:g}%)",
        dots=dots,
        limits=[1],
        series=[_MEASURED, _STEP],
        caveat=commits.study.caveat,
        has_logarithmic_values=True,
        band=(1 - within, 1 + within),
    )


def _table(commits: Commits, survey: Survey) -> Table:
    notes = commits.skipped | {step.new: _STEP for step in _steps(survey)}

    def row(commit: int) -> list[object]:
        ratio = survey.ratio(commit) if commit in survey.shifts else Ratio()
        span = from_to(ratio.interval) if ratio.interval else ""
        return [commits.name(commit), number(ratio.value), span, notes.get(commit, "")]

    header = ["commit", f"ratio of {commits.metric.name}", "95% interval", "note"]
    return Table(header, [*map(row, sorted({*survey.shifts, *notes}))])


def _rows(studies: list[Study]) -> Iterator[dict[str, object]]:
    for study in (own for whole in studies for own in whole.by_site().values()):
        commits, survey = replayed(study)
        for commit, shifts in survey.shifts.items():
            row = sentences.row_of(commits, "point", commit, survey.ratio(commit))
            yield row | {"against": commits.id(0), "rounds": len(shifts)}
        yield from (sentences.contest_row(commits, "step", each) for each in _steps(survey))
        yield from sentences.skipped_rows(commits)


HISTORY_SHEET = Sheet("history", sentences.COLUMNS, _rows)
