# Clocks of a torch and a repeater, with a period of 20 ticks. Each drives eight blocks of dust and a
# dropper, which counts the pulses by passing one item to a barrel for each.
minecraft: "1.20.5"
needs: [redstone]
cell: [12, 3, 4]  # with air on top, since a dropper also takes power from the block above it
settle_ticks: 40
lasts_ticks: 11000  # a dropper takes the first nine of the stacks
build:
  - fill ~ ~ ~ ~11 ~ ~3 minecraft:stone
  - setblock ~10 ~1 ~1 minecraft:barrel
  - setblock ~10 ~1 ~ minecraft:dropper[facing=south]{Items:{stacks}}
  - fill ~2 ~1 ~ ~9 ~1 ~ minecraft:redstone_wire[east=side,west=side]
  - fill ~2 ~1 ~1 ~2 ~1 ~2 minecraft:redstone_wire[north=side,south=side]
  - fill ~ ~1 ~2 ~1 ~1 ~2 minecraft:redstone_wire[east=side,west=side]
  - setblock ~ ~1 ~ minecraft:stone
  - setblock ~ ~1 ~1 minecraft:repeater[facing=south,delay=4]
  - setblock ~1 ~1 ~ minecraft:redstone_wall_torch[facing=east]
proofs:
  - counts: pulses
    read: gain
    command: execute if items block ~10 ~1 ~1 container.* *
    expect: 0.05
