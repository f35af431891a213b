// Drops the columns that nobody holds, once the disk can give them back as they are.
'use strict'

const { isDeepStrictEqual } = require('node:util')

const SWEEP_INTERVAL_MS = 500
const NEIGHBOURS = [-1, 0, 1].flatMap(dx => [-1, 0, 1].map(dz => [dx, dz]))

const keyOf = (chunkX, chunkZ) => `${chunkX},${chunkZ}`
const keyAt = ({ x, z }) => keyOf(Math.floor(x / 16), Math.floor(z / 16))
const placeOf = key => key.split(',').map(Number)
const contentOf = column => [column.dump(), column.dumpLight(), column.blockEntities]

// Those in a player's view, and those that an entity's physics may read.
function heldColumns (serv, world) {
  const held = new Set()
  const occupied = new Set()
  for (const entity of Object.values(serv.entities)) {
    if (entity.world !== world) continue
    occupied.add(keyAt(entity.position))
    for (const key in entity.loadedChunks) held.add(key)
  }
  for (const [x, z] of [...occupied].map(placeOf)) {
    for (const [dx, dz] of NEIGHBOURS) held.add(keyOf(x + dx, z + dz))
  }
  return held
}

// Returns the live set of the columns whose present content is not known to be on disk.
function trackUnsaved (world) {
  const { queueSaving, saveAt, storageProvider: storage } = world
  const { save } = storage
  const unsaved = new Map() // to a token of the latest change
  const edited = new WeakSet()

  world.queueSaving = (chunkX, chunkZ) => {
    unsaved.set(keyOf(chunkX, chunkZ), Symbol('change'))
    queueSaving.call(world, chunkX, chunkZ)
  }
  world.saveAt = position => {
    edited.add(world.getLoadedColumnAt(position))
    saveAt.call(world, position)
  }
  storage.save = async (chunkX, chunkZ, column) => {
    const key = keyOf(chunkX, chunkZ)
    const change = unsaved.get(key)
    await save.call(storage, chunkX, chunkZ, column)
    // The region format, as this server writes it, cannot hold every edit.
    if (edited.has(column)) {
      const stored = await storage.load(chunkX, chunkZ).catch(() => null)
      if (!stored || !isDeepStrictEqual(contentOf(stored), contentOf(column))) return
    }
    if (unsaved.get(key) === change) unsaved.delete(key)
  }
  return unsaved
}

function releaseUnheldColumns (serv, world) {
  if (!world.storageProvider) return
  const unsaved = trackUnsaved(world)
  // On a timer of its own, so that it never runs between fetching a column and editing it.
  setInterval(() => {
    const held = heldColumns(serv, world)
    for (const key in world.columns) {
      if (held.has(key) || unsaved.has(key) || world.savingQueue.has(key)) continue
      world.forceUnloadColumn(key, ...placeOf(key))
    }
  }, SWEEP_INTERVAL_MS).unref()
}

module.exports = { releaseUnheldColumns }
