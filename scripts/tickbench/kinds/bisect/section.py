"""Which commit is at fault: in the summary, and in bisect.csv."""

import contextlib
import math
from collections.abc import Iterator
from statistics import fmean

from tickbench.base.words import number
from tickbench.kinds.bisect import sentences
from tickbench.kinds.bisect.commits import Commits
from tickbench.kinds.bisect.search import Bisection, StepSearch
from tickbench.kinds.duels import NoAnswer
from tickbench.kinds.presentation import Sheet
from tickbench.kinds.section import Section, Table, Text, aside, detail, spaced, strong
from tickbench.kinds.study import Study

_MOST_OF_IT = 0.6


def replayed(study: Study) -> tuple[Commits, Bisection]:
    commits = Commits(study)
    bisection = Bisection(commits.bench, len(commits.servers) - 1)
    with contextlib.suppress(NoAnswer):
        commits.choose_method()
        bisection.run()
    return commits, bisection


def bisect_section(study: Study) -> Section:
    section, sites = Section(f"{study.experiment.name} (bisect)"), study.by_site()
    for site, own in sites.items():
        commits, bisection = replayed(own)
        where = f"{study.experiment.baseline}, bisected" + f" on host {site}" * (len(sites) > 1)
        said = (
            *_finding(commits, bisection),
            *sentences.of_long_runs(commits),
            sentences.skipped(commits),
        )
        section.findings.append(spaced(strong(f"{where}:"), *said, aside(study.caveat)))
        if search := bisection.search:
            contests = filter(None, [bisection.ends, search.found])
            section.ratios += [sentences.point_of(commits, where, each) for each in contests]
            section.blocks += ["The rounds after those of the two ends:", _table(commits, search)]
    section.blocks.append(aside(study.caveat) or "It follows first parents only.")
    return section


def _finding(commits: Commits, bisection: Bisection) -> Iterator[Text]:
    ends, search = bisection.ends, bisection.search
    whole = f"At {commits.id(ends.new):.7}, {sentences.measured(commits, ends)}."
    if not search:
        if not commits.bench.can_run(ends.new, ends.old):
            yield "There is no answer, as both ends must run. Choose others."
        elif commits.verdict(ends) == "same":
            yield ["The two ends are the ", strong("same"), f", so no commit is at fault. {whole}"]
        else:
            yield f"The two ends cannot be told apart yet. {whole * bool(ends.shifts)}".strip()
            yield sentences.why_unfinished(commits)
    elif found := search.found:
        yield from (sentences.step_found(commits, found), detail(whole))
        if fmean(found.shifts) / search.size < _MOST_OF_IT:
            yield "That seems to be only a part of the change: 'tickbench history' looks for more."
    elif search.is_over:
        yield f"No one commit could be shown to cause it, so it may be spread over several. {whole}"
    else:
        chances = search.chances()
        likeliest = commits.name(max(chances, key=chances.__getitem__))
        yield f"No commit is confirmed yet; the likeliest is {likeliest}. {whole}"
        yield sentences.why_unfinished(commits)


def _table(commits: Commits, search: StepSearch) -> Table:
    return Table(
        ["commit", "against", f"ratio of {commits.metric.name}"],
        [
            [commits.name(each.new), f"{commits.id(each.old):.7}", number(math.exp(each.shift))]
            for each in search.rounds
        ],
    )


def _rows(studies: list[Study]) -> Iterator[dict[str, object]]:
    for study in (own for whole in studies for own in whole.by_site().values()):
        commits, bisection = replayed(study)
        yield sentences.contest_row(commits, "ends", bisection.ends)
        search = bisection.search
        for contest in search.contests.values() if search else []:
            role = "step" if search and contest is search.found else "suspect"
            yield sentences.contest_row(commits, role, contest)
        yield from sentences.skipped_rows(commits)


BISECT_SHEET = Sheet("bisect", sentences.COLUMNS, _rows)
