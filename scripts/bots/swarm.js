// A swarm of mineflayer bots. It takes orders on stdin and reports events on stdout, both as
// JSON lines, and decides nothing itself. tickbench/bots/swarm.py describes the contract.
'use strict'

const readline = require('node:readline')
const mineflayer = require('mineflayer')
const { Vec3 } = require('vec3')

const STATUS_INTERVAL_MS = 1000
const ARRIVAL_CHECK_INTERVAL_MS = 50
// A collapsed server sends keep-alives late. Whether it has hung is for the harness to judge.
const NEVER_MS = 24 * 3600 * 1000

const bots = new Map()
const tallies = new Map() // outlive their bots

function emit (event, fields) {
  process.stdout.write(JSON.stringify({ event, time: Date.now() / 1000, ...fields }) + '\n')
}

function join ({ bot: name, port, protocol, view_distance: viewDistance }) {
  const bot = mineflayer.createBot({
    host: '127.0.0.1',
    port,
    username: name,
    version: protocol,
    auth: 'offline',
    viewDistance,
    physicsEnabled: false, // hover until the first move, so that a floor can be built below
    checkTimeoutInterval: NEVER_MS,
    closeTimeout: NEVER_MS,
    logErrors: false
  })
  bots.set(name, bot)
  const tally = { bot, packets: 0, chunks: new Set(), chunkPackets: 0, chunkBytes: 0 }
  tallies.set(name, tally)

  const leave = bot.leave = reason => {
    if (bots.get(name) !== bot) return
    bots.delete(name)
    emit('left', { bot: name, reason })
    bot.end()
  }
  bot._client.removeAllListeners('encryption_begin').on('encryption_begin', () =>
    leave('error: the server is in online mode, and bots have no accounts'))
  bot.on('kicked', reason => leave(`kicked: ${plainText(bot, reason)}`))
  bot.on('error', error => leave(`error: ${error.message}`))
  bot.on('end', reason => leave(`connection closed: ${reason}`))
  bot.once('spawn', () => emit('joined', { bot: name }))
  bot.on('message', message => emit('chat', { bot: name, text: message.toString() }))
  bot.once('forcedMove', () => { bot.isPlaced = true })
  bot._client.on('packet', (fields, { name: kind }, _, uncompressed) => {
    tally.packets++
    if (kind !== 'map_chunk') return
    tally.chunks.add(`${fields.x},${fields.z}`)
    tally.chunkPackets++
    tally.chunkBytes += uncompressed.length
  })
  bot._client.on('update_time', () => emit('time_packet', { bot: name }))
}

function plainText (bot, component) {
  return require('prismarine-chat')(bot.registry).fromNotch(component).toString()
}

function hasChunksAround (bot, x, z, radius) {
  for (let chunkX = (x - radius) >> 4; chunkX <= (x + radius) >> 4; chunkX++) {
    for (let chunkZ = (z - radius) >> 4; chunkZ <= (z + radius) >> 4; chunkZ++) {
      if (!bot.world.getColumn(chunkX, chunkZ)) return false
    }
  }
  return true
}

function emitOnce (event, bot, hasCome) {
  bot.awaited ??= {}
  clearInterval(bot.awaited[event])
  const timer = bot.awaited[event] = setInterval(() => {
    if (!bot.isPlaced || !hasCome(bot.entity.position)) return
    clearInterval(timer)
    emit(event, { bot: bot.username })
  }, ARRIVAL_CHECK_INTERVAL_MS)
  bot.once('end', () => clearInterval(timer))
}

function awaitPlace (bot, { x, z, radius }) {
  emitOnce('placed', bot, at => Math.hypot(at.x - x, at.z - z) <= 2 && hasChunksAround(bot, x, z, radius))
}

function awaitView (bot, { offsets }) {
  emitOnce('viewed', bot, ({ x, z }) =>
    offsets.every(([dx, dz]) => bot.world.getColumn((Math.floor(x) >> 4) + dx, (Math.floor(z) >> 4) + dz)))
}

function move (bot, { yaw, walk, jump }) {
  bot.physicsEnabled = true
  bot.look(yaw, 0, true)
  bot.setControlState('forward', walk)
  bot.setControlState('jump', jump)
}

function step (bot, { dx, dz }) {
  bot.physicsEnabled = bot.entity.onGround = false
  const { x, y, z } = bot.entity.position.translate(dx, 0, dz)
  // mineflayer would not report a position in a chunk that it lacks.
  bot._client.write('position', { x, y, z, onGround: false, flags: { onGround: false } })
}

// bot.dig would also change the bot's own world, whatever the server makes of it.
function dig (bot, { block: [x, y, z], finish }) {
  bot._client.write('block_dig', { status: finish ? 2 : 0, location: { x, y, z }, face: 1, sequence: 0 })
}

function inspect (bot, { label, blocks }) {
  const states = blocks.map(block => bot.blockAt(new Vec3(...block))?.stateId ?? null)
  emit('inspected', { bot: bot.username, label, position: bot.entity.position.toArray(), blocks, states })
}

function stall ({ _client: { socket, splitter } }, { on = true }) {
  socket.unpipe(splitter)
  if (!on) socket.pipe(splitter)
}

function emitStatus () {
  const byBot = read => Object.fromEntries([...tallies].map(([name, tally]) => [name, read(tally)]))
  emit('status', {
    packets: byBot(tally => tally.packets),
    bytes: byBot(tally => tally.bot._client.socket?.bytesRead ?? 0),
    chunks: byBot(tally => tally.chunks.size),
    chunk_packets: byBot(tally => tally.chunkPackets),
    chunk_bytes: byBot(tally => tally.chunkBytes),
    positions: byBot(tally => tally.bot.entity?.position.toArray().map(at => +at.toFixed(3)) ?? [0, 0, 0])
  })
}

const ordersToJoinedBots = {
  await_place: awaitPlace,
  await_view: awaitView,
  move,
  step,
  command: (bot, { text }) => bot.chat(`/${text}`),
  dig,
  inspect,
  stall,
  leave: bot => {
    stall(bot, { on: false })
    bot.leave('as ordered')
  }
}

readline.createInterface({ input: process.stdin })
  .on('line', line => {
    const order = JSON.parse(line)
    if (order.order === 'join') join(order)
    else if (bots.has(order.bot)) ordersToJoinedBots[order.order](bots.get(order.bot), order)
  })
  .on('close', () => {
    emitStatus()
    process.stdout.write('', () => process.exit(0))
  })

setInterval(emitStatus, STATUS_INTERVAL_MS)
