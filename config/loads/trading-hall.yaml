# Villagers in closed booths, each beside a composter of its own.
needs: [villagers]
cell: [4, 4, 3]
settle_ticks: 300
build:
  - fill ~ ~ ~ ~3 ~3 ~2 minecraft:stone hollow
  - setblock ~3 ~1 ~1 minecraft:composter
populate:
  - summon minecraft:villager ~1.5 ~1 ~1.5
proofs:
  - counts: villagers that had taken their job
    command: 'execute if entity @e[type=minecraft:villager,dx=3,dy=3,dz=2,nbt={VillagerData:{profession:"minecraft:farmer"}}]'
