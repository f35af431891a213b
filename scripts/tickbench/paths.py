"""The public paths. A workflow that uses tickbench as a module finds its Snakefile here."""

from tickbench.base.paths import CHARTS, REPORT, RESULTS, SUMMARY, TABLES, TRIALS, WORKFLOW, cache

__all__ = ["CHARTS", "REPORT", "RESULTS", "SUMMARY", "TABLES", "TRIALS", "WORKFLOW", "cache"]
