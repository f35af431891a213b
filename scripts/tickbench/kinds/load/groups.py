"""Where the groups and their loads stand."""

import math
from collections.abc import Sequence

from tickbench.kinds.load.params import LoadParams
from tickbench.kinds.load.recipes.layout import Plot, plots_of
from tickbench.kinds.pens import FLOOR_Y, OVERWORLD, Group, Pen
from tickbench.servers.server import Server

# A new world's spawn is within about 2,600 blocks of the origin, and regions that come within some
# 2,000 blocks merge. Folia parts them only after much of a region has unloaded, which may be never.
_CLEAR_OF_THE_SPAWN = 5000
# Grids of about the same size get the same middle, so that one pregenerated square serves them all.
_SHIFT_STEP = 4096


def placement_for(servers: Sequence[Server]) -> dict[str, object]:
    return {"far_from_spawn": True} if any(server.has_regions for server in servers) else {}


def lay_out(params: LoadParams) -> list[Group]:
    roles, dimensions = params.roles, params.dimensions or [OVERWORLD]
    columns = math.ceil(math.sqrt(params.groups))

    def offset(position: int) -> int:
        return (2 * position - columns + 1) * params.spacing // 2

    shift = _SHIFT_STEP * math.ceil((_CLEAR_OF_THE_SPAWN - offset(0)) / _SHIFT_STEP)
    middle = shift if params.far_from_spawn else 0

    def group(index: int) -> Group:
        bots = [f"g{index}b{bot}" for bot in range(params.bots_per_group)]
        dimension = dimensions[index % len(dimensions)]
        if params.positions:
            return Group(bots, *params.positions[index], roles=roles, dimension=dimension)
        mobs = params.mobs // params.groups + (index < params.mobs % params.groups)
        x, z = middle + offset(index % columns), offset(index // columns)
        if "exploring" in roles:
            return Group(bots, x, FLOOR_Y + 1, z, roles=roles, dimension=dimension)
        return Pen(bots, x, FLOOR_Y + 1, z, params.pen_size, mobs, roles=roles, dimension=dimension)

    return [group(index) for index in range(params.groups)]


def plots_over(groups: list[Group], params: LoadParams) -> list[Plot]:
    pens = [group for group in groups if isinstance(group, Pen)]
    return plots_of(params.load_counts, params.recipes, pens)


def rejoiners_of(params: LoadParams) -> set[str]:
    return {bot for group in lay_out(params) for bot in group.doing("rejoining")}
