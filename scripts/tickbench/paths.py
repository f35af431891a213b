"""A workflow that uses tickbench as a module finds its Snakefile in `WORKFLOW`."""

from tickbench.base.paths import WORKFLOW

__all__ = ["WORKFLOW"]
