"""Where the groups stand."""

import math

from tickbench.kinds.load.params import LoadParams
from tickbench.kinds.pens import FLOOR_Y, Group, Pen


def lay_out(params: LoadParams) -> list[Group]:
    columns = math.ceil(math.sqrt(params.groups))

    def offset(position: int) -> int:
        return (2 * position - columns + 1) * params.spacing // 2

    def group(index: int) -> Group:
        bots = [f"g{index}b{bot}" for bot in range(params.bots_per_group)]
        if params.positions:
            return Group(bots, *params.positions[index])
        mobs = params.mobs // params.groups + (index < params.mobs % params.groups)
        x, z = offset(index % columns), offset(index // columns)
        if params.activity == "exploring":
            return Group(bots, x, FLOOR_Y + 1, z)
        return Pen(bots, x, FLOOR_Y + 1, z, params.pen_size, mobs)

    return [group(index) for index in range(params.groups)]
