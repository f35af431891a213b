# yaml-language-server: $schema=../schema.json
# How much of a kernel's gain is left inside a real tick? It needs no EULA.
servers:
  plain: {type: minestom, threads: 1, heap: 1G, patches: []}
  field: {extends: plain, patches: [shared-flow-field]}
  pushing: {extends: plain, patches: [tuned-pushing]}

experiments:
  - name: mobs
    kind: behaviour
    servers: &all [plain, field, pushing]
    repeats: 1
    params:
      client: light
      difficulty: normal
      pen_size: 16
      idle_ticks: 20
      within_ticks: 400
      slower_by_ticks: 60
      scenarios:
        - name: round-a-wall
          setup: [&prey "gamemode survival @a[distance=..3]", fill ~-8 ~ ~3 ~3 ~3 ~3 stone]
          trigger: &zombie [summon zombie ~-3 ~ ~6]
          condition: &caught if entity @e[type=zombie,distance=..2]
        - name: over-a-step
          setup: [*prey, fill ~-8 ~ ~3 ~7 ~ ~3 stone]
          trigger: *zombie
          condition: *caught
        # No pig strolls off a block so high above the roof. Only another one can push it down.
        - name: pushed-off
          setup: [setblock ~ ~12 ~ stone, summon pig ~ ~13 ~]
          trigger: [summon pig ~0.1 ~13 ~, summon pig ~ ~13 ~0.1, summon pig ~-0.1 ~13 ~-0.1]
          condition: if entity @e[type=pig,distance=..11]

  - name: chasers
    kind: load
    servers: *all
    checked_by: mobs
    repeats: auto
    matrix: {mobs: [200, 2000]}
    params:
      mob: zombie
      groups: 4
      bots_per_group: 1
      client: light
      view_distance: 3
      profile: true
      warmup_ticks: 400  # so many chasers soon warm the JIT up
      window_seconds: 4

  - {name: kernels, kind: kernels}
