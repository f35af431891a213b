# Dropped items, 250 to a floor and out of the players' reach. Each has data of its own, so that they
# search for others to merge with and never find one. Their age lets them last for half an hour.
minecraft: "1.20.5"
needs: [items]
cell: [16, 5, 16]
per_cell: 250
activation_range: 16  # beyond it, Spigot and Paper tick an item once in four ticks
build:
  - fill ~ ~ ~ ~15 ~ ~15 minecraft:stone
  - 'summon minecraft:item ~0.5 ~1 ~0.5 {Age:-32768s,Item:{id:"minecraft:dirt",count:1}}'
populate:
  - 'summon minecraft:item {spot} {Age:-32767s,Item:{id:"minecraft:stone",count:1,components:{"minecraft:custom_data":{n:{n}}}}}'
# Items at rest show nothing, so the one in the corner is lifted and must fall again.
upkeep:
  - execute positioned ~ ~1 ~ run tp @e[type=minecraft:item,dx=0,dy=3,dz=0] ~0.5 ~2.5 ~0.5
proofs:
  - counts: items
    command: execute positioned ~1 ~1 ~1 if entity @e[type=minecraft:item,dx=14,dy=0,dz=14]
    per_unit: true
  - counts: lifted items that fell again
    read: upkeep
    command: execute positioned ~ ~1 ~ if entity @e[type=minecraft:item,dx=0,dy=0,dz=0]
