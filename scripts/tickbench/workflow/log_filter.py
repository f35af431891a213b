"""Keeps Snakemake's own log off the terminal, but for warnings and what an option asks for."""

import logging
import re
import sys
from collections.abc import Callable

_NOTHING_TO_DO = "Nothing to be done"
_PREAMBLE = re.compile(r"Building DAG|Using shell|Assuming unrestricted|host: |Conda env")
_CHATTER = {"workflow_started", "resources_info", "run_info"}
# A job that ends with 1 has said why itself.
_AFTER_A_FAILED_JOB = re.compile(
    r"(?s)Exiting because a job|.*At least one job did not|.*non-zero exit status 1\."
)


def filter_log(
    has_started: Callable[[], bool], is_local: Callable[[], bool], when_idle: Callable[[], None]
) -> None:
    """Installs the filter. `when_idle` is called if there is nothing to do: no handler is then."""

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
        return is_grave or event == "shellcmd" or not is_local()

    for handler in logging.getLogger("snakemake.logging").handlers:
        if isinstance(handler, logging.StreamHandler) and handler.stream in (
            sys.stdout,
            sys.stderr,
        ):
            handler.addFilter(is_shown)
