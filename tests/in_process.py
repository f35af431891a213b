"""Runs the workflow's jobs in the test's own process, which has their libraries loaded already.

Snakemake and its jobs spend about ten seconds a run on imports. Tests that are not about the
workflow itself spare them here. The trials, their servers and the results are as real as ever.
"""

import contextlib
import io
import os
import sys
import tempfile
from unittest import mock

from tickbench import cli
from tickbench.analysis.next_trials import current_plan, pending_trials
from tickbench.base.errors import UserError, explain
from tickbench.planning.prerequisites import needed_for
from tickbench.planning.runs import Run
from tickbench.planning.sheets import table_names
from tickbench.planning.sources import Sources
from tickbench.system.child import tell_reaper
from tickbench.workflow.jobs import JOBS


def run_jobs(project, *, code=0, charts=False):
    """Set-up, trials, the tables and the summary. Returns what they printed.

    `code` is what the workflow would exit with. Without `charts`, their files are empty.
    """
    with _inside(project, code) as output, _drawing(charts):
        try:
            plan = current_plan(Sources(), for_real=True)
            Run(plan=plan).save()
            for needed in needed_for(plan, plan.trials.values()).values():
                needed.install()
            for trial in plan.trials.values():
                trial.folder.mkdir(parents=True, exist_ok=True)
                JOBS["trial"](trial.id)
            for stage in (stage for stage, names in table_names(plan).items() if names):
                JOBS["reduce"](stage)
            JOBS["summarise"]()
        except UserError as error:
            sys.exit(explain(error))
        sys.exit(bool(pending_trials(plan)))
    return output.getvalue()


def tickbench(project, *arguments, code=0):
    """Any command but `run` and `retry`, which start Snakemake."""
    with _inside(project, code) as output, mock.patch("sys.argv", ["tickbench", *arguments]):
        cli.main()
    return output.getvalue()


@contextlib.contextmanager
def _inside(project, code):
    tell_reaper("forget", 0)  # It stays for good, so it must not start in the project's folder.
    output = io.StringIO()
    with (
        contextlib.chdir(project.folder),
        mock.patch.dict(os.environ, project.environment),
        mock.patch.object(tempfile, "tempdir", None),  # to find this worker's machine lock
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(output),
    ):
        try:
            yield output
        except SystemExit as end:
            is_message = isinstance(end.code, str)
            print(end.code if is_message else "")
            assert (1 if is_message else end.code or 0) == code, output.getvalue()


def _drawing(for_real):
    if for_real:
        return contextlib.nullcontext()
    return mock.patch("tickbench.report.charts.draw", lambda picture: b"")
