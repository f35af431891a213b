"""SUMMARY.md, report.html and their pictures, by their addresses."""

from tickbench.analysis.results import Results
from tickbench.analysis.sections.summary import summary_of
from tickbench.base import paths
from tickbench.kinds.section import Picture
from tickbench.planning.runs import Run
from tickbench.report.html import html_of
from tickbench.report.markdown import markdown_of
from tickbench.report.pictures import pictures_in


def summary_files(run: Run, results: Results, to_evidence: str = "") -> dict[str, bytes]:
    sections = summary_of(run, results)
    pictures = {address: _drawn(each) for address, each in pictures_in(sections).items()}
    return pictures | {
        paths.REPORT.name: html_of(results, sections, pictures).encode(),
        paths.SUMMARY.name: markdown_of(sections, to_evidence).encode(),
    }


def _drawn(picture: Picture) -> bytes:
    from tickbench.report import charts  # slow to load, and not every summary has one

    return charts.draw(picture)
