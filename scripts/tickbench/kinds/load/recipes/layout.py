"""Where the cells of each load stand: in layers above the pens, dealt out among them in turn."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tickbench.kinds.load.recipes.model import LoadProof, LoadRecipe
from tickbench.kinds.pens import FLOOR_Y, ROOF_Y, Pen

_FIRST_Y = ROOF_Y + 4  # fighters stand on the roof
_CELLS_READ = 64


@dataclass(frozen=True)
class Cell:
    pen: Pen
    corner: tuple[int, int, int]
    size: tuple[int, int, int]
    units: range

    def placed(self, command: str) -> str:
        x, y, z = self.corner
        command = command.replace("{side}", str(self.size[0] - 1))
        # With a whole number the game would take the middle of the block.
        return self.pen.within(f"execute positioned {x}.0 {y}.0 {z}.0 run {command}")

    def expected(self, proof: LoadProof) -> float:
        return proof.expect * (len(self.units) if proof.per_unit else 1)


@dataclass(frozen=True)
class Plot:
    """One load, with its cells laid out over the pens."""

    name: str
    recipe: LoadRecipe
    cells: list[Cell]

    @property
    def sample(self) -> list[Cell]:
        """The cells that are read at the ends of the window: the first, last and some between."""
        last = len(self.cells) - 1
        places = {round(last * step / (_CELLS_READ - 1)) for step in range(_CELLS_READ)}
        return [self.cells[place] for place in sorted(places)]

    def purpose(self, proof: LoadProof, when: str) -> str:
        """The label of the batches of commands that read this proof."""
        return f"{self.name}, proof {self.recipe.proofs.index(proof) + 1}, {when}"


def top_of(
    counts: Mapping[str, int], recipes: Mapping[str, LoadRecipe], pens: int, pen_size: int
) -> int:
    """The first free y above all the loads."""
    return _FIRST_Y + sum(_height(recipes[n], c, pens, pen_size) for n, c in counts.items())


def plots_of(
    counts: Mapping[str, int], recipes: Mapping[str, LoadRecipe], pens: Sequence[Pen]
) -> list[Plot]:
    plots, y = [], _FIRST_Y
    for name, count in counts.items():
        recipe = recipes[name]
        cells = _stacked(recipe, count, pens, y) if recipe.cell else _in_pens(count, pens)
        plots.append(Plot(name, recipe, cells))
        y += _height(recipe, count, len(pens), pens[0].size)
    return plots


def _height(recipe: LoadRecipe, count: int, pens: int, pen_size: int) -> int:
    if not recipe.cell:
        return 0
    width, height, depth = recipe.cell
    side = _side(recipe, pen_size)
    per_layer = pens * (side // width) * (side // depth) * recipe.per_cell
    return height * math.ceil(count / per_layer)


def _side(recipe: LoadRecipe, pen_size: int) -> int:
    """The side of the square in the middle of a pen that its cells may take."""
    return min(pen_size, 2 * (recipe.activation_range or pen_size))


def _in_pens(count: int, pens: Sequence[Pen]) -> list[Cell]:
    cells = []
    for index, pen in enumerate(pens[:count]):
        (x, z), size = pen.corner, (pen.size, ROOF_Y - FLOOR_Y, pen.size)
        cells.append(Cell(pen, (x, FLOOR_Y, z), size, range(index, count, len(pens))))
    return cells


def _stacked(recipe: LoadRecipe, count: int, pens: Sequence[Pen], bottom: int) -> list[Cell]:
    assert recipe.cell
    (width, height, depth), cells = recipe.cell, []
    for index, first in enumerate(range(0, count, recipe.per_cell)):
        place, pen = index // len(pens), pens[index % len(pens)]
        side = _side(recipe, pen.size)
        place, column = divmod(place, side // width)
        layer, row = divmod(place, side // depth)
        x, z = pen.x - side // 2, pen.z - side // 2
        corner = x + column * width, bottom + layer * height, z + row * depth
        end = first + recipe.per_cell
        units = range(first, min(end, count) if recipe.populate else end)
        cells.append(Cell(pen, corner, recipe.cell, units))
    return cells
