# yaml-language-server: $schema=schema.json
# The default run. It uses open-source servers only. docs/reference/config.md explains the keys.
accept_eula: false
repeats: 3

servers:
  minestom-1-thread: {type: minestom, threads: 1, chunk_threads: 1, heap: 1G}
  minestom-all-threads: {extends: minestom-1-thread, threads: all, chunk_threads: all}
  flying-squid: {type: flying-squid}

experiments:
  - name: villagers
    kind: load
    servers: [minestom-1-thread, minestom-all-threads]
    baseline: minestom-1-thread
    params:
      groups: 4
      bots_per_group: 1
      client: light
      mobs: 2000
      view_distance: 3
      warmup_ticks: 300
      window_seconds: 8
    matrix:
      spacing: [48, 1920]

  - name: fan-out
    kind: load
    servers: [flying-squid]
    params:
      groups: 2
      bots_per_group: 2
      mobs: 200
      view_distance: 3
      warmup_ticks: 160
      window_seconds: 8

  # Apart from the comparison above, because sampling slows a server a little.
  - name: where-the-tick-goes
    kind: load
    servers: [minestom-1-thread]
    repeats: 1
    params:
      groups: 4
      bots_per_group: 1
      client: light
      mobs: 2000
      view_distance: 3
      warmup_ticks: 300
      window_seconds: 10
      profile: true

  - name: terrain
    kind: chunkgen
    servers: [minestom-1-thread, minestom-all-threads]
    baseline: minestom-1-thread
    params: {radius: 1024}

  - {name: kernels, kind: kernels}
