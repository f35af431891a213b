"""The settled heap of a JVM, from its class histogram."""

import pytest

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
