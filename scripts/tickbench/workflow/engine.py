"""Every use of Snakemake's internals. tests/workflow/test_engine.py has a test for each."""

import json
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from tickbench.base import paths

ONLY_VARIABLE = "TICKBENCH_ONLY"


@dataclass(frozen=True)
class Engine:
    """Access to Snakemake's internals. docs/architecture.md gives the reason for each."""

    workflow: Any
    """The Snakefile's global of that name."""

    def is_module(self) -> bool:
        """Whether another workflow includes ours. This holds only while the Snakefile is read."""
        return not self.workflow.modifier.is_main_snakefile()

    def config_files(self) -> list[Path]:
        return list(self.workflow.overwrite_configfiles)

    def config_overrides(self) -> dict[str, Any]:
        return dict(self.workflow.config_settings.config)

    def is_dry_run(self) -> bool:
        return bool(self.workflow.output_settings.dryrun)

    def runs_jobs(self) -> bool:
        """Whether jobs will run: not with -n, --dag or --report. Only input functions may ask."""
        return self.workflow.executor_plugin is not None and not self.workflow.dryrun

    def is_verbose(self) -> bool:
        return bool(self.workflow.output_settings.verbose)

    def is_in_job(self) -> bool:
        """Whether this is a job on a cluster's node, which reads the Snakefile again."""
        return not self.workflow.is_main_process

    def runs_locally(self) -> bool:
        """Whether jobs run on this machine.
        That is known only after the Snakefile has been read."""
        return bool(self.workflow.local_exec)

    def cap(self, resource: str, amount: int) -> None:
        """Caps a resource. Unlike a cap in a profile, this one outlasts the user's --resources."""
        self.workflow.register_resource(resource, amount)

    def stop_limiting_the_job_rate(self) -> None:
        """Drops the rate limiter, which wakes each second for each finished job and takes CPU."""
        self.workflow.scheduler.job_rate_limiter = None


def run_snakemake(arguments: list[str], only: Sequence[str] | None = None) -> NoReturn:
    """Runs Snakemake in this process, so that killing `tickbench` kills the workflow."""
    from snakemake.cli import main  # slow to load

    os.environ[ONLY_VARIABLE] = json.dumps(only or None)
    sys.argv = ["snakemake", "--snakefile", str(paths.WORKFLOW / "Snakefile"), *arguments]
    sys.exit(main())
