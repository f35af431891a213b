"""What `bisect` and `history` both say of commits, in the summary and in their tables."""

from collections.abc import Iterator

from tickbench.base.words import estimate, from_to, number, plural
from tickbench.kinds.bisect.commits import Commits
from tickbench.kinds.bisect.search import Contest
from tickbench.kinds.long_runs import freezes_in_words
from tickbench.kinds.section import Point, Text, strong
from tickbench.statistics.ratio import Ratio

COLUMNS: dict[str, type] = {
    **dict.fromkeys(("experiment", "commit", "against", "role", "metric"), str),
    **dict.fromkeys(("ratio", "ci_low", "ci_high"), float),
    "verdict": str,
    "rounds": int,
    **dict.fromkeys(("description", "host", "caveat"), str),
}
_SKIPPED_NAMED = 3


def measured(commits: Commits, contest: Contest) -> str:
    ratio = contest.ratio
    span = f" (95% interval {from_to(ratio.interval)})" if ratio.interval else ""
    return (
        f"its {commits.metric.name} was {number(ratio.value)} times that of "
        f"{commits.id(contest.old):.7}{span}, in {plural(len(contest.shifts), 'round')}"
    )


def step_found(commits: Commits, contest: Contest) -> Text:
    between = [f"{commits.id(each):.7}" for each in range(contest.old + 1, contest.new)]
    doubt = f" The cause may also be {' or '.join(between)}, which could not be measured."
    return [
        "It became ",
        strong(commits.verdict(contest)),
        " at ",
        strong(commits.name(contest.new)),
        f": {measured(commits, contest)} of their own.{doubt * bool(between)}",
    ]


def of_long_runs(commits: Commits) -> Iterator[str]:
    if not commits.estimate:
        return
    ratio = commits.estimate.ratio
    if commits.needs_long_runs:
        yield (
            "Short rounds miss how the two ends differ, so each round is a long run. The first "
            f"two had a ratio of {estimate(ratio.value, ratio.interval)}."
        )
    for end, run in zip(("last", "first"), commits.long_runs, strict=True):
        if frozen := freezes_in_words(run.assessment.freezes, run):
            yield f"The {end} commit freezes {frozen}."


def skipped(commits: Commits) -> str:
    named = [f"{commits.name(each)} {why}" for each, why in sorted(commits.skipped.items())]
    more = f"; and {len(named) - _SKIPPED_NAMED} more" * (len(named) > _SKIPPED_NAMED)
    return f"Skipped: {'; '.join(named[:_SKIPPED_NAMED])}{more}." if named else ""


def why_unfinished(commits: Commits) -> str:
    if commits.duels.is_out_of_time:
        return "Its time ran out: raise 'minutes' to carry on."
    return "Too few rounds were valid, or they have yet to run."


def point_of(commits: Commits, where: str, contest: Contest) -> Point:
    name = f"{where}: {commits.id(contest.new):.7} ÷ {commits.id(contest.old):.7}"
    ratio = contest.ratio
    return Point("", commits.verdict(contest), name, ratio.value or 1, span=ratio.interval)


def row_of(
    commits: Commits, role: str, commit: int, ratio: Ratio | None = None
) -> dict[str, object]:
    low, high = (ratio and ratio.interval) or (None, None)
    return {
        "experiment": commits.study.experiment.name,
        "commit": commits.id(commit),
        "role": role,
        "metric": commits.metric.column,
        "ratio": ratio and ratio.value,
        "ci_low": low,
        "ci_high": high,
        "description": commits.name(commit),
        "host": commits.study.hosts or None,
        "caveat": commits.study.caveat or None,
    }


def contest_row(commits: Commits, role: str, contest: Contest) -> dict[str, object]:
    return row_of(commits, role, contest.new, contest.ratio) | {
        "against": commits.id(contest.old),
        "verdict": commits.verdict(contest),
        "rounds": len(contest.shifts),
    }


def skipped_rows(commits: Commits) -> Iterator[dict[str, object]]:
    return (row_of(commits, "skipped", commit) for commit in sorted(commits.skipped))
