# How samples are sorted into kinds of work. docs/reference/profiles.md explains keys and patterns.
# The first rule that matches any frame of a stack wins, so the narrow ones come first.
# A config file's own rules, under the same keys, are tried before these.
profiling:
  rules:
    # Only spark's native frames show a thread that is stopped.
    - kind: GC
      frames:
        - GC_active
        - java.lang.Runtime.gc
        - "*Heap::do_collection_pause"
        - "*Heap::satisfy_failed_allocation"
        - ZPageAllocator::alloc_page_stall
        - "Shenandoah*::handle_alloc_failure"
    - kind: GC
      frames: ["VMThread::execute"]
      within: ["MemAllocator::*"]
    - kind: GC
      part: safepoints, which may have another cause
      frames: ["SafepointSynchronize::block"]
    # The samples of the workers stand for this wait.
    - kind: idle
      frames: [ThreadDispatcher*.updateAndAwait]
      within: [Unsafe.park]
    # A function's commands run the code of any other kind.
    - kind: data pack functions
      frames:
        - ServerFunctionManager
        - CustomFunctionData  # Spigot's name for it
        - CommandFunctionManager  # Yarn's
        - timers.Function*Callback
        - net.minecraft.commands.functions
        - execution.tasks.CallFunction
        - server.commands.FunctionCommand
    # A player's packets run the movement code too, but are no mob's work.
    - kind: network
      frames:
        - ServerConnectionListener.tick
        - ServerGamePacketListenerImpl.handle*
        - ServerGamePacketListenerImpl.tick*
        - Player.interpretPacketQueue
    - kind: autosave
      frames: [MinecraftServer.saveEverything, MinecraftServer.autoSave, prismarine-provider-anvil]

    - kind: "entities: pathfinding"
      frames: ["*PathNavigation", PathFinder, PathGenerator, mobs.Walk.findPath, mobs.Walk.descend]
    - kind: &brain "entities: AI (brain)"
      part: POI search
      frames: [AcquirePoi, WorkstationSearch, EmptySearchMemo]
    - kind: *brain
      part: POI search
      frames: [PoiAccess, PoiManager]
      within: [Brain.tick*]
    - kind: *brain
      part: sensors
      frames: [Brain.tickSensors, "*Sensor"]
      within: [Brain.tick*, Sensor.tick]
    - kind: *brain
      frames: [Brain.tick*, mobs.Villager.think]
    - kind: "entities: AI (goals)"
      frames: [GoalSelector, mobs.Mob.think]
    - kind: "entities: pushing"
      frames: [pushEntities, mobs.Crowd]

    # Minestom and flying-squid tell the watchers from within an entity's move.
    - kind: network
      frames:
        - net.minestom.server.network
        - PacketViewableUtils
        - PacketSendingUtils
        - sendPacket*ToViewers*
        - minecraft-protocol
        - protodef
        - readable-stream
        - node:net
        - node:internal/streams
        - node:internal/stream_base_commons
    - kind: &chunks chunk system / entity tracking
      frames:
        - EntityTrackerImpl
        - EntityView
        - getNearbyEntities
        - getNearbyPlayers
        - serv.getNearby
        - updateAndSpawn

    - kind: "entities: movement/collision"
      frames:
        - Entity.move
        - entity.*.travel*
        - LivingEntity.travel*
        - Entity.movementTick
        - net.minestom.server.collision
        - mobs.Walk.step
        - plugins/physics.js
        - plugins/updatePositions.js
    - kind: "entities: other"
      frames:
        - tickNonPassenger
        - EntityTickList
        - forEachTickingEntity
        - ShreddedPaperEntityTicker
        - ActivationRange
        - tickbench.host.mobs
        - net.minestom.server.entity
        - plugins/entities.js
        - lib/behavior.js
        - emitAsync

    - kind: plugins' own tasks
      frames: [CraftScheduler.mainThreadHeartbeat, FoliaGlobalRegionScheduler.tick, plugins.Plugins.tick]
    - kind: block entities
      frames: [tickBlockEntities]
    - kind: scheduled block/fluid ticks (redstone etc.)
      frames:
        - LevelTicks
        - ServerLevel.tickBlock
        - ServerLevel.tickFluid
        - ServerLevel.runBlockEvents
        - plugins/blockUpdates.js
    - kind: random ticks, weather, spawning
      frames:
        - ServerLevel.tickChunk
        - ServerLevel.tickThunder
        - ServerLevel.advanceWeatherCycle
        - ServerLevel.tickCustomSpawners
        - NaturalSpawner
    - kind: lighting
      frames: ["*LightEngine", starlight]
    - kind: *chunks
      frames:
        - ChunkMap
        - ServerChunkCache
        - moonrise.patches.chunk_system
        - moonrise.patches.entity_tracker
        - net.minestom.server.instance.*Chunk
        - prismarine-chunk
        - prismarine-world
        - diamond-square
    - kind: raids/other world
      frames: [Raid, Raids, ServerLevel.tickTime]
    - kind: "world tick: other"
      frames:
        - ServerLevel.tick
        - ShreddedPaperChunkTicker
        - net.minestom.server.instance
        - tickbench.host.world

    - kind: network
      frames: [network.Connection, "*PacketListener*", PacketProcessor]
    - kind: players/list
      frames: [PlayerList]
    - kind: "server: other"
      frames:
        - tickServer
        - processPacketsAndTick
        - tickRegion
        - doRunTask
        - MinecraftServer.pollTask*
        - runRegionTasks
        - BetweenTicks.pollTask
        - TickerImpl.tick
        - minestom.server.thread.TickThread.tick
        - plugins/tick.js
        - flying-squid-host
        - node:internal/timers
        - node:internal/process
        - (program)  # V8's name for time in Node itself
    # Samples of this kind are in no share. A wait within a tick or a task has matched by now.
    - kind: idle
      frames:
        - waitUntilNextTick
        - recordTaskExecutionTimeWhileWaiting
        - ThreadPoolExecutor.getTask
        - ForkJoinPool.awaitWork
        - TickSchedulerThread.run  # outside a tick, it spins
        - (idle)
    # Outside its tick, a worker of Minestom is parked, or is handing over to the scheduler.
    - kind: idle
      frames: [minestom.server.thread.TickThread.run]
      within: [Unsafe.park]
    - kind: "server: other"
      frames: [minestom.server.thread.TickThread.run]

  named_frames:
    - Brain.tick
    - AcquirePoi
    - PoiAccess.findNearestPoiRecords
    - TickThread.isTickThreadFor
    - SWMRLong2ObjectHashTable
    - WorkstationSearch
    - EmptySearchMemo
    - getNearbyEntities
