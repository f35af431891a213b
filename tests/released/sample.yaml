# Every kind at its smallest. README.md says how a release stores a sample of it.
repeats: 1
limits: {quiet: 0}
checks: {bot_cores: 99}
accept_eula: true  # folia.jar is the tests' stand-in, so this accepts nothing

servers:
  one: {type: minestom, threads: 1, heap: 512M, jvm: ["-XX:TieredStopAtLevel=1"]}
  two: {extends: one, threads: 2}
  with-plugins: {extends: one, from: with-plugins}
  fork: {extends: one, source: {git: fork, revision: HEAD}}
  squid: {type: flying-squid}
  stand-in: {type: folia, jar: folia.jar, heap: 512M, jvm: ["-XX:TieredStopAtLevel=1"]}

experiments:
  - name: mobs
    kind: load
    servers: [one, two]
    repeats: 2
    params: &small
      {groups: 1, bots_per_group: 1, mobs: 40, pen_size: 8, view_distance: 2, client: light,
       warmup_ticks: 10, window_seconds: 2}
  - name: profiled
    kind: load
    servers: [one, squid]
    params: {<<: *small, profile: true}
  - name: search
    kind: capacity
    servers: [squid]
    params:
      {of: mobs, start: 2, most: 4, budget_ms: 10000, min_tps: 0.1, groups: 1, bots_per_group: 1,
       view_distance: 2, client: light, warmup_ticks: 0, window_seconds: 2}
  - name: terrain
    kind: chunkgen
    servers: [one, two]
    params: {radius: 16, warmup_radius: 0, parity_radius: 1}
  - name: jobs
    kind: behaviour
    servers: [one]
    params: {scenarios: [job-taking], idle_ticks: 20, client: light}
  - name: walk
    kind: exploration
    servers: [one, squid]
    params:
      {players: 1, steps: 4, step_seconds: 0.1, view_distance: 2, await_views: true,
       stand_seconds: 1, settle_seconds: 3}
  - name: again
    kind: restart
    servers: [squid]
  - name: split
    kind: regions
    servers: [stand-in]
    params:
      {max_spacing: 1920, min_spacing: 1408, step: 512, settle_ticks: 20, view_distance: 2,
       client: light}
  - name: costs
    kind: addons
    servers: [with-plugins]
    repeats: auto
    minutes: 0.01
    long_run_seconds: 0
    params: *small
  - name: settings
    kind: tune
    servers: [one]
    repeats: auto
    minutes: 0.01
    params: {<<: *small, choices: {threads: [2]}}
  - {name: blame, kind: bisect, servers: [fork], minutes: 0.01, long_run_seconds: 0, params: {<<: *small, good: HEAD~2, bad: HEAD}}
  - {name: commits, kind: history, servers: [fork], minutes: 0.01, long_run_seconds: 0, params: {<<: *small, first: HEAD~2, points: 1}}
