"""Python's garbage collector, in processes that mostly load libraries."""

import atexit
import gc


def collect_rarely() -> None:
    """Frequent collections would keep walking all that is loaded, and so would the one at exit."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
