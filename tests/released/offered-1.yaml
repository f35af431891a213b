# What 8a255cb offered. Its docs' fragments are completed; `trials` is what it planned from each.
options:
  init: []
  run: []
  status: [--configfile, --json]
  retry: [--configfile, --later]
  check: [--configfile]
  compare-worlds: [--amulet-version, --dimension, --json, --map, --radius, --reader]
  doctor: [--configfile]
  profile: [--baseline, --configfile, --flame-graph, --frame, --json, --threads, --type]
  read-console: [--json, --type]
files: [home/fork/server.jar, home/smp/world/level.dat, home/smp/world/region/r.0.0.mca, checkouts/baseline/wrangler.jsonc,
  checkouts/optimised/wrangler.jsonc, build/myfork.jar, home/paper-26.4.jar, generated/reports/packets.json,
  home/pumpkin-X64-Linux, home/rust-workers-minecraft/wrangler.jsonc]
keys: [accept_eula, apis, apis.canvas, apis.contact, apis.fabric, apis.fill, apis.leaf, apis.modrinth,
  apis.mojang, apis.purpur, apis.shreddedpaper, checks, checks.amulet_version, checks.bot_cores, checks.drift,
  checks.foreign_cores, checks.mob_shortfall, checks.parity_floor, checks.same_within, checks.silence_seconds,
  checks.world_reader, experiments, experiments.baseline, experiments.behaviour.matrix, experiments.behaviour.params,
  experiments.behaviour.params.client, experiments.behaviour.params.difficulty, experiments.behaviour.params.idle_ticks,
  experiments.behaviour.params.pen_size, experiments.behaviour.params.scenarios, experiments.behaviour.params.scenarios.condition,
  experiments.behaviour.params.scenarios.name, experiments.behaviour.params.scenarios.reach, experiments.behaviour.params.scenarios.ready,
  experiments.behaviour.params.scenarios.setup, experiments.behaviour.params.scenarios.trigger, experiments.behaviour.params.seed,
  experiments.behaviour.params.slower_by_ticks, experiments.behaviour.params.within_ticks, experiments.benchmarks,
  experiments.capacity.matrix, experiments.capacity.params, experiments.capacity.params.activity, experiments.capacity.params.bots_per_group,
  experiments.capacity.params.budget_ms, experiments.capacity.params.client, experiments.capacity.params.cores,
  experiments.capacity.params.difficulty, experiments.capacity.params.expect_regions, experiments.capacity.params.groups,
  experiments.capacity.params.min_tps, experiments.capacity.params.mob, experiments.capacity.params.mobs,
  experiments.capacity.params.most, experiments.capacity.params.of, experiments.capacity.params.pen_size,
  experiments.capacity.params.positions, experiments.capacity.params.precision, experiments.capacity.params.profile,
  experiments.capacity.params.repeat_commands, experiments.capacity.params.repeat_ticks, experiments.capacity.params.seed,
  experiments.capacity.params.setup_commands, experiments.capacity.params.simulation_distance, experiments.capacity.params.spacing,
  experiments.capacity.params.start, experiments.capacity.params.view_distance, experiments.capacity.params.warmup_cap_seconds,
  experiments.capacity.params.warmup_ticks, experiments.capacity.params.window_seconds, experiments.checked_by,
  experiments.chunkgen.matrix, experiments.chunkgen.params, experiments.chunkgen.params.cap_seconds, experiments.chunkgen.params.cores,
  experiments.chunkgen.params.parity_radius, experiments.chunkgen.params.radius, experiments.chunkgen.params.seed,
  experiments.chunkgen.params.server_seeds, experiments.chunkgen.params.share, experiments.chunkgen.params.warmup_radius,
  experiments.exploration.matrix, experiments.exploration.params, experiments.exploration.params.await_views,
  experiments.exploration.params.chunk_shortfall, experiments.exploration.params.client, experiments.exploration.params.compression,
  experiments.exploration.params.compression_level, experiments.exploration.params.list_holders, experiments.exploration.params.players,
  experiments.exploration.params.seed, experiments.exploration.params.settle_seconds, experiments.exploration.params.simulation_distance,
  experiments.exploration.params.stand_seconds, experiments.exploration.params.step_blocks, experiments.exploration.params.step_seconds,
  experiments.exploration.params.steps, experiments.exploration.params.view_distance, experiments.exploration.params.walk_back,
  experiments.kind, experiments.load.matrix, experiments.load.params, experiments.load.params.activity,
  experiments.load.params.bots_per_group, experiments.load.params.client, experiments.load.params.cores,
  experiments.load.params.difficulty, experiments.load.params.expect_regions, experiments.load.params.groups,
  experiments.load.params.mob, experiments.load.params.mobs, experiments.load.params.pen_size, experiments.load.params.positions,
  experiments.load.params.profile, experiments.load.params.repeat_commands, experiments.load.params.repeat_ticks,
  experiments.load.params.seed, experiments.load.params.setup_commands, experiments.load.params.simulation_distance,
  experiments.load.params.spacing, experiments.load.params.view_distance, experiments.load.params.warmup_cap_seconds,
  experiments.load.params.warmup_ticks, experiments.load.params.window_seconds, experiments.matrix, experiments.name,
  experiments.noise_floor, experiments.params, experiments.published, experiments.published.credit, experiments.published.note,
  experiments.published.runs, experiments.published.runs.figures, experiments.published.runs.server, experiments.published.runs.where,
  experiments.regions.matrix, experiments.regions.params, experiments.regions.params.client, experiments.regions.params.max_spacing,
  experiments.regions.params.min_spacing, experiments.regions.params.seed, experiments.regions.params.settle_ticks,
  experiments.regions.params.step, experiments.regions.params.view_distance, experiments.repeats, experiments.restart.matrix,
  experiments.restart.params, experiments.restart.params.client, experiments.restart.params.edit_seconds,
  experiments.restart.params.seed, experiments.servers, experiments.sizes, experiments.world, experiments.world_from,
  limits, limits.phase, limits.quiet, limits.reply, limits.start, limits.stop, profiling, profiling.named_frames,
  profiling.rules, profiling.rules.frames, profiling.rules.kind, profiling.rules.part, profiling.rules.within,
  repeats, server_types, server_types.addons, server_types.addons.folder, server_types.addons.loader,
  server_types.arguments, server_types.can, server_types.caveat, server_types.chunk_threads, server_types.chunk_threads.file,
  server_types.chunk_threads.flag, server_types.chunk_threads.key, server_types.chunk_threads.reported,
  server_types.chunky_world, server_types.command, server_types.commands_from, server_types.dialect, server_types.download,
  server_types.download.api, server_types.download.project, server_types.driver, server_types.extends,
  server_types.files, server_types.first_starts, server_types.first_starts.arguments, server_types.first_starts.creates,
  server_types.first_starts.flags, server_types.flags, server_types.game, server_types.host, server_types.minecraft,
  server_types.needs_eula, server_types.platform, server_types.prepare, server_types.recipe, server_types.recipe.compile,
  server_types.recipe.patched_as, server_types.recipe.prepare, server_types.recipe.prepared, server_types.recipe.product,
  server_types.recipe.roots, server_types.report_commands, server_types.status, server_types.status.capacity,
  server_types.status.heap, server_types.status.ticks, server_types.status.url, server_types.threads,
  server_types.threads.file, server_types.threads.flag, server_types.threads.key, server_types.threads.reported,
  server_types.tick_method, server_types.tick_threads, server_types.view_shape, servers, servers.binary,
  servers.build, servers.checkout, servers.chunk_threads, servers.command, servers.console, servers.docker,
  servers.docker.cpus, servers.docker.image, servers.docker.memory, servers.docker.network, servers.extends,
  servers.files, servers.from, servers.heap, servers.jar, servers.java, servers.jvm, servers.minecraft,
  servers.mods, servers.needs_gpu, servers.patches, servers.plugins, servers.port, servers.properties,
  servers.protocol, servers.protocol.number, servers.protocol.report, servers.replies, servers.runtime,
  servers.sha256, servers.source, servers.source.folder, servers.source.git, servers.source.revision,
  servers.status, servers.status.capacity, servers.status.heap, servers.status.ticks, servers.status.url,
  servers.threads, servers.type, servers.url, servers.world]
configs:
  README.md, example 1:
    config:
      accept_eula: true
      servers:
        paper: {type: paper, minecraft: 26.1.2}
        folia: {type: folia, minecraft: 26.1.2}
      experiments:
      - name: villagers
        kind: load
        servers: [paper, folia]
        params: {mobs: 1600, spacing: 1920}
    trials: {villagers/paper: 3, villagers/folia: 3}
  docs/clients.md, example 2:
    config:
      experiments:
      - name: survives
        kind: restart
        servers: [stock, patched]
        repeats: 1
      - name: memory
        kind: exploration
        servers: [stock, patched]
        checked_by: survives
      servers:
        stock: {type: flying-squid}
        patched: {type: flying-squid}
    trials: {survives/stock: 1, survives/patched: 1, memory/stock: 3, memory/patched: 3}
  docs/config.md, example 1:
    config:
      accept_eula: false
      repeats: 3
      servers:
        paper: {type: paper, minecraft: 26.1.2, build: 74}
        paper-zgc:
          extends: paper
          jvm: ['-XX:+UseZGC']
        my-fork: {type: paper, jar: ~/fork/server.jar, world: ~/smp/world}
      experiments:
      - name: villagers
        kind: load
        servers: [paper, paper-zgc, my-fork]
        baseline: paper
        params: {groups: 8}
        matrix:
          mobs: [1600, 4800]
          spacing: [256, 1920]
    trials: {villagers/paper: 12, villagers/paper-zgc: 12, villagers/my-fork: 12}
  docs/experiments.md, example 1:
    config:
      experiments:
      - name: how-many
        kind: capacity
        servers: [paper, folia]
        params: {of: players, activity: exploring, client: light, budget_ms: 50}
      servers:
        paper: {type: paper}
        folia: {type: folia}
    trials: {how-many/paper: 1, how-many/folia: 1}
  docs/memory.md, example 1:
    config:
      servers:
        squid: {type: flying-squid}
      experiments:
      - name: memory
        kind: exploration
        servers: [squid]
        params: {players: 4, steps: 128, walk_back: true}
    trials: {memory/squid: 3}
  docs/memory.md, example 2:
    config:
      servers:
        mine:
          type: command
          command: [/opt/my-server, --port, '{port}']
          status: {url: 'http://127.0.0.1:9000/status', heap: memory.allocated, capacity: memory.reserved,
            ticks: ticks}
      experiments:
      - name: e
        kind: load
        servers: [mine]
        params: {mobs: 0, client: light}
    trials: {e/mine: 3}
  docs/memory.md, example 3:
    config:
      servers:
        native: {type: pumpkin, binary: ~/pumpkin-X64-Linux}
        boxed:
          type: pumpkin
          runtime: docker
          docker: {image: 'IMAGE@sha256:DIGEST'}
        worker: {type: pumpkin-workers, checkout: ~/rust-workers-minecraft}
      experiments:
      - name: e
        kind: load
        servers: [native, boxed, worker]
        params: {mobs: 0, client: light}
    trials: {e/native: 3, e/boxed: 3, e/worker: 3}
  docs/patches.md, example 1:
    config:
      servers:
        plain:
          type: minestom
          patches: []
        patched:
          extends: plain
          patches: [remember-empty-poi-searches]
      experiments:
      - name: jobs
        kind: behaviour
        servers: [plain, patched]
      - name: villagers
        kind: load
        servers: [plain, patched]
        checked_by: jobs
        params: {profile: true}
    trials: {jobs/plain: 3, jobs/patched: 3, villagers/plain: 3, villagers/patched: 3}
  docs/patches.md, example 2:
    config:
      server_types:
        my-fork:
          extends: paper
          recipe:
            prepare: [gradlew, --no-daemon, applyAllPatches]
            compile: [gradlew, --no-daemon, createMojmapPaperclipJar]
    trials: {villagers/minestom-1-thread: 6, villagers/minestom-all-threads: 6, fan-out/flying-squid: 3,
      where-the-tick-goes/minestom-1-thread: 1, terrain/minestom-1-thread: 3, terrain/minestom-all-threads: 3}
  docs/patches.md, example 4:
    config:
      experiments:
      - name: e
        kind: behaviour
        servers: [paper]
        params:
          scenarios:
          - job-taking
          - name: librarian
            setup: [summon villager ~ ~ ~]
            trigger: [setblock ~2 ~ ~ lectern]
            condition: if entity @e[distance=..16,nbt={VillagerData:{profession:"minecraft:librarian"}}]
      servers:
        paper: {type: paper}
    trials: {e/paper: 3}
  docs/patches.md, example 5:
    config:
      experiments:
      - name: e
        kind: load
        servers: [paper]
        params:
          repeat_commands: [setblock ~3 ~ ~3 composter, setblock ~3 ~ ~3 air]
          repeat_ticks: 40
      servers:
        paper: {type: paper}
    trials: {e/paper: 3}
  docs/profiles.md, example 1:
    config:
      experiments:
      - name: villagers
        kind: load
        servers: [paper, my-fork]
        params: {mobs: 4800, profile: true}
      servers:
        paper: {type: paper}
        my-fork: {type: paper}
    trials: {villagers/paper: 3, villagers/my-fork: 3}
  docs/profiles.md, example 2:
    config:
      profiling:
        rules:
        - kind: plugins
          part: pets
          frames: [com.example.pets]
        - kind: 'entities: AI (brain)'
          part: gossip
          frames: [GossipContainer]
          within: [Brain.tick]
        named_frames: [HopperBlockEntity.pushItemsTick]
    trials: {villagers/minestom-1-thread: 6, villagers/minestom-all-threads: 6, fan-out/flying-squid: 3,
      where-the-tick-goes/minestom-1-thread: 1, terrain/minestom-1-thread: 3, terrain/minestom-all-threads: 3}
  docs/servers.md, example 1:
    config:
      servers:
        paper:
          type: paper
          replies: {ready: Server is up}
      experiments:
      - name: e
        kind: load
        servers: [paper]
        params: {mobs: 0, client: light}
    trials: {e/paper: 3}
  docs/servers.md, example 2:
    config:
      servers:
        folia:
          type: folia
          java: 25
          heap: 8G
          jvm: ['-XX:+UseZGC']
          threads: 8
          properties: {sync-chunk-writes: false}
          files:
            config/paper-global.yml: {threaded-regions.grid-exponent: 3}
      experiments:
      - name: e
        kind: load
        servers: [folia]
        params: {mobs: 0, client: light}
    trials: {e/folia: 3}
  docs/servers.md, example 3:
    config:
      servers:
        small-vps:
          type: paper
          runtime: docker
          docker: {image: 'eclipse-temurin:25-jre-noble', cpus: 0-1, memory: 4G}
      experiments:
      - name: e
        kind: load
        servers: [small-vps]
        params: {mobs: 0, client: light}
    trials: {e/small-vps: 3}
  docs/servers.md, example 4:
    config:
      servers:
        other:
          type: command
          command: [/opt/other/server, --port, '{port}']
          minecraft: 26.1.2
      experiments:
      - name: e
        kind: load
        servers: [other]
        params: {mobs: 0, client: light}
    trials: {e/other: 3}
  docs/servers.md, example 5:
    config:
      server_types:
        myfork:
          extends: paper
          flags: [-Dmyfork.quiet=true]
      servers:
        mine: {type: myfork, jar: build/myfork.jar}
      experiments:
      - name: e
        kind: load
        servers: [mine]
        params: {mobs: 0, client: light}
    trials: {e/mine: 3}
  docs/storage-kernel.md, example 1:
    config:
      experiments:
      - name: terrain
        kind: chunkgen
        servers: [flying-squid]
        params: {radius: 128, share: true}
      - name: generated
        kind: kernels
        benchmarks: [storage]
        world_from: terrain
      - name: mine
        kind: kernels
        benchmarks: [storage]
        world: ~/smp/world
    trials: {terrain/flying-squid: 3}
  config/config.yaml:
    config:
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
        params: {groups: 4, bots_per_group: 1, client: light, mobs: 2000, view_distance: 3, warmup_ticks: 300,
          window_seconds: 8}
        matrix:
          spacing: [48, 1920]
      - name: fan-out
        kind: load
        servers: [flying-squid]
        params: {groups: 2, bots_per_group: 2, mobs: 200, view_distance: 3, warmup_ticks: 160, window_seconds: 8}
      - name: where-the-tick-goes
        kind: load
        servers: [minestom-1-thread]
        repeats: 1
        params: {groups: 4, bots_per_group: 1, client: light, mobs: 2000, view_distance: 3, warmup_ticks: 300,
          window_seconds: 10, profile: true}
      - name: terrain
        kind: chunkgen
        servers: [minestom-1-thread, minestom-all-threads]
        baseline: minestom-1-thread
        params: {radius: 1024}
      - {name: kernels, kind: kernels}
    trials: {villagers/minestom-1-thread: 6, villagers/minestom-all-threads: 6, fan-out/flying-squid: 3,
      where-the-tick-goes/minestom-1-thread: 1, terrain/minestom-1-thread: 3, terrain/minestom-all-threads: 3}
  config/examples/capacity.yaml:
    config:
      servers:
        minestom: {type: minestom, threads: 1, heap: 2G}
      experiments:
      - name: how-many-villagers
        kind: capacity
        servers: [minestom]
        params: {of: mobs, start: 2000, precision: 0.2, groups: 4, bots_per_group: 1, client: light, view_distance: 3,
          warmup_ticks: 200, warmup_cap_seconds: 20, window_seconds: 8}
      - name: how-many-players
        kind: capacity
        servers: [minestom]
        params: {of: players, activity: wandering, start: 400, precision: 0.25, bots_per_group: 50, client: light,
          view_distance: 3, warmup_ticks: 200, warmup_cap_seconds: 20, window_seconds: 8}
    trials: {how-many-villagers/minestom: 1, how-many-players/minestom: 1}
  config/examples/cores.yaml:
    config:
      servers:
        minestom: {type: minestom, threads: all, chunk_threads: all, heap: 1G}
      experiments:
      - name: ticking
        kind: load
        servers: [minestom]
        params: {groups: 4, bots_per_group: 1, client: light, mobs: 1600, view_distance: 3, warmup_ticks: 300,
          window_seconds: 8}
        matrix:
          cores: [1, 2]
      - name: generating
        kind: chunkgen
        servers: [minestom]
        params: {radius: 512}
        matrix:
          cores: [1, 2]
    trials: {ticking/minestom: 6, generating/minestom: 6}
  config/examples/g1-vs-zgc.yaml:
    config:
      accept_eula: false
      repeats: 5
      servers:
        g1:
          type: paper
          minecraft: 26.1.2
          heap: 6G
          jvm: ['-XX:+UseG1GC']
        zgc:
          extends: g1
          jvm: ['-XX:+UseZGC']
      experiments:
      - name: collectors
        kind: load
        servers: [g1, zgc]
        params: {groups: 4, mobs: 800, window_seconds: 120}
    trials: {collectors/g1: 5, collectors/zgc: 5}
  config/examples/is-my-patch-faster.yaml:
    config:
      accept_eula: false
      repeats: 5
      servers:
        unpatched:
          type: paper
          minecraft: 26.1.2
          heap: 6G
          source: {git: 'https://github.com/PaperMC/Paper.git', revision: e4e17fc}
        patched:
          extends: unpatched
          patches: [remember-empty-poi-searches]
      experiments:
      - name: jobs
        kind: behaviour
        servers: [unpatched, patched]
        repeats: 3
        params: {idle_ticks: 600, within_ticks: 1200}
      - name: jobless-villagers
        kind: load
        servers: [unpatched, patched]
        checked_by: jobs
        params: {groups: 4, mobs: 1200, profile: true}
      - name: live-village
        kind: load
        servers: [unpatched, patched]
        checked_by: jobs
        params:
          groups: 4
          mobs: 1200
          profile: true
          repeat_commands: [setblock ~3 ~ ~3 composter, setblock ~3 ~ ~3 air]
          repeat_ticks: 40
    trials: {jobs/unpatched: 3, jobs/patched: 3, jobless-villagers/unpatched: 5, jobless-villagers/patched: 5,
      live-village/unpatched: 5, live-village/patched: 5}
  config/examples/my-server.yaml:
    config:
      accept_eula: false
      servers:
        mine: {type: paper, minecraft: 26.1.2, heap: 6G, from: ~/smp}
        mine-on-purpur: {extends: mine, type: purpur}
      experiments:
      - name: my-bases
        kind: load
        servers: [mine, mine-on-purpur]
        params:
          positions:
          - [120, 70, -340]
          - [-2100, 64, 880]
          view_distance: 10
    trials: {my-bases/mine: 3, my-bases/mine-on-purpur: 3}
  config/examples/paper-vs-folia.yaml:
    config:
      accept_eula: false
      servers:
        paper: {type: paper, minecraft: 26.1.2, heap: 4G}
        folia: {type: folia, minecraft: 26.1.2, heap: 4G, threads: 4}
      experiments:
      - name: paper-vs-folia
        kind: load
        servers: [paper, folia]
        baseline: paper
        params: {groups: 4, mobs: 2000, warmup_ticks: 1200, warmup_cap_seconds: 90, window_seconds: 45}
        matrix:
          spacing: [256, 2560]
    trials: {paper-vs-folia/paper: 6, paper-vs-folia/folia: 6}
  config/memory-study.yaml:
    config:
      repeats: 3
      servers:
        baseline: {type: pumpkin-workers, checkout: checkouts/baseline}
        optimised: {type: pumpkin-workers, checkout: checkouts/optimised}
      experiments:
      - name: two-standing
        kind: exploration
        servers: [baseline, optimised]
        noise_floor: true
        params: {players: 2, steps: 0, stand_seconds: 25, settle_seconds: 5, view_distance: 3, simulation_distance: 3,
          seed: 1789195700909824175}
        published:
          credit: Someone
          runs:
          - server: baseline
            figures:
              heap_settled_mib: [148.57]
              capacity_peak_mib: [197.06]
              views_s: [4.96]
              chunks: [162]
      - name: exploring
        kind: exploration
        servers: [baseline, optimised]
        noise_floor: true
        params: {players: 4, steps: 32, view_distance: 3, simulation_distance: 3, seed: 1789195700909824175,
          compression: 512, compression_level: 1}
        published:
          credit: Someone
          runs:
          - server: baseline
            figures:
              heap_peak_mib: [130.13]
              capacity_peak_mib: [161.75]
              views_s: [6.95]
              tps_exploring: [15.28]
      - name: exploring-far
        kind: exploration
        servers: [baseline, optimised]
        noise_floor: true
        params: {players: 4, steps: 128, view_distance: 4, simulation_distance: 3, compression: 512, compression_level: 1}
        matrix:
          seed: [1789195700909824175, 1789200079352125165]
        published:
          credit: Someone
          runs:
          - server: baseline
            where: {seed: 1789195700909824175}
            figures:
              heap_peak_mib: [129.86]
              capacity_peak_mib: [173.81]
              views_s: [8.63]
              tps_exploring: [14.31]
              chunks: [1273]
      - name: crowd
        kind: exploration
        servers: [baseline, optimised]
        noise_floor: true
        params: {players: 20, steps: 0, view_distance: 4, simulation_distance: 3, seed: 1789195700909824175,
          compression: 512, compression_level: 1}
        published:
          credit: Someone
          runs:
          - server: baseline
            figures:
              heap_peak_mib: [51.73]
              capacity_peak_mib: [91.69]
              views_s: [8.73]
              chunks: [2340]
    trials: {two-standing/baseline: 3, two-standing/optimised: 3, two-standing/baseline-again: 3, exploring/baseline: 3,
      exploring/optimised: 3, exploring/baseline-again: 3, exploring-far/baseline: 6, exploring-far/optimised: 6,
      exploring-far/baseline-again: 6, crowd/baseline: 3, crowd/optimised: 3, crowd/baseline-again: 3}
  config/study.yaml:
    config:
      accept_eula: false
      repeats: 3
      servers:
        vanilla:
          type: fabric
          minecraft: 26.1.2
          build: 0.19.5/1.1.2
          heap: 8G
          mods: [fabric-api@0.155.3, chunky@1.5.3, spark@1.10.187]
        c2me:
          extends: vanilla
          mods: [fabric-api@0.155.3, chunky@1.5.3, spark@1.10.187, c2me-fabric@0.4.0-alpha.0.62]
        c2me-lux:
          extends: vanilla
          mods: [fabric-api@0.155.3, chunky@1.5.3, spark@1.10.187, c2me-fabric@0.4.0-alpha.0.62, scalablelux@0.3.0-alpha.0.2]
        c2me-ocl:
          extends: vanilla
          needs_gpu: true
          mods: [fabric-api@0.155.3, chunky@1.5.3, spark@1.10.187, c2me-fabric@0.4.0-alpha.0.62, scalablelux@0.3.0-alpha.0.2,
            c2me-ocl@0.4.0-alpha.0.62]
        paper: {type: paper, minecraft: 26.1.2, build: 74, heap: 12G}
        folia: {type: folia, minecraft: 26.1.2, build: 8, heap: 12G, threads: 12}
        shreddedpaper: {type: shreddedpaper, minecraft: 26.1.2, build: 18, heap: 12G, threads: 12}
        paper-built:
          type: paper
          minecraft: 26.1.2
          heap: 12G
          source: {git: 'https://github.com/PaperMC/Paper.git', revision: e4e17fc}
        paper-poi:
          extends: paper-built
          patches: [remember-empty-poi-searches]
        folia-built:
          type: folia
          minecraft: 26.1.2
          heap: 12G
          threads: 12
          source: {git: 'https://github.com/PaperMC/Folia.git', revision: 62dc0f257a4f5de1ef2eae8cf1627156a769c67f}
        folia-ownership:
          extends: folia-built
          patches: [remember-last-ownership-check]
        folia-both:
          extends: folia-built
          patches: [remember-last-ownership-check, remember-empty-poi-searches]
      experiments:
      - name: chunk-speed
        kind: chunkgen
        servers: [vanilla, c2me, c2me-lux, c2me-ocl]
        params: {radius: 1024, seed: 20260927}
        published:
          credit: Someone
          runs:
          - server: vanilla
            figures:
              chunks_per_second: [23.4, 23.2, 21.8]
      - name: chunk-cores
        kind: chunkgen
        servers: [vanilla, c2me, c2me-lux, c2me-ocl]
        params: {radius: 512, seed: 20260927}
        published:
          credit: Someone
          runs:
          - server: vanilla
            figures:
              chunks_per_second: [19.1, 19.1]
              cores_busy: [1.13, 1.14]
      - name: shared-world
        kind: chunkgen
        servers: [c2me-lux]
        repeats: 1
        params: {radius: 3050, seed: 20260927, share: true}
      - name: region-split
        kind: regions
        servers: [folia]
        params: {view_distance: 6, seed: 20260927}
        published:
          credit: Someone
          runs:
          - server: folia
            figures:
              merged_spacing: [1536]
              split_spacing: [1920]
      - name: spread
        kind: load
        servers: [paper, folia, shreddedpaper]
        world_from: shared-world
        params: {groups: 16, bots_per_group: 2, spacing: 1920, expect_regions: 16, view_distance: 6, seed: 20260927,
          warmup_ticks: 1200, window_seconds: 120}
        matrix:
          mobs: [1600, 4800, 9600]
        published:
          credit: Someone
          runs:
          - server: paper
            where: {mobs: 1600}
            figures:
              own_tps: [12.2, 12.9]
              own_mspt: [81.7, 77.6]
              cores_busy: [1.29, 1.33]
      - name: clustered
        kind: load
        servers: [paper, folia, shreddedpaper]
        world_from: shared-world
        params: {groups: 16, bots_per_group: 2, spacing: 256, expect_regions: 1, view_distance: 6, seed: 20260927,
          warmup_ticks: 1200, window_seconds: 120, mobs: 4800}
        published:
          credit: Someone
          runs:
          - server: paper
            figures:
              own_tps: [2.5, 3.6]
              own_mspt: [407.3, 280.7]
              cores_busy: [1.35, 1.34]
      - name: profile
        kind: load
        servers: [paper]
        world_from: shared-world
        params: {groups: 16, bots_per_group: 2, spacing: 1920, expect_regions: 16, view_distance: 6, seed: 20260927,
          warmup_ticks: 1200, window_seconds: 120, mobs: 4800, profile: true}
        published:
          credit: Someone
          runs:
          - server: paper
            figures:
              own_tps: [2.9, 3.3]
              own_mspt: [348.4, 307.2]
              cores_busy: [1.43, 1.37]
      - name: paper-jobs
        kind: behaviour
        servers: [paper-built, paper-poi]
        params: {idle_ticks: 1800, within_ticks: 4100, seed: 20260927}
        published:
          credit: Someone
          runs:
          - server: paper-built
            figures:
              job_taking_ticks: [120]
      - name: paper-patch
        kind: load
        servers: [paper-built, paper-poi]
        checked_by: paper-jobs
        world_from: shared-world
        params: {groups: 16, bots_per_group: 2, spacing: 256, expect_regions: 1, view_distance: 6, seed: 20260927,
          warmup_ticks: 1200, window_seconds: 120, mobs: 4800, profile: true}
        published:
          credit: Someone
          runs:
          - server: paper-built
            figures:
              own_tps: [4.1, 4.4]
              own_mspt: [244.4, 228.8]
              cores_busy: [1.35, 1.33]
      - name: folia-jobs
        kind: behaviour
        servers: [folia-built, folia-ownership, folia-both]
        params: {idle_ticks: 1800, within_ticks: 4100, seed: 20260927}
        published:
          credit: Someone
          runs:
          - server: folia-built
            figures:
              job_taking_ticks: [120]
      - name: folia-patches
        kind: load
        servers: [folia-built, folia-ownership, folia-both]
        checked_by: folia-jobs
        world_from: shared-world
        params: {groups: 16, bots_per_group: 2, spacing: 256, expect_regions: 1, view_distance: 6, seed: 20260927,
          warmup_ticks: 1200, window_seconds: 120, mobs: 4800, profile: true}
        published:
          credit: Someone
          runs:
          - server: folia-built
            figures:
              median_region_tps: [0.24, 0.26]
              worst_region_mspt: [4110.1, 3726.69]
              cores_busy: [1.23, 1.19]
      - name: folia-patches-spread
        kind: load
        servers: [folia-built, folia-both]
        checked_by: folia-jobs
        world_from: shared-world
        params: {groups: 16, bots_per_group: 2, spacing: 1920, expect_regions: 16, view_distance: 6, seed: 20260927,
          warmup_ticks: 1200, window_seconds: 120, mobs: 4800, profile: true}
        published:
          credit: Someone
          runs:
          - server: folia-built
            figures:
              median_region_tps: [20.0, 20.0]
              worst_region_mspt: [25.92, 25.15]
              cores_busy: [9.35, 8.71]
      - {name: kernels, kind: kernels, sizes: study}
    trials: {chunk-speed/vanilla: 3, chunk-speed/c2me: 3, chunk-speed/c2me-lux: 3, chunk-speed/c2me-ocl: 3,
      chunk-cores/vanilla: 3, chunk-cores/c2me: 3, chunk-cores/c2me-lux: 3, chunk-cores/c2me-ocl: 3, shared-world/c2me-lux: 1,
      region-split/folia: 3, spread/paper: 9, spread/folia: 9, spread/shreddedpaper: 9, clustered/paper: 3,
      clustered/folia: 3, clustered/shreddedpaper: 3, profile/paper: 3, paper-jobs/paper-built: 3, paper-jobs/paper-poi: 3,
      paper-patch/paper-built: 3, paper-patch/paper-poi: 3, folia-jobs/folia-built: 3, folia-jobs/folia-ownership: 3,
      folia-jobs/folia-both: 3, folia-patches/folia-built: 3, folia-patches/folia-ownership: 3, folia-patches/folia-both: 3,
      folia-patches-spread/folia-built: 3, folia-patches-spread/folia-both: 3}
  config/tour.yaml:
    config:
      repeats: 3
      servers:
        minestom-unpatched:
          type: minestom
          threads: 1
          heap: 1G
          patches: []
        minestom-poi-memo:
          extends: minestom-unpatched
          patches: [remember-empty-poi-searches]
        squid:
          type: flying-squid
          patches: []
        squid-fan-out:
          extends: squid
          patches: [squid-fan-out]
        squid-memory:
          extends: squid
          patches: [squid-memory]
      experiments:
      - name: jobs
        kind: behaviour
        servers: [minestom-unpatched, minestom-poi-memo]
        repeats: 1
      - name: jobless-villagers
        kind: load
        servers: [minestom-unpatched, minestom-poi-memo]
        checked_by: jobs
        params: {groups: 4, bots_per_group: 1, client: light, mobs: 1200, view_distance: 4, warmup_ticks: 300,
          window_seconds: 12, profile: true}
      - name: live-village
        kind: load
        servers: [minestom-unpatched, minestom-poi-memo]
        checked_by: jobs
        params:
          groups: 4
          bots_per_group: 1
          client: light
          mobs: 1200
          view_distance: 4
          warmup_ticks: 300
          window_seconds: 8
          profile: true
          repeat_commands: [setblock ~3 ~ ~3 composter, setblock ~3 ~ ~3 air]
          repeat_ticks: 40
      - name: survives-restart
        kind: restart
        servers: [squid, squid-fan-out, squid-memory]
        repeats: 1
      - name: fan-out-patch
        kind: load
        servers: [squid, squid-fan-out]
        checked_by: survives-restart
        noise_floor: true
        params: {groups: 1, bots_per_group: 4, client: light, mobs: 400, view_distance: 3, warmup_ticks: 160,
          window_seconds: 6}
      - name: memory
        kind: exploration
        servers: [squid, squid-memory]
        checked_by: survives-restart
        params: {steps: 128, step_seconds: 0.05, await_views: true, stand_seconds: 0.5, settle_seconds: 3,
          list_holders: false}
        matrix:
          walk_back: [false, true]
      - name: how-many-mobs
        kind: capacity
        servers: [squid]
        params: {of: mobs, start: 400, precision: 0.5, groups: 1, client: light, view_distance: 3, warmup_ticks: 100,
          warmup_cap_seconds: 10, window_seconds: 5}
      - name: squid-terrain
        kind: chunkgen
        servers: [squid, squid-memory]
        params: {radius: 256, warmup_radius: 64, share: true}
      - name: storage
        kind: kernels
        benchmarks: [storage]
        world_from: squid-terrain
    trials: {jobs/minestom-unpatched: 1, jobs/minestom-poi-memo: 1, jobless-villagers/minestom-unpatched: 3,
      jobless-villagers/minestom-poi-memo: 3, live-village/minestom-unpatched: 3, live-village/minestom-poi-memo: 3,
      survives-restart/squid: 1, survives-restart/squid-fan-out: 1, survives-restart/squid-memory: 1,
      fan-out-patch/squid: 3, fan-out-patch/squid-fan-out: 3, fan-out-patch/squid-again: 3, memory/squid: 6,
      memory/squid-memory: 6, how-many-mobs/squid: 1, squid-terrain/squid: 3, squid-terrain/squid-memory: 3}
