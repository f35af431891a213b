"""Draws a summary's pictures, on several cores where they are many."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor

from tickbench.base.machine import usable_cores
from tickbench.kinds.section import Chart, Picture

# A process takes as long to load plotnine as to draw about 15 panels.
_PANELS_PER_PROCESS, _MOST_PROCESSES = 30, 8


def drawn(pictures: Mapping[str, Picture]) -> dict[str, bytes]:
    panels = sum(map(_panels_in, pictures.values()))
    processes = min(panels // _PANELS_PER_PROCESS, usable_cores(), _MOST_PROCESSES)
    if processes < 2:
        return {key: _draw(each) for key, each in pictures.items()}
    with ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), _serve) as pool:
        return dict(zip(pictures, pool.map(_draw, pictures.values()), strict=True))


def _panels_in(picture: Picture) -> int:
    if not isinstance(picture, Chart):
        return 0
    return len({point.panel for point in (*picture.dots, *picture.lines, *picture.bars)})


def _draw(picture: Picture) -> bytes:
    from tickbench.report import charts  # slow to load, and not every summary has one

    return charts.draw(picture)


def _serve() -> None:
    """Sets a drawing process up to ignore Ctrl-C, and to end when its parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent

    def follow() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=follow, daemon=True).start()
