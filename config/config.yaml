# yaml-language-server: $schema=schema.json
# The default run. It needs no EULA. docs/reference/config.md explains the keys.
accept_eula: false
repeats: 3

servers:
  minestom-1-thread: {type: minestom, threads: 1, chunk_threads: 1, heap: 1G}
  minestom-all-threads: {extends: minestom-1-thread, threads: all, chunk_threads: all}
  # Built the same way, so that only the patch differs.
  minestom-without-memo: {type: minestom, threads: 1, heap: 1G, patches: []}
  minestom-with-memo: {extends: minestom-without-memo, patches: [remember-empty-poi-searches]}
  flying-squid: {type: flying-squid}

experiments:
  # Do more tick threads help?
  - name: threads
    kind: load
    servers: [minestom-1-thread, minestom-all-threads]
    repeats: auto
    minutes: 4
    params:
      groups: 4
      bots_per_group: 1
      client: light
      mobs: 1600
      view_distance: 3
      warmup_ticks: 600  # both are enough for a difference this large
      window_seconds: 4

  # With the POI patch, do villagers still take jobs?
  - name: jobs
    kind: behaviour
    servers: &poi-patch [minestom-without-memo, minestom-with-memo]
    repeats: 1

  # Does it help where villagers look for work and find none, and why?
  - name: poi-patch
    kind: load
    servers: *poi-patch
    checked_by: jobs
    repeats: auto
    minutes: 8.5
    params:
      groups: 4
      bots_per_group: 1
      client: light
      mobs: 1200
      pen_size: 64
      view_distance: 4
      profile: true

  - {name: kernels, kind: kernels}
