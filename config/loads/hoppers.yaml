# Lines of four hoppers that carry stone from a full barrel to an empty one. Three of each four are
# uncovered, and so also look for dropped items.
minecraft: "1.20.5"
needs: [hoppers]
cell: [5, 2, 1]
per_cell: 4
settle_ticks: 40
lasts_ticks: 13000  # 1,728 items, one in eight ticks
build:
  - setblock ~4 ~ ~ minecraft:barrel
  - fill ~ ~ ~ ~3 ~ ~ minecraft:hopper[facing=east]
  - setblock ~ ~1 ~ minecraft:barrel{Items:{stacks}}
proofs:
  - counts: items that came through a line of hoppers
    read: gain
    command: execute if items block ~4 ~ ~ container.* *
    expect: 0.125
