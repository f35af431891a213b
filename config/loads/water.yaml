# Sources that each flood a basin of seven blocks square in 30 ticks. Every three seconds the water is
# taken away and counted, and the source is set again.
needs: [fluids]
cell: [9, 3, 9]
build:
  - fill ~ ~ ~ ~8 ~2 ~8 minecraft:stone hollow
upkeep:
  - setblock ~4 ~1 ~4 minecraft:water
proofs:
  - counts: flooded blocks
    read: upkeep
    command: fill ~1 ~1 ~1 ~7 ~1 ~7 minecraft:air replace minecraft:water
    expect: 49
