// Faults of flying-squid 1.12.0 that would spoil a measurement. These touch its internals,
// which is why package.json pins the libraries below it too.
'use strict'

const { Vec3 } = require('vec3')

const TICK_SECONDS = 0.05

// Its entity_teleport does not serialise on 1.21.4, which silences every watcher for good.
function sendTeleportsThatSerialise (serv) {
  const write = serv._writeArray
  serv._writeArray = (name, fields, players) => name === 'entity_teleport'
    ? write('sync_entity_position', { ...fields, dx: 0, dy: 0, dz: 0 }, players)
    : write(name, fields, players)
}

// It moves mobs by the time since the last tick: under lag they fall through floors, and past
// one second they are skipped, so that an overloaded server would look idle.
function stepMobsByTicks (serv) {
  const emit = serv.emit
  serv.emit = function (event, ...args) {
    if (event === 'tick') args[0] = TICK_SECONDS
    return emit.call(this, event, ...args)
  }
}

// It clears the queue after writing, and so drops whatever was queued meanwhile.
function saveEveryQueuedChunk (world) {
  let saving = Promise.resolve()
  const saveQueued = async () => {
    const queued = [...world.savingQueue]
    world.savingQueue.clear()
    await Promise.all(queued.map(([key, { chunkX, chunkZ }]) =>
      world.storageProvider.save(chunkX, chunkZ, world.columns[key])))
    for (const [key, { chunkX, chunkZ }] of world.unloadQueue) {
      if (!world.savingQueue.has(key)) world.forceUnloadColumn(key, chunkX, chunkZ)
    }
  }
  world.saveNow = () => (saving = saving.then(saveQueued))
}

// Simultaneous requests each generate the chunk, and the last one overwrites any edits.
function generateEachChunkOnce (world) {
  const getColumn = world.getColumn.bind(world)
  const inFlight = new Map()
  world.getColumn = (chunkX, chunkZ) => {
    if (world.getLoadedColumn(chunkX, chunkZ)) return getColumn(chunkX, chunkZ)
    const key = `${chunkX},${chunkZ}`
    if (!inFlight.has(key)) inFlight.set(key, getColumn(chunkX, chunkZ).finally(() => inFlight.delete(key)))
    return inFlight.get(key)
  }
}

// It spawns only the few entity types that its data labels "mob".
function allowLivingEntities ({ mobs, entitiesArray }) {
  const living = ['ambient', 'animal', 'hostile', 'mob', 'passive', 'water_creature']
  for (const entity of entitiesArray) {
    if (living.includes(entity.type)) mobs[entity.id] = entity
  }
}

// It picks spawn points at random.
function spawnAtOrigin (serv) {
  serv.getSpawnPoint = async world => {
    const point = new Vec3(0.5, 255, 0.5)
    while (point.y > 0 && await world.getBlockType(point.offset(0, -1, 0)) === 0) point.y--
    return point
  }
}

// It renews a view only on a move, and not while it is sending. So chance decided which chunks
// a player had once it stopped.
function keepViewsCentred (serv) {
  serv.on('tick', () => {
    for (const player of serv.players) {
      const { position, lastPositionChunkUpdated: centre } = player
      if (!centre || player.sendingChunks) continue
      const apart = axis => Math.floor(position[axis] / 16) !== Math.floor(centre[axis] / 16)
      if (apart('x') || apart('z')) player.worldSendRestOfChunks()
    }
  })
}

// Its protocol library always compresses from 256 bytes on.
function compressFrom (threshold, client) {
  const { write, setCompressionThreshold } = client
  client.setCompressionThreshold = () => {}
  client.write = (name, fields) => {
    if (name !== 'compress') return write.call(client, name, fields)
    client.write = write
    if (threshold < 0) return
    client.write(name, { threshold })
    setCompressionThreshold.call(client, threshold)
  }
}

function steadyPlayer (player, settings) {
  // It sends the rest of the view only after packets that an idle client never sends.
  player.view = settings['view-distance']
  player.waitPlayerLogin = async () => {}

  // It would let a move that was already on its way undo a teleport.
  const { sendPosition } = player
  let destination = null
  player.sendPosition = (position, onGround, teleport) => {
    if (teleport) destination = position
    else if (destination?.distanceTo(position) > 1) return Promise.resolve()
    else destination = null
    return sendPosition(position, onGround, teleport)
  }
}

// It saves a leaving player without waiting for the write.
const playerSaves = new Set()
function trackSaves (player) {
  const { save } = player
  let saving = Promise.resolve()
  player.save = () => {
    const thisSave = saving = saving.then(save)
    playerSaves.add(thisSave)
    return thisSave.finally(() => playerSaves.delete(thisSave))
  }
}

function apply (serv, settings) {
  sendTeleportsThatSerialise(serv)
  stepMobsByTicks(serv)
  saveEveryQueuedChunk(serv.overworld)
  generateEachChunkOnce(serv.overworld)
  allowLivingEntities(serv.registry)
  spawnAtOrigin(serv)
  keepViewsCentred(serv)
  serv._server.on('connection', client => compressFrom(settings.compressionThreshold, client))
  serv.on('newPlayer', player => steadyPlayer(player, settings))
  serv.on('newPlayer', trackSaves)
  // A client whose packets no longer serialise stays connected but deaf. Make that visible.
  serv.on('clientError', client => client.socket?.destroy())
}

// Its own stop flushes nothing, and waits for ever on a client that does not answer.
async function disconnectAndSave (serv) {
  for (const player of [...serv.players]) {
    player.save()
    player.kick('Server closed')
  }
  await serv.overworld.saveNow()
  while (playerSaves.size > 0) await Promise.all(playerSaves)
}

module.exports = { apply, disconnectAndSave }
