"""Where the groups and their loads stand."""

import math

from tickbench.kinds.load.params import LoadParams
from tickbench.kinds.load.recipes.layout import Plot, plots_of
from tickbench.kinds.pens import FLOOR_Y, OVERWORLD, Group, Pen


def lay_out(params: LoadParams) -> list[Group]:
    roles, dimensions = params.roles, params.dimensions or [OVERWORLD]
    columns = math.ceil(math.sqrt(params.groups))

    def offset(position: int) -> int:
        return (2 * position - columns + 1) * params.spacing // 2

    def group(index: int) -> Group:
        bots = [f"g{index}b{bot}" for bot in range(params.bots_per_group)]
        dimension = dimensions[index % len(dimensions)]
        if params.positions:
            return Group(bots, *params.positions[index], roles=roles, dimension=dimension)
        mobs = params.mobs // params.groups + (index < params.mobs % params.groups)
        x, z = offset(index % columns), offset(index // columns)
        if "exploring" in roles:
            return Group(bots, x, FLOOR_Y + 1, z, roles=roles, dimension=dimension)
        return Pen(bots, x, FLOOR_Y + 1, z, params.pen_size, mobs, roles=roles, dimension=dimension)

    return [group(index) for index in range(params.groups)]


def plots_over(groups: list[Group], params: LoadParams) -> list[Plot]:
    pens = [group for group in groups if isinstance(group, Pen)]
    return plots_of(params.load_counts, params.recipes, pens)


def rejoiners_of(params: LoadParams) -> set[str]:
    return {bot for group in lay_out(params) for bot in group.doing("rejoining")}
