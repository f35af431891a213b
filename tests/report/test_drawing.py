import pytest

from tickbench.kinds.section import Chart, Point
from tickbench.report import drawing


@pytest.mark.slow
def test_several_processes_draw_the_same_pictures(monkeypatch):
    charts = {
        name: Chart(name, name, "mobs", "ms", dots=[Point("panel", "one", 1, ms)])
        for name, ms in (("low", 2), ("high", 30))
    }
    alone = drawing.drawn(charts)
    monkeypatch.setattr(drawing, "_PANELS_PER_PROCESS", 1)
    monkeypatch.setattr(drawing, "usable_cores", lambda: 2)
    monkeypatch.setattr("tickbench.report.charts.draw", None)  # only a fresh process can draw
    assert drawing.drawn(charts) == alone
    assert alone["low"] != alone["high"]
