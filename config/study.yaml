# yaml-language-server: $schema=schema.json
# The experiments of Tsuruta (2026), "How many cores can a Minecraft server use?", v1.1.0,
# doi:10.5281/zenodo.23008263, at its versions, seed and sizes. The `published` figures are its.
# It needs about 16 GiB of memory. `tickbench status --configfile config/study.yaml` gives the time.
accept_eula: false  # read https://aka.ms/MinecraftEULA, and change this if you agree
repeats: 3

servers:
  vanilla:
    type: fabric
    minecraft: "26.1.2"
    build: 0.19.5/1.1.2
    heap: 8G
    mods: [fabric-api@0.155.3, chunky@1.5.3, spark@1.10.187]
  c2me:
    extends: vanilla
    mods: [fabric-api@0.155.3, chunky@1.5.3, spark@1.10.187, c2me-fabric@0.4.0-alpha.0.62]
  c2me-lux:
    extends: vanilla
    mods:
      - fabric-api@0.155.3
      - chunky@1.5.3
      - spark@1.10.187
      - c2me-fabric@0.4.0-alpha.0.62
      - scalablelux@0.3.0-alpha.0.2
  c2me-ocl:
    extends: vanilla
    needs_gpu: true
    mods:
      - fabric-api@0.155.3
      - chunky@1.5.3
      - spark@1.10.187
      - c2me-fabric@0.4.0-alpha.0.62
      - scalablelux@0.3.0-alpha.0.2
      - c2me-ocl@0.4.0-alpha.0.62

  paper: {type: paper, minecraft: "26.1.2", build: 74, heap: 12G}
  folia: {type: folia, minecraft: "26.1.2", build: 8, heap: 12G, threads: 12}
  shreddedpaper: {type: shreddedpaper, minecraft: "26.1.2", build: 18, heap: 12G, threads: 12}

  paper-built:
    type: paper
    minecraft: "26.1.2"
    heap: 12G
    source: {git: "https://github.com/PaperMC/Paper.git", revision: e4e17fc}
  paper-poi: {extends: paper-built, patches: [remember-empty-poi-searches]}
  folia-built:
    type: folia
    minecraft: "26.1.2"
    heap: 12G
    threads: 12
    source:
      git: https://github.com/PaperMC/Folia.git
      revision: 62dc0f257a4f5de1ef2eae8cf1627156a769c67f
  folia-ownership: {extends: folia-built, patches: [remember-last-ownership-check]}
  folia-both:
    extends: folia-built
    patches: [remember-last-ownership-check, remember-empty-poi-searches]

experiments:
  - name: chunk-speed
    kind: chunkgen
    servers: [vanilla, c2me, c2me-lux, c2me-ocl]
    params: {radius: 1024, seed: 20260927}
    published:
      credit: &credit >-
        Tsuruta (2026), doi:10.5281/zenodo.23008263, on a Core i5-14600KF (20 threads) with an
        RTX 3060 under Windows 11
      note: The study left the first c2me and c2me-lux runs out of its means, as outliers.
      runs:
        - server: vanilla
          figures: {chunks_per_second: [23.4, 23.2, 21.8]}
        - server: c2me
          figures: {chunks_per_second: [136.4, 355.4, 331.4]}
        - server: c2me-lux
          figures: {chunks_per_second: [188.4, 362.9, 338.9]}
        - server: c2me-ocl
          figures: {chunks_per_second: [483.1, 457.6, 489.8]}

  - name: chunk-cores
    kind: chunkgen
    servers: [vanilla, c2me, c2me-lux, c2me-ocl]
    params: {radius: 512, seed: 20260927}
    published:
      credit: *credit
      note: >-
        It compared terrain at this radius, once per pair. Against a vanilla world, block names
        differed in 0.293% of blocks for another vanilla world, 0.399% for c2me and 0.448% for
        c2me-ocl.
      runs:
        - server: vanilla
          figures: {chunks_per_second: [19.1, 19.1], cores_busy: [1.13, 1.14]}
        - server: c2me
          figures: {chunks_per_second: [241.7], cores_busy: [11.58]}
        - server: c2me-lux
          figures: {chunks_per_second: [269.8], cores_busy: [12.52]}
        - server: c2me-ocl
          figures: {chunks_per_second: [316.9, 303.8], cores_busy: [11.1, 11.32]}

  # The study made this world with c2me-ocl. c2me-lux makes it on machines with no GPU too.
  # The large square lies under the pens, which keep away from the spawn's region.
  - name: shared-world
    kind: chunkgen
    servers: [c2me-lux]
    repeats: 1
    params: {radius: 512, warmup_radius: 3050, warmup_x: 8192, seed: 20260927, share: true}

  - name: region-split
    kind: regions
    servers: [folia]
    params: {view_distance: 6, seed: 20260927}
    published:
      credit: *credit
      note: It tried no distance between these two.
      runs:
        - server: folia
          figures: {merged_spacing: [1536], split_spacing: [1920]}

  - name: spread
    kind: load
    servers: [paper, folia, shreddedpaper]
    world_from: shared-world
    params: &villagers
      far_from_spawn: true
      client: light  # one mineflayer process falls behind among thousands of villagers
      groups: 16
      bots_per_group: 2
      spacing: 1920
      expect_regions: 16
      view_distance: 6
      seed: 20260927
      warmup_ticks: 1200
      window_seconds: 120
    matrix:
      mobs: [1600, 4800, 9600]
    published:
      credit: *credit
      note: >-
        Its villagers stood on open terrain, where some died; ours stand in closed pens. Both of
        its Folia runs at 9,600 had lost bots, and would be invalid here.
      runs:
        - server: paper
          where: {mobs: 1600}
          figures: {own_tps: [12.2, 12.9], own_mspt: [81.7, 77.6], cores_busy: [1.29, 1.33]}
        - server: folia
          where: {mobs: 1600}
          figures: {median_region_tps: [20.0, 20.0], worst_region_mspt: [12.07, 12.45], cores_busy: [4.17, 4.25]}
        - server: shreddedpaper
          where: {mobs: 1600}
          figures: {own_tps: [20.0, 20.0], own_mspt: [21.2, 21.6], cores_busy: [3.58, 3.76]}
        - server: paper
          where: {mobs: 4800}
          figures: {own_tps: [4.1, 3.9], own_mspt: [244.6, 253.1], cores_busy: [1.33, 1.31]}
        - server: folia
          where: {mobs: 4800}
          figures: {median_region_tps: [20.0, 20.0], worst_region_mspt: [25.9, 25.28], cores_busy: [7.97, 8.26]}
        - server: shreddedpaper
          where: {mobs: 4800}
          figures: {own_tps: [20.0, 20.0], own_mspt: [39.6, 42.3], cores_busy: [6.99, 7.46]}
        - server: paper
          where: {mobs: 9600}
          figures: {own_tps: [2.1, 2.0], own_mspt: [475.4, 494.9], cores_busy: [1.34, 1.3]}
        - server: folia
          where: {mobs: 9600}
          figures: {median_region_tps: [11.67, 13.81], worst_region_mspt: [75.65, 76.24], cores_busy: [14.52, 13.29]}
        - server: shreddedpaper
          where: {mobs: 9600}
          figures: {own_tps: [11.7, 12.0], own_mspt: [85.6, 83.5], cores_busy: [9.35, 9.32]}

  - name: clustered
    kind: load
    servers: [paper, folia, shreddedpaper]
    world_from: shared-world
    params:
      <<: *villagers
      mobs: 4800
      spacing: 256
      expect_regions: 1
    published:
      credit: *credit
      note: Its runs were profiled, and its villagers stood on open terrain; ours are in closed pens.
      runs:
        - server: paper
          figures: {own_tps: [2.5, 3.6], own_mspt: [407.3, 280.7], cores_busy: [1.35, 1.34]}
        - server: folia
          figures: {median_region_tps: [0.24, 0.26], worst_region_mspt: [4110.1, 3726.69], cores_busy: [1.23, 1.19]}
        - server: shreddedpaper
          figures: {own_tps: [17.3, 17.7], own_mspt: [57.9, 56.5], cores_busy: [5.29, 5.32]}

  - name: profile
    kind: load
    servers: [paper]
    world_from: shared-world
    params: {<<: *villagers, mobs: 4800, profile: true}
    published:
      credit: *credit
      note: >-
        The brain took 68.1% and 69.6% of its samples, for Amdahl bounds of 1.47x and 1.44x. With
        the groups 256 blocks apart they were 1.52x and 1.48x: see paper-patch for that load.
      runs:
        - server: paper
          figures: {own_tps: [2.9, 3.3], own_mspt: [348.4, 307.2], cores_busy: [1.43, 1.37]}

  - name: paper-jobs
    kind: behaviour
    servers: [paper-built, paper-poi]
    params: &long-idle {idle_ticks: 1800, within_ticks: 4100, seed: 20260927}
    published:
      credit: *credit
      note: &first-farmer >-
        It asked for a farmer every 5.7 s, so these are upper bounds: its seconds, times 20. Its
        unpatched side was the official build.
      runs:
        - {server: paper-built, figures: {job_taking_ticks: [120]}}
        - {server: paper-poi, figures: {job_taking_ticks: [120, 240]}}

  - name: paper-patch
    kind: load
    servers: [paper-built, paper-poi]
    checked_by: paper-jobs
    world_from: shared-world
    params: &profiled-cluster
      <<: *villagers
      mobs: 4800
      spacing: 256
      expect_regions: 1
      profile: true
    published:
      credit: *credit
      note: >-
        It measured its own code for the same idea. The POI search fell from 33.6% of its samples
        to 3.6%.
      runs:
        - server: paper-built
          figures: {own_tps: [4.1, 4.4], own_mspt: [244.4, 228.8], cores_busy: [1.35, 1.33]}
        - server: paper-poi
          figures: {own_tps: [6.9, 6.9], own_mspt: [145.8, 144.4], cores_busy: [1.4, 1.4]}

  - name: folia-jobs
    kind: behaviour
    servers: [folia-built, folia-ownership, folia-both]
    params: *long-idle
    published:
      credit: *credit
      note: *first-farmer
      runs:
        - {server: folia-built, figures: {job_taking_ticks: [120]}}
        - {server: folia-both, figures: {job_taking_ticks: [120, 120]}}

  - name: folia-patches
    kind: load
    servers: [folia-built, folia-ownership, folia-both]
    checked_by: folia-jobs
    world_from: shared-world
    params: *profiled-cluster
    published:
      credit: *credit
      note: >-
        It measured its own code for the same ideas, against official build 8. The POI search took
        79.7% of its samples unpatched, 75.0% with the ownership check remembered, and 9.3% with both.
      runs:
        - server: folia-built
          figures: {median_region_tps: [0.24, 0.26], worst_region_mspt: [4110.1, 3726.69], cores_busy: [1.23, 1.19]}
        - server: folia-ownership
          figures: {median_region_tps: [0.22, 0.24], worst_region_mspt: [4466.81, 4040.51], cores_busy: [1.25, 1.24]}
        - server: folia-both
          figures: {median_region_tps: [2.81, 2.82], worst_region_mspt: [362.15, 358.78], cores_busy: [1.67, 1.66]}

  - name: folia-patches-spread
    kind: load
    servers: [folia-built, folia-both]
    checked_by: folia-jobs
    world_from: shared-world
    params: {<<: *villagers, mobs: 4800, profile: true}
    published:
      credit: *credit
      note: Its unpatched side was official build 8.
      runs:
        - server: folia-built
          figures: {median_region_tps: [20.0, 20.0], worst_region_mspt: [25.92, 25.15], cores_busy: [9.35, 8.71]}
        - server: folia-both
          figures: {median_region_tps: [20.0], worst_region_mspt: [22.52], cores_busy: [8.11]}

  - {name: kernels, kind: kernels, sizes: study}
