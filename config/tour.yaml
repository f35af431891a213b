# yaml-language-server: $schema=schema.json
# Every kind of experiment that needs no EULA, and our patches. The servers named here that are not
# defined here come from config.yaml.
repeats: 3

servers:
  minestom-unpatched: {type: minestom, threads: 1, heap: 1G, patches: []}
  minestom-poi-memo: {extends: minestom-unpatched, patches: [remember-empty-poi-searches]}
  squid: {type: flying-squid, patches: []}
  squid-fan-out: {extends: squid, patches: [squid-fan-out]}
  squid-memory: {extends: squid, patches: [squid-memory]}

experiments:
  # Is the POI patch faster, why, and do villagers still take jobs?
  - name: jobs
    kind: behaviour
    servers: &poi-memo [minestom-unpatched, minestom-poi-memo]
    repeats: 1

  - name: jobless-villagers
    kind: load
    servers: *poi-memo
    checked_by: jobs
    params: &village
      groups: 4
      bots_per_group: 1
      client: light
      mobs: 1200
      view_distance: 4
      warmup_ticks: 300
      window_seconds: 12
      profile: true

  # The memo's worst case: a workstation comes or goes before nearly every search.
  - name: live-village
    kind: load
    servers: *poi-memo
    checked_by: jobs
    params:
      <<: *village
      window_seconds: 8
      repeat_commands: [setblock ~3 ~ ~3 composter, setblock ~3 ~ ~3 air]
      repeat_ticks: 40

  # Do the flying-squid patches help, and do edits still survive a restart?
  - name: survives-restart
    kind: restart
    servers: [squid, squid-fan-out, squid-memory]
    repeats: 1

  - name: fan-out-patch
    kind: load
    servers: [squid, squid-fan-out]
    checked_by: survives-restart
    noise_floor: true
    params:
      groups: 1
      bots_per_group: 4
      client: light
      mobs: 400
      view_distance: 3
      warmup_ticks: 160
      window_seconds: 6

  - name: memory
    kind: exploration
    servers: [squid, squid-memory]
    checked_by: survives-restart
    params:
      steps: 128
      # As fast as the server delivers, so that both get exactly the same terrain.
      step_seconds: 0.05
      await_views: true
      stand_seconds: 0.5
      settle_seconds: 3
      list_holders: false  # a heap snapshot would take longer than the walk
    matrix:
      walk_back: [false, true]

  - name: how-many-mobs
    kind: capacity
    servers: [squid]
    params:
      of: mobs
      start: 400
      precision: 0.5
      groups: 1
      client: light
      view_distance: 3
      warmup_ticks: 100
      warmup_cap_seconds: 10
      window_seconds: 5

  # Does the memory patch leave the terrain alone, and how small could those chunks be held?
  - name: squid-terrain
    kind: chunkgen
    servers: [squid, squid-memory]
    params: {radius: 256, warmup_radius: 64, share: true}

  - {name: storage, kind: kernels, benchmarks: [storage], world_from: squid-terrain}
