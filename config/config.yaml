# yaml-language-server: $schema=schema.json
# The default run. It uses open-source servers only. Every key is described in docs/config.md.
accept_eula: false
repeats: 3

servers:
  minestom-1-thread: {type: minestom, threads: 1, heap: 1G}
  minestom-all-threads: {extends: minestom-1-thread, threads: all}
  flying-squid: {type: flying-squid}

experiments:
  - name: villagers
    kind: load
    servers: [minestom-1-thread, minestom-all-threads]
    baseline: minestom-1-thread
    params:
      groups: 2
      bots_per_group: 1
      mobs: 1000
      view_distance: 3
      warmup_ticks: 240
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
