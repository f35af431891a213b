"""What holds the heap: a JVM's class histogram, and a real snapshot of Node."""

import subprocess

import pytest

from tickbench.servers.tools import node_program
from tickbench.trials.memory.jvm import read_histogram

HISTOGRAM = """4242:
 num     #instances         #bytes  class name (module)
-------------------------------------------------------
   1:            12         900000  [Ljdk.internal.vm.FillerElement; (java.base@25)
   2:           100           4000  [[J (java.base@25)
   3:            10            240  [Lgame.Section;
   4:             3             72  game.Chunk
   5:             1             24  game.Chunk
Total           126         904336
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_histogram_without_the_collectors_padding(line_end):
    sizes = read_histogram(HISTOGRAM.replace("\n", line_end))
    assert sizes == {"long[][]": 4000, "game.Section[]": 240, "game.Chunk": 96}


def test_a_histogram_that_is_cut_short_is_not_a_small_heap():
    assert not read_histogram(HISTOGRAM.partition("Total")[0])


@pytest.mark.slow
def test_buffers_count_for_the_class_that_holds_them(installed, tmp_path):
    from tickbench.trials.memory.snapshot import bytes_by_holder

    installed("node")
    script = """
        class Light { arrays = new Map([[0, { data: new Uint8Array(2 ** 20) }]]) }
        class Column { light = new Light(); blocks = [Buffer.alloc(2 ** 18)] }
        globalThis.world = Array.from({ length: 16 }, () => new Column())
        require('v8').writeHeapSnapshot('heap')
    """
    subprocess.run([node_program(), "-e", script], cwd=tmp_path, check=True)
    sizes = bytes_by_holder(tmp_path / "heap")
    assert sizes["Light"] == pytest.approx(16 * 2**20, rel=0.01)
    assert sizes["Column"] == pytest.approx(4 * 2**20, rel=0.01)
