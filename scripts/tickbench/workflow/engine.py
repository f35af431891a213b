"""Every use of Snakemake's internals. tests/workflow/test_engine.py has a test for each."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from tickbench.base import paths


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

    def stop_limiting_the_job_rate(self) -> None:
        """The limiter wakes once a second for each finished job, and takes CPU from the trials."""
        self.workflow.scheduler.job_rate_limiter = None

    def force(self, files: Iterable[str]) -> None:
        """From an input function: runs the jobs that make these, if the targets need them.

        Snakemake's own triggers look past a checkpoint, and need the folder .snakemake.
        """
        self.workflow.dag.forcefiles.update(files)


def run_snakemake(arguments: list[str]) -> NoReturn:
    """In this process, so that killing `tickbench` kills the workflow."""
    from snakemake.cli import main  # slow to load

    sys.argv = ["snakemake", "--snakefile", str(paths.WORKFLOW / "Snakefile"), *arguments]
    sys.exit(main())
