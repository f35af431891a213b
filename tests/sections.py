"""A section as its reader meets it in SUMMARY.md."""

from types import SimpleNamespace

from tickbench.kinds.section import Section
from tickbench.report import charts
from tickbench.report.markdown import line, markdown_of
from tickbench.report.pictures import pictures_in


def as_markdown(section):
    def block(each):
        return markdown_of([Section("", blocks=[each])]).split("\n\n", 2)[2].strip()

    return SimpleNamespace(
        findings=list(map(line, section.findings)),
        not_run=list(map(line, section.not_run)),
        blocks=[block(each) for each in section.blocks if each],
        draw=lambda name: charts.draw(pictures_in([section])[f"charts/{name}"]),
    )
