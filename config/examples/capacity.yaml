# yaml-language-server: $schema=../schema.json
# How many mobs, and how many players, fit within the tick budget? It needs no EULA.
# To ask about your own server, name it under `servers` and in the experiments.
servers:
  minestom: {type: minestom, threads: 1, heap: 2G}

experiments:
  - name: how-many-villagers
    kind: capacity
    servers: [minestom]
    params:
      of: mobs
      start: 2000
      precision: 0.2
      groups: 4
      bots_per_group: 1
      client: light
      view_distance: 3
      warmup_ticks: 200
      warmup_cap_seconds: 20
      window_seconds: 8

  - name: how-many-players
    kind: capacity
    servers: [minestom]
    params:
      of: players
      activity: wandering  # or standing, or exploring: the answer depends on it
      start: 400
      precision: 0.25
      bots_per_group: 50
      client: light
      view_distance: 3
      warmup_ticks: 200
      warmup_cap_seconds: 20
      window_seconds: 8
