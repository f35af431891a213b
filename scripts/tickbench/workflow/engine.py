"""Every use of Snakemake's internals. tests/workflow/test_engine.py has a test for each."""

import json
import logging
import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from tickbench.base import paths

ONLY_VARIABLE = "TICKBENCH_ONLY"
_NOTHING_TO_DO = "Nothing to be done"
_PREAMBLE = re.compile(r"Building DAG|Using shell|Assuming unrestricted|host: |Conda env")
_CHATTER = {"workflow_started", "resources_info", "run_info"}
# A job that ends with 1 has said why itself.
_AFTER_A_FAILED_JOB = re.compile(
    r"(?s)Exiting because a job|.*At least one job did not|.*non-zero exit status 1\."
)


@dataclass(frozen=True)
class Engine:
    workflow: Any
    """The Snakefile's global of that name."""

    def is_module(self) -> bool:
        """Only while the Snakefile is being read."""
        return not self.workflow.modifier.is_main_snakefile()

    def config_files(self) -> list[Path]:
        return list(self.workflow.overwrite_configfiles)

    def config_overrides(self) -> dict[str, Any]:
        return dict(self.workflow.config_settings.config)

    def is_dry_run(self) -> bool:
        return bool(self.workflow.output_settings.dryrun)

    def before_the_dag(self, prepare: Callable[[], None]) -> None:
        """Calls `prepare` once Snakemake has chosen its mode, which the Snakefile cannot tell."""
        usual = self.workflow._prepare_dag

        def prepare_dag(*arguments: Any, **options: Any) -> Any:
            prepare()
            return usual(*arguments, **options)

        self.workflow._prepare_dag = prepare_dag

    def runs_jobs(self) -> bool:
        """From `before_the_dag` on. It does not with -n, --dag, --summary and their like."""
        return self.workflow.executor_plugin is not None and not self.workflow.dryrun

    def is_verbose(self) -> bool:
        return bool(self.workflow.output_settings.verbose)

    def hush(self, has_started: Callable[[], bool], when_idle: Callable[[], None]) -> None:
        """Leaves its own log to its file, but for warnings, errors and what an option asks for.

        `when_idle` is called if it has nothing to do, as no handler then is.
        """

        def is_shown(record: logging.LogRecord) -> bool:
            words, event = record.getMessage(), str(getattr(record, "event", ""))
            if words.startswith(_NOTHING_TO_DO):
                print(words, file=sys.stderr)
                when_idle()
                return False
            if not has_started():
                return event not in _CHATTER and not _PREAMBLE.match(words)
            is_echo = event == "job_error" or _AFTER_A_FAILED_JOB.match(words)
            is_grave = record.levelno >= logging.WARNING and not is_echo
            return is_grave or event == "shellcmd" or not self.runs_locally()

        for handler in self.workflow.logger_manager.logger.handlers:
            if handler.name == "DefaultStreamHandler":
                handler.addFilter(is_shown)

    def is_in_job(self) -> bool:
        """A job on a cluster's node reads the Snakefile again."""
        return not self.workflow.is_main_process

    def runs_locally(self) -> bool:
        """Only once the Snakefile has been read: the executor is chosen after that."""
        return bool(self.workflow.local_exec)

    def share_with_commands(self, name: str, value: str) -> None:
        """In a module, a command is printed with the outermost variables, and run with its own."""
        for modifier in self.workflow.modifier_stack:
            modifier.globals[name] = value

    def cap(self, resource: str, amount: int) -> None:
        """Unlike a cap in a profile, it outlasts the user's --resources."""
        self.workflow.register_resource(resource, amount)

    def keep_local_all_but(self, rule: str) -> None:
        """A module's user may have given the rules a prefix."""
        names = (each.name for each in self.workflow.modifier.rules)
        self.workflow.localrules(*(name for name in names if rule not in name))

    def size_jobs_alike(self, rule: str) -> None:
        """Its jobs' resources are worked out once, which otherwise is a quarter of a long dry run.

        Not with --set-resources, since those may depend on the job.
        """

        def once(expand: Callable[..., Any]) -> Callable[..., Any]:
            known: list[Any] = []

            def expand_once(*arguments: Any, **options: Any) -> Any:
                if not known:
                    known.append(expand(*arguments, **options))
                return known[0]

            return expand_once

        if not self.workflow.resource_settings.overwrite_resources:
            for each in (each for each in self.workflow.modifier.rules if rule in each.name):
                each.expand_resources = once(each.expand_resources)

    def stop_limiting_the_job_rate(self) -> None:
        """The limiter wakes once a second for each finished job, and takes CPU from the trials."""
        self.workflow.scheduler.job_rate_limiter = None

    def force(self, files: Iterable[str]) -> None:
        """From an input function: runs the jobs that make these, if the targets need them.

        Snakemake's own triggers look past a checkpoint, and need the folder .snakemake.
        """
        self.workflow.dag.forcefiles.update(files)


def run_snakemake(arguments: list[str], only: Sequence[str] | None = None) -> NoReturn:
    """In this process, so that killing `tickbench` kills the workflow."""
    from snakemake.cli import main  # slow to load

    os.environ[ONLY_VARIABLE] = json.dumps(only or None)
    sys.argv = ["snakemake", "--snakefile", str(paths.WORKFLOW / "Snakefile"), *arguments]
    sys.exit(main())
