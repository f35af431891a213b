// Scenarios for test_squid_memory.py. They only observe; the test judges.
'use strict'

const { Vec3, Visitor, load, run, sleep, until } = require('./squid_rig')

const FAR = 1000
const isLoaded = (serv, position) => Boolean(serv.overworld.getLoadedColumnAt(position))
const severalSweeps = () => sleep(2000)

function heapBytes () {
  global.gc()
  global.gc() // array buffers go one collection after their owners
  const { heapUsed, arrayBuffers } = process.memoryUsage()
  return heapUsed + arrayBuffers
}

function stateSeenBy ({ view }, serv, position) {
  const column = new (load('prismarine-chunk')(serv.registry))()
  column.load(view.get(`${position.x >> 4},${position.z >> 4}`))
  return column.getBlockStateId(new Vec3(position.x & 15, position.y, position.z & 15))
}

async function walk (serv) {
  const walker = await Visitor.join(serv, 'walker')
  const before = heapBytes()
  const stops = Array.from({ length: 20 }, (_, step) => 48 * step)
  for (const x of stops) await walker.moveTo(x, 0)
  const outward = walker.chunks.splice(0)
  await serv.overworld.saveNow()
  await severalSweeps()
  const growth = heapBytes() - before
  const columns = Object.keys(serv.overworld.columns).length
  for (const x of stops.reverse()) await walker.moveTo(x, 0)
  return { outward, back: walker.chunks, growth, columns }
}

async function edits (serv) {
  const { overworld: world, registry: { blocksByName: blocks } } = serv
  const editor = await Visitor.join(serv, 'editor')
  const [plain, late] = [new Vec3(1, 90, 1), new Vec3(17, 90, 1)]
  const gold = blocks.gold_block.defaultState
  const mob = serv.spawnMob(serv.registry.entitiesByName.villager.id, world, new Vec3(-FAR, 90, 0))

  const words = position => world.getLoadedColumnAt(position).skyLightSections[10].data
  const light = { sharedBefore: words(plain) === words(late) }
  await world.setSkyLight(plain, 3)
  light.levels = await Promise.all([plain, plain.offset(1, 0, 0), plain.offset(0, 16, 0), late].map(each => world.getSkyLight(each)))
  await world.setBlockStateId(plain, gold)
  // The file has no place for the light below the lowest section.
  const unsavable = new Vec3(-15, -70, 1)
  await world.setSkyLight(unsavable, 7)

  // A slow disk: the second edit comes while the first is being written, and everyone leaves.
  const storage = world.storageProvider
  const { saveRaw } = storage
  let finishWriting
  const written = new Promise(resolve => { finishWriting = resolve })
  await world.saveNow()
  let isWriting = false
  storage.saveRaw = async (chunkX, chunkZ, tag) => {
    if (chunkX === 1 && chunkZ === 0) {
      isWriting = true
      await written
    }
    return saveRaw.call(storage, chunkX, chunkZ, tag)
  }
  await world.setBlockStateId(late, gold)
  await until(() => isWriting)
  await editor.moveTo(FAR, 0)
  await severalSweeps()
  const heldWhileWriting = isLoaded(serv, late)
  await world.setBlockStateId(late.offset(1, 0, 0), gold)
  finishWriting()

  await until(() => !isLoaded(serv, plain) && !isLoaded(serv, late))
  const heldUnsavable = isLoaded(serv, unsavable)
  let mobReleases = 0
  world.on('chunkColumnUnload', corner => { mobReleases += corner.x === (mob.position.x & ~15) })
  await severalSweeps()
  await editor.moveTo(0, 0)
  light.reloaded = [await world.getSkyLight(plain), await world.getSkyLight(unsavable)]
  const seen = [plain, late, late.offset(1, 0, 0)].map(position => stateSeenBy(editor, serv, position))
  return { gold, seen, light, heldWhileWriting, heldUnsavable, mobReleases }
}

// Corking the socket stalls a client at once; a real one first fills megabytes of system buffers.
async function stall (serv) {
  const visitor = await Visitor.join(serv, 'stalled')
  const { player, chunks } = visitor
  const client = player._client
  let written = 0
  const { write } = client
  client.write = (name, fields) => {
    written += name === 'map_chunk'
    write.call(client, name, fields)
  }

  async function stalledMove (x, isFull) {
    await sleep(500) // for the queue to see that it is empty
    chunks.length = written = 0
    client.socket.cork()
    await visitor.startMove(x, 0)
    await until(isFull)
    await severalSweeps()
    const found = { queued: written, marked: Object.keys(player.loadedChunks).length }
    client.socket.uncork()
    await visitor.settle()
    const queuedBytes = chunks.slice(0, found.queued).reduce((sum, [, , size]) => sum + size, 0)
    return { ...found, queuedBytes, delivered: chunks.map(([key]) => key) }
  }

  const usual = await stalledMove(FAR, () => written >= (player.chunkQueue ? 40 : 100))
  if (!player.chunkQueue) return { usual }
  player.chunkQueue.budget = 1000 // so that every chunk is oversize
  return { usual, oversize: await stalledMove(2 * FAR, () => written > 0) }
}

run({ walk, edits, stall })
