# What tickbench knows about each type of server. docs/reference/config-reference.md has the keys.
# A config file can add a type under `server_types:`, or change keys of one of these.
# With `extends`, `flags` add up, and `download` is not inherited.
server_types:
  minestom:
    game: tickbench's Minestom host
    caveat: Mobs and terrain on the Minestom host follow tickbench's own model, not vanilla's.
    platform: jvm
    host: minestom-host
    view_shape: square
    recipe:
      patched_as: minestom
      roots: [src/main/java]
      compile: [mvn, --batch-mode, package]
      product: target/minestom-host.jar
    minecraft: "26.1.2"
    arguments: [--nogui]
    addons: {folder: plugins, loader: minestom}
    tick_method: net.minestom.server.ServerProcessImpl$TickerImpl::tick
    task_method: tickbench.host.BetweenTicks::pollTask
    tick_bean: true
    tick_threads: Ms-Tick-\d+|Ms-TickScheduler
    threads:
      flag: -Dminestom.dispatcher-threads={n}
      reported: Using (\d+) tick threads
    chunk_threads:
      flag: -Dtickbench.generator-threads={n}
      reported: Using (\d+) generator threads
    report_commands: [tick query]
    can: [simulation_distance, chunky, parallel_generation, sprint]
    mechanics: [items, hoppers, chasing, animals, villagers, dimensions, building, fighting]
    prepare:
      - gamerule max_entity_cramming 0
      - gamerule spawn_mobs false
      - gamerule advance_time false
      - gamerule advance_weather false

  flying-squid:
    game: flying-squid
    caveat: flying-squid's mobs have no AI, and its terrain is a plain heightmap.
    platform: node
    host: flying-squid-host
    view_shape: even_square
    recipe:
      patched_as: flying-squid
      prepare: [npm, ci, --ignore-scripts, --no-audit, --no-fund]
      prepared: node_modules
      roots: [node_modules/flying-squid]
      product: launcher.js
    minecraft: "1.21.4"
    can: [chunky]

  vanilla:
    game: Minecraft
    platform: jvm
    needs_eula: true
    writes_settings: true
    reads_the_clock: true  # MinecraftServer.haveTime
    minecraft: "26.1.2"
    download: {api: mojang, project: vanilla}
    first_starts:
      - {arguments: [--nogui, --initSettings], creates: libraries}
    arguments: [--nogui]
    tick_method: net.minecraft.server.MinecraftServer::processPacketsAndTick
    task_method: net.minecraft.server.MinecraftServer::pollTask
    tick_bean: true
    main_thread: Server thread
    tick_threads: Server thread
    report_commands: [tick query]
    can: [simulation_distance, sprint]
    mechanics: [items, hoppers, chasing, animals, villagers, dimensions, building, fighting,
                redstone, fluids, falling_blocks, datapacks]
    prepare: &steady-world
      - gamerule max_entity_cramming 0
      - gamerule spawn_mobs false
      - time set 1000  # a new world starts while its villagers still rest
      - gamerule advance_time false
      - gamerule advance_weather false
    survival:
      - effect give {bot} minecraft:resistance infinite 4 true
      - effect give {bot} minecraft:saturation infinite 0 true
      - gamemode survival {bot}

  fabric:
    extends: vanilla
    download: {api: fabric, project: fabric}
    first_starts:
      - {arguments: [--nogui, --initSettings], creates: .fabric}
    addons: {folder: mods, loader: fabric}
    chunk_threads:
      flag: -Dc2me.base.config.override.globalExecutorParallelism={n}
      reported: 'Global Executor Parallelism: (\d+) configured'
    files:
      config/c2me.toml: {version: 3}  # without it, C2ME resets every other key

  quilt:
    extends: fabric
    download: {api: quilt, project: quilt}
    first_starts:
      - arguments: [install, server, "{minecraft}", "{build}", --download-server, --install-dir=.]
        creates: server.jar
    launcher: quilt-server-launch.jar
    addons: {folder: mods, loader: quilt}
    files:
      quilt-server-launcher.properties: {serverJar: server.jar}

  neoforge:
    extends: vanilla
    download: {api: neoforge, project: neoforge}
    first_starts:
      - {arguments: [--installServer], creates: libraries}
    launcher: "libraries/net/neoforged/*/*/{os}_args.txt"
    flags: [-Dterminal.jline=false, -Dterminal.ansi=false]
    addons: {folder: mods, loader: neoforge}

  forge:
    extends: neoforge
    download: {api: forge, project: forge}
    launcher: "libraries/net/minecraftforge/forge/*/{os}_args.txt"
    addons: {folder: mods, loader: forge}

  # It may not be passed on, so each server needs a `jar` from BuildTools.
  spigot:
    extends: vanilla
    first_starts:
      - {flags: [-DbundlerMainClass=], creates: bundler}
    flags: [-DIReallyKnowWhatIAmDoingISwear]  # or an old build waits 20 s to say so
    arguments: [--nogui, --nojline]
    addons: {folder: plugins, loader: spigot}
    chunky_world: world
    report_commands: [tps, tick query]
    can: [simulation_distance, sprint, namespaced_commands]
    files: &of-spigot
      bukkit.yml:
        settings.connection-throttle: -1
      spigot.yml:
        settings.bungeecord: false
        settings.timeout-time: 86400
        settings.restart-on-crash: false
        settings.moved-too-quickly-multiplier: 1000.0
        settings.moved-wrongly-threshold: 100.0
        world-settings.default.verbose: true
    unwritten_keys: &unwritten-by-spigot
      bukkit.yml: [settings.world-container, worlds.*.generator, worlds.*.biome-provider]

  paper:
    extends: vanilla
    download: {api: fill, project: paper}
    recipe:
      patched_as: paper
      prepare: [gradlew, --no-daemon, applyPatches]
      prepared: "*-server/src/minecraft/java/net"
      roots: ["*-server/src/minecraft/java", "*-server/src/main/java", "*-server"]
      compile: [gradlew, --no-daemon, createPaperclipJar]
      product: "*-server/build/libs/*-paperclip-*.jar"
    first_starts:
      - &paperclip {flags: [-Dpaperclip.patchonly=true], creates: cache}
    flags:
      - -DPaper.IgnoreJavaVersion=true  # it takes conda-forge's 25.0.2-internal for a pre-release
      - -Dterminal.ansi=false
      - -Dpaper.disableMigrationDelay=true
      - -Dpaper.disableStartupVersionCheck=true
      - -Dpaper.playerconnection.keepalive=3600
    arguments: [--nogui, --nojline]
    addons: {folder: plugins, loader: paper}
    chunky_world: world
    chunk_threads:
      file: config/paper-global.yml
      key: chunk-system.worker-threads
      reported: \w+ is using (?:\d+ I/O threads, )?(\d+) worker threads
    report_commands: [tps, mspt]
    can: [simulation_distance, parallel_generation, sprint, namespaced_commands]
    files:
      <<: *of-spigot
      config/paper-global.yml:
        packet-limiter.all-packets.max-packet-rate: 100000.0
        proxies.velocity.enabled: false
        spark.enabled: false  # its background profiler is a cost that vanilla does not pay
    unwritten_keys:
      <<: *unwritten-by-spigot
      server.properties: [rcon.ip]
      # Paper's maps, which it writes with a few examples.
      config/paper-global.yml:
        - anticheat.obfuscation.items.model-overrides.*
        - packet-limiter.overrides.*
      config/paper-world-defaults.yml:
        - chunks.entity-per-chunk-save-limit.*
        - entities.behavior.door-breaking-difficulty.*
        - entities.spawning.alt-item-despawn-rate.items.*
        - entities.spawning.despawn-ranges.*.horizontal
        - entities.spawning.despawn-ranges.*.vertical
        - entities.spawning.despawn-time.*
        - feature-seeds.features.*
        - tick-rates.behavior.*.*
        - tick-rates.sensor.*.*

  purpur:
    extends: paper
    download: {api: purpur, project: purpur}
    addons: {folder: plugins, loader: purpur}
    recipe: &fork-of-paper
      prepare: [gradlew, --no-daemon, applyAllPatches]

  leaf:
    extends: paper
    download: {api: leaf, project: leaf}
    recipe: *fork-of-paper
    tick_threads: Server thread|Leaf World Ticking Thread.*
    first_starts:
      # Its launcher may only write its own settings, and exit, the first time.
      - {flags: [-Dpaperclip.patchonly=true]}
      - *paperclip

  shreddedpaper:
    extends: paper
    download: {api: shreddedpaper, project: shreddedpaper}
    recipe: *fork-of-paper
    tick_threads: Server thread|ShreddedPaperTickThread-\d+
    can: [simulation_distance, parallel_generation, namespaced_commands]
    main_thread: ""
    # Its workers own the world, as Folia's do.
    commands_from: player
    flags: &long-commands [-Dpaper.maxChatCommandInputSize=32767]
    threads:
      file: shreddedpaper.yml
      key: multithreading.thread-count
      reported: Using (\d+) threads$

  folia:
    extends: paper
    caveat: Folia's tick times pool all regions and leave out queueing.
    download: {api: fill, project: folia}
    recipe:
      <<: *fork-of-paper
      patched_as: folia
      compile: [gradlew, --no-daemon, ":folia-server:createPaperclipJar"]
    addons: {folder: plugins, loader: folia}
    tick_method: net.minecraft.server.MinecraftServer::tickServer
    task_method: io.papermc.paper.threadedregions.TickRegions$ConcreteRegionTickHandle::runRegionTasks
    tick_bean: false  # it never fills the ring
    main_thread: ""
    tick_threads: '(Folia )?Region Scheduler Thread #\d+'
    commands_from: player
    flags: *long-commands
    threads:
      file: config/paper-global.yml
      key: threaded-regions.threads
      reported: (?:Folia scheduler with initial|Regionised ticking is enabled with) (\d+) (?:target|tick) thread
    report_commands: [tps server 1000]
    can: [simulation_distance, parallel_generation, regions, namespaced_commands]

  canvas:
    extends: folia
    caveat: Canvas's tick times pool all regions and leave out queueing.
    download: {api: canvas, project: canvas}
    recipe:
      compile: [gradlew, --no-daemon, createPaperclipJar]

  pumpkin:
    game: Pumpkin
    platform: command
    driver: pumpkin
    command: [/bin/pumpkin]  # in its makers' image
    minecraft: "26.3"
    dialect: pumpkin
    console: true
    prepare: *steady-world
    report_commands: [tick query]
    can: [simulation_distance, compression_level, parallel_generation]
    files:
      pumpkin.toml:
        spawn_protection: 0
        telemetry.enabled: false
        networking.bedrock.enabled: false
        networking.query.enabled: false
        commands: {use_console: true, use_tty: false}
        logging.color: false

  pumpkin-workers:
    game: Pumpkin
    caveat: On Workers, heap and capacity are Wasm's, without JavaScript; RSS includes Wrangler.
    platform: command
    driver: workers
    always_survival: true
    command: [node, node_modules/wrangler/bin/wrangler.js, dev, --local]
    status:
      url: http://127.0.0.1:8787/
      heap: server.heap_allocated_bytes
      capacity: server.wasm_memory_bytes
      ticks: server.ticks
    minecraft: "26.2"
    dialect: pumpkin
    can: [simulation_distance, compression_level]

  command:
    game: whatever its command starts
    platform: command
    minecraft: "26.1.2"
    can: [simulation_distance]
