# What tickbench knows about each type of server. docs/config.md explains the keys.
server_types:
  minestom:
    game: tickbench's Minestom host
    caveat: Mobs on the Minestom host follow tickbench's own model, not vanilla's.
    platform: jvm
    host: minestom-host
    minecraft: "26.1.2"
    protocol: "26.1"
    tick_method: net.minestom.server.ServerProcessImpl$TickerImpl::tick
    thread_flag: -Dminestom.dispatcher-threads={threads}
    can: [simulation_distance, chunky]
    prepare:
      - gamerule max_entity_cramming 0
      - gamerule spawn_mobs false
      - gamerule advance_time false
      - gamerule advance_weather false

  flying-squid:
    game: flying-squid
    caveat: Mobs on flying-squid have no AI, so their load is physics and network fan-out.
    platform: node
    host: flying-squid-host
    minecraft: "1.21.4"
    protocol: "1.21.4"
    can: [chunky]
