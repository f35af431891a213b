"""Python's garbage collector, in processes that mostly load libraries."""

import atexit
import gc


def collect_rarely() -> None:
    """Makes Python's garbage collector run rarely, since each run walks all that is loaded."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
