"""Ways to hold a world's sections and light in memory."""

from kernels.storage.blocks import WIDTHS, Sections
from kernels.storage.light import Light
from kernels.storage.store import CELLS, Store

__all__ = ["CELLS", "WIDTHS", "Light", "Sections", "Store"]
