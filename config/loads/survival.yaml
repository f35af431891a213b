# One player's share of a survival server, so its `count` is the number of players. The amounts are
# our own estimate, and no measurement: `tickbench init --from` counts those of your world.
mix:
  - {load: chasers, count: 20}       # of the game's cap of 70 monsters to a player, most are idle in caves
  - {load: animals, count: 24}       # one pen for food and leather
  - {load: trading-hall, count: 8}   # a small hall; the villager is the dearest common mob
  - {load: hoppers, count: 60}       # a sorter for a dozen items, and the lines of two farms
  - {load: items, count: 50}         # what those farms have dropped and not yet collected
# Clocks, sand and water are left out: in most bases they run for moments, and not all the time.
