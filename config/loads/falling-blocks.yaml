# Layers of 16 blocks of sand that fall six blocks. Every two seconds, what has landed is taken away
# and counted, and a new layer is hung up.
needs: [falling_blocks]
cell: [4, 8, 4]
per_cell: 16
build:
  - fill ~ ~ ~ ~3 ~ ~3 minecraft:stone
upkeep_ticks: 40
upkeep:
  - fill ~ ~7 ~ ~3 ~7 ~3 minecraft:sand
proofs:
  - counts: blocks that landed
    read: upkeep
    command: fill ~ ~1 ~ ~3 ~1 ~3 minecraft:air replace minecraft:sand
    per_unit: true
