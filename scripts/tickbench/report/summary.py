"""SUMMARY.md, report.html and their pictures, by their addresses."""

from tickbench.analysis.results import Results
from tickbench.analysis.sections.summary import summary_of
from tickbench.base import paths
from tickbench.planning.runs import Run
from tickbench.report.drawing import drawn
from tickbench.report.html import html_of
from tickbench.report.markdown import markdown_of
from tickbench.report.pictures import pictures_in
from tickbench.report.screens import ANSWERS, Answers
from tickbench.report.sharing import cleaned_picture, cleaner_for


def summary_files(
    run: Run, results: Results, to_evidence: str = "", with_gist: bool = False
) -> dict[str, bytes]:
    summary, clean = summary_of(run, results), cleaner_for(results)
    sections = summary.sections
    pictures = drawn({key: cleaned_picture(it, clean) for key, it in pictures_in(sections).items()})
    files = pictures | {
        paths.REPORT.name: html_of(results, sections, pictures, clean).encode(),
        paths.SUMMARY.name: markdown_of(sections, to_evidence).encode(),
    }
    gist = Answers.of(summary.findings, summary.troubles, summary.warnings)
    return files | ({ANSWERS.name: gist.model_dump_json().encode()} if with_gist else {})
