# yaml-language-server: $schema=schema.json
# The workloads of the memory study of Pumpkin on Cloudflare Workers (danlapid/rust-workers-minecraft,
# docs/memory-reduction.md), at its seeds. The `published` figures are its.
# It needs two built checkouts of that project, which docs/reference/studies.md describes.
repeats: 3

servers:
  baseline: {type: pumpkin-workers, checkout: checkouts/baseline}    # without pumpkin-memory.patch
  optimised: {type: pumpkin-workers, checkout: checkouts/optimised}  # with it

experiments:
  # The study's integration test, which printed PUMPKIN-DO-SQLITE-RESTART-OK after each pass.
  - name: restart
    kind: restart
    servers: [baseline, optimised]
    repeats: 1
    params: {seed: 1789195700909824175}
    published:
      credit: &credit >-
        the rust-workers-minecraft project (docs/memory-reduction.md and its result files), with
        Wrangler 4.129.0 on macOS arm64
      note: It reports a pass for its optimised builds only, at view distance 4. Ours is 2.
      runs:
        - server: optimised
          figures: {edit_seen: [1], block_kept: [1], position_kept: [1]}

  - name: two-standing
    kind: exploration
    servers: [baseline, optimised]
    checked_by: restart
    noise_floor: true  # the study's "baseline repeat"
    params:
      players: 2
      steps: 0
      stand_seconds: 25
      settle_seconds: 5
      view_distance: 3
      simulation_distance: 3
      seed: 1789195700909824175
    published:
      credit: *credit
      note: >-
        Each is a single run of the study's first pass, which shared structure templates and
        compacted generation chunks. Today's patch also holds the later passes.
      runs:
        - server: baseline
          figures: {heap_settled_mib: [148.57], capacity_peak_mib: [197.06], views_s: [4.96], chunks: [162]}
        - server: optimised
          figures: {heap_settled_mib: [54.22], capacity_peak_mib: [87.75], views_s: [5.62], chunks: [162]}

  - name: exploring
    kind: exploration
    servers: [baseline, optimised]
    checked_by: restart
    noise_floor: true
    params: &walk
      players: 4
      steps: 32
      view_distance: 3
      simulation_distance: 3
      seed: 1789195700909824175
      compression: 512
      compression_level: 1
    published:
      credit: *credit
      note: >-
        These are of the study's second pass. Its baseline already had the first pass, so a
        checkout without the whole patch should need more.
      runs:
        - server: baseline
          figures: {heap_peak_mib: [130.13], capacity_peak_mib: [161.75], views_s: [6.95], tps_exploring: [15.28]}
        - server: baseline-again
          figures: {heap_peak_mib: [129.35], capacity_peak_mib: [159.75], views_s: [7.87], tps_exploring: [15.26]}
        - server: optimised
          figures: {heap_peak_mib: [81.58], capacity_peak_mib: [111.81], views_s: [6.26], tps_exploring: [15.41]}

  # The four further runs of the second pass, which had no baseline.
  - name: further-two-far
    kind: exploration
    servers: [optimised]
    params: {<<: *walk, view_distance: 4, players: 2, steps: 128}
    published:
      credit: *credit
      note: &further These are of the study's second pass, without its failed attempts.
      runs:
        - server: optimised
          figures: {heap_peak_mib: [75.94], capacity_peak_mib: [113.81], views_s: [8.52], tps_exploring: [16.91]}

  - name: further-second-seed
    kind: exploration
    servers: [optimised]
    params: {<<: *walk, view_distance: 4, players: 2, seed: 1789200079352125165}
    published:
      credit: *credit
      note: *further
      runs:
        - server: optimised
          figures: {heap_peak_mib: [68.14, 68.19], capacity_peak_mib: [99.81, 99.81], views_s: [7.13, 7.09], tps_exploring: [16.82, 14.38]}

  - name: further-four
    kind: exploration
    servers: [optimised]
    params: {<<: *walk, view_distance: 4}
    published:
      credit: *credit
      note: *further
      runs:
        - server: optimised
          figures: {heap_peak_mib: [93.51], capacity_peak_mib: [125.81], views_s: [7.55], tps_exploring: [15.11]}

  - name: further-four-far
    kind: exploration
    servers: [optimised]
    params: {<<: *walk, steps: 128}
    published:
      credit: *credit
      note: *further
      runs:
        - server: optimised
          figures: {heap_peak_mib: [118.86], capacity_peak_mib: [159.81], views_s: [6.66], tps_exploring: [14.73]}

  - name: exploring-far
    kind: exploration
    servers: [baseline, optimised]
    checked_by: restart
    noise_floor: true
    params:
      players: 4
      steps: 128
      view_distance: 4
      simulation_distance: 3
      compression: 512
      compression_level: 1
    matrix:
      seed: [1789195700909824175, 1789200079352125165]
    published:
      credit: *credit
      note: &third-pass >-
        These are of the study's third pass. Its baseline already had the first two, and it also
        changed the scheduler and network queues, which are not in pumpkin-memory.patch. Its failed
        attempts are left out; they include every baseline run at its second seed.
      runs:
        - server: baseline
          where: &first-seed {seed: 1789195700909824175}
          figures: {heap_peak_mib: [129.86], capacity_peak_mib: [173.81], views_s: [8.63], tps_exploring: [14.31], chunks: [1273]}
        - server: baseline-again
          where: *first-seed
          figures: {heap_peak_mib: [130.98], capacity_peak_mib: [175.88], views_s: [8.82], tps_exploring: [14.17], chunks: [1277]}
        - server: optimised
          where: *first-seed
          figures: {heap_peak_mib: [113.19], capacity_peak_mib: [155.94], views_s: [7.49], tps_exploring: [14.92], chunks: [1876]}
        - server: optimised
          where: {seed: 1789200079352125165}
          figures: {heap_peak_mib: [116.42], capacity_peak_mib: [161.94], views_s: [7.28], tps_exploring: [14.47], chunks: [1319]}

  - name: crowd
    kind: exploration
    servers: [baseline, optimised]
    checked_by: restart
    noise_floor: true
    params:
      players: 20
      steps: 0
      view_distance: 4
      simulation_distance: 3
      seed: 1789195700909824175
      compression: 512
      compression_level: 1
    published:
      credit: *credit
      note: *third-pass
      runs:
        - server: baseline
          figures: {heap_peak_mib: [51.73], capacity_peak_mib: [91.69], views_s: [8.73], chunks: [2340]}
        - server: baseline-again
          figures: {heap_peak_mib: [52.22], capacity_peak_mib: [91.69], views_s: [8.64], chunks: [2340]}
        - server: optimised
          figures: {heap_peak_mib: [46.71], capacity_peak_mib: [83.94], views_s: [9.24], chunks: [2340]}
