# Starting points for `kind: tune`, written as its `choices` are. `keep` is the server's own setting.
spaces:
  collectors:
    jvm:
      - -XX:+UseG1GC
      - -XX:+UseG1GC -XX:MaxGCPauseMillis=50
      # A large young generation, in the spirit of Aikar's flags.
      - >-
        -XX:+UseG1GC -XX:+UnlockExperimentalVMOptions -XX:G1NewSizePercent=30
        -XX:G1MaxNewSizePercent=40 -XX:G1HeapRegionSize=8M -XX:MaxTenuringThreshold=1
      - -XX:+UseZGC  # with generations, on any Java that has them
      - -XX:+UseShenandoahGC
      - -XX:+UseParallelGC
  flags:
    jvm-pages: [keep, -XX:+UseTransparentHugePages -XX:+AlwaysPreTouch]  # Linux only
    jvm-inlining: [keep, -XX:-DontCompileHugeMethods -XX:MaxInlineLevel=20]
  java-25:
    jvm-headers: [keep, -XX:+UseCompactObjectHeaders]
  # Paper 1.20, the oldest that bots can join, has each of these keys.
  paper:
    config/paper-world-defaults.yml:
      collisions.max-entity-collisions: [keep, 2]
      misc.redstone-implementation: [keep, ALTERNATE_CURRENT]
      misc.update-pathfinding-on-block-update: [keep, false]
      tick-rates.sensor.villager.secondarypoisensor: [keep, 80]
    spigot.yml:
      world-settings.default.entity-activation-range.villagers: [keep, 16]

# A combination is left out if its Java would refuse one of these flags.
first_java:
  -XX:+UseCompactObjectHeaders: 25

# Any other key of a settings file is taken to change what players meet.
leave_the_game_alone:
  - chunk-system.*
  - chunk-loading-*
  - threaded-regions.*
  - settings.netty-threads
  - network-compression-threshold
  - region-file-compression
  - sync-chunk-writes
  - use-native-transport
