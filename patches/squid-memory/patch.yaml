types:
  flying-squid:
    add:
      node_modules/flying-squid/src/lib/memory/chunk-queue.js: chunk-queue.js
      node_modules/flying-squid/src/lib/memory/release.js: release.js
      node_modules/flying-squid/src/lib/memory/shared-light.js: shared-light.js
      node_modules/diamond-square/height-cache.js: height-cache.js
    edits:
      - file: &world node_modules/flying-squid/src/lib/plugins/world.js
        anchor: serv.netherworld.portals = []
        after: |
          require('../memory/shared-light').shareUniformLight(serv.overworld)
          require('../memory/shared-light').shareUniformLight(serv.netherworld)
          require('../memory/release').releaseUnheldColumns(serv, serv.overworld)

      # The use counts go out of use, and with them the unloading that does not wait for a write.
      - file: *world
        anchor: serv._worldUnloadPlayerChunk(chunkX, chunkZ, player)
        replace: delete player.loadedChunks[`${chunkX},${chunkZ}`]
      - file: *world
        anchor: serv._worldLoadPlayerChunk(chunkX, chunkZ, player)
        replace: player.chunkQueue.add(chunkX, chunkZ)

      - file: *world
        anchor: player.save = async
        before: |
          const { ChunkQueue } = require('../memory/chunk-queue')
          player.chunkQueue = new ChunkQueue(player, settings['view-distance'])
      - file: *world
        anchor: |
          player.world.getColumn(chunkX, chunkZ))
          .then((column) => player.sendChunk(chunkX, chunkZ, column)
        replace: player.chunkQueue.send(chunkX, chunkZ)

      - file: node_modules/diamond-square/diamond_square.js
        anchor: const chunk = new Chunk()
        before: require('./height-cache').emptyIfFull(space)
