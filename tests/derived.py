"""What tickbench derives from the results in the working folder, with no workflow around it."""

import csv

from tickbench.analysis.cells import cells_of
from tickbench.analysis.results import Results
from tickbench.analysis.sections.findings import comparison_finding
from tickbench.analysis.verdicts import compare
from tickbench.base import paths
from tickbench.planning.runs import Run
from tickbench.report.markdown import line
from tickbench.report.output import Output
from tickbench.report.summary import summary_files
from tickbench.report.tables import table_files


def outcomes_of(plan):
    return Results(plan).outcomes


def study_of(plan, index=0):
    return Results(plan).studies[plan.experiments[index].name]


def cells(plan, index=0):
    return cells_of(study_of(plan, index))


def comparisons_of(plan):
    return compare(Results(plan), study_of(plan))


def finding_of(plan, comparison):
    return line(comparison_finding(plan, comparison, many_hosts=False))


def write_tables(plan):
    Output("tables").replace(table_files(Results(plan)))


def write_summary(plan):
    """With the tables and the report. Returns its text."""
    write_tables(plan)
    Output("summary").replace(summary_files(Run(id="first", plan=plan), Results(plan)))
    return paths.SUMMARY.read_text(encoding="utf-8")


def table(name, folder=paths.RESULTS):
    with (folder / paths.TABLES.name / f"{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))
