# Cows, 24 to a stall of six blocks square, where they stroll and push each other.
needs: [animals]
cell: [8, 4, 8]
per_cell: 24
build:
  - fill ~ ~ ~ ~7 ~3 ~7 minecraft:stone hollow
populate:
  - summon minecraft:cow {spot}
proofs:
  - counts: cows
    command: execute if entity @e[type=minecraft:cow,dx=7,dy=3,dz=7]
    per_unit: true
