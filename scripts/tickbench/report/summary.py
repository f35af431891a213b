"""SUMMARY.md, report.html and their pictures, by their addresses."""

from tickbench.analysis.results import Results
from tickbench.analysis.sections.summary import summary_of, troubles_of
from tickbench.base import paths
from tickbench.planning.runs import Run
from tickbench.report.drawing import drawn
from tickbench.report.html import html_of
from tickbench.report.markdown import markdown_of
from tickbench.report.pictures import pictures_in
from tickbench.report.screens import ANSWERS, Answers
from tickbench.report.sharing.results import SharedResults


def summary_files(
    run: Run, results: Results, to_evidence: str = "", with_gist: bool = False
) -> dict[str, bytes]:
    shared = SharedResults.of(results)
    summary = summary_of(run.id, shared)
    pictures = drawn(pictures_in(summary.sections))
    files = pictures | {
        paths.REPORT.name: html_of(shared, summary.sections, pictures).encode(),
        paths.SUMMARY.name: markdown_of(summary.sections, to_evidence).encode(),
    }
    if with_gist:
        # The terminal is not passed on, so it names a winning setting and a cause in full.
        servers = results.plan.servers.items()
        if any(server.variant != shared.plan.servers[name].variant for name, server in servers):
            summary = summary_of(run.id, results)
        gist = Answers.of(summary.findings, troubles_of(results), summary.warnings)
        files[ANSWERS.name] = gist.model_dump_json().encode()
    return files
