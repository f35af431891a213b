# yaml-language-server: $schema=../schema.json
# How many mobs, and how many players, fit within the tick budget? It needs no EULA.
# To ask about your own server, name it under `servers` and in the experiments.
servers:
  minestom: {type: minestom, threads: 1, heap: 2G}

repeats: auto  # each search goes on until its interval is within `precision`, or for 15 minutes

experiments:
  - name: how-many-villagers
    kind: capacity
    servers: [minestom]
    params:
      of: mobs
      start: 2000
      groups: 4
      bots_per_group: 1
      client: light
      view_distance: 3
      warmup_cap_seconds: 30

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
      warmup_cap_seconds: 30
