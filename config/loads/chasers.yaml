# Zombies in the pens, after the bots, which are put into survival mode and kept from harm.
needs: [chasing]
settle_ticks: 100
populate:
  - summon minecraft:zombie {spot} {PersistenceRequired:1b}
proofs:
  - counts: zombies
    command: execute if entity @e[type=minecraft:zombie,dx={side},dy=5,dz={side}]
    per_unit: true
  - counts: blows from zombies that reached a player
    read: blows
    expect: 0.01  # one in five seconds. A player who stands among them takes ten
