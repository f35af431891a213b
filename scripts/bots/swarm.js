// A swarm of mineflayer bots. It takes orders on stdin and reports events on stdout, both as
// JSON lines, and decides nothing itself. tickbench/bots/swarm.py describes the contract.
'use strict'

const readline = require('node:readline')
const mineflayer = require('mineflayer')
const { Vec3 } = require('vec3')

const STATUS_INTERVAL_MS = 1000
const LOOK_INTERVAL_MS = 1
const ARRIVAL_CHECK_INTERVAL_MS = 50
// A collapsed server sends keep-alives late. Whether it has hung is for the harness to judge.
const NEVER_MS = 24 * 3600 * 1000
const PACK_ACCEPTED = 3
const PACK_LOADED = 0

const bots = new Map()
const tallies = new Map() // outlive their bots
const questions = new Set()
let serials = 0
let lastLook = 0
let looking = null

function emit (event, fields) {
  process.stdout.write(JSON.stringify({ event, time: Date.now() / 1000, ...fields }) + '\n')
}

// An answer may have waited for as long as the event loop was busy, which a timer shows.
function ask (bot, what, isAnswered, since = performance.now()) {
  const question = { bot, what, isAnswered, since, serial: serials++ }
  questions.add(question)
  emit('asked', { bot: bot.username, what, serial: question.serial })
  if (looking) return
  lastLook = performance.now()
  looking = setInterval(() => {
    lastLook = performance.now()
    if (!questions.size) looking = clearInterval(looking)
  }, LOOK_INTERVAL_MS)
}

function checkAnswers (bot) {
  for (const question of questions) {
    if (question.bot !== bot || !bot.isPlaced || !question.isAnswered()) continue
    questions.delete(question)
    const { what, serial, since } = question
    const now = performance.now()
    emit('answered', { bot: bot.username, what, serial, ms: now - since, own_ms: now - Math.max(since, lastLook) })
  }
}

function join ({ bot: name, port, protocol, view_distance: viewDistance }) {
  const began = performance.now()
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
    plugins: { resource_pack: false }, // it answers with zeros in place of the pack's id
    logErrors: false
  })
  bots.set(name, bot)
  Object.assign(bot, { username: name, began, unheard: new Set(), blowsDealt: 0 })
  const tally = { bot, packets: 0, chunks: new Set(), chunkPackets: 0, chunkBytes: 0, blows: 0 }
  tallies.set(name, tally)

  const leave = bot.leave = reason => {
    if (bots.get(name) !== bot) return
    bots.delete(name)
    for (const question of questions) if (question.bot === bot) questions.delete(question)
    emit('left', { bot: name, reason })
    bot.end()
  }
  bot._client.removeAllListeners('encryption_begin').on('encryption_begin', () =>
    leave('error: the server is in online mode, and bots have no accounts'))
  for (const offer of ['add_resource_pack', 'resource_pack_send']) {
    bot._client.on(offer, ({ uuid }) => {
      if (bot._client.state !== 'configuration') return // only configuration waits for an answer
      for (const result of [PACK_ACCEPTED, PACK_LOADED]) bot._client.write('resource_pack_receive', { uuid, result })
    })
  }
  bot.on('kicked', reason => leave(`kicked: ${plainText(bot, reason)}`))
  bot.on('error', error => leave(`error: ${error.message}`))
  bot.on('end', reason => leave(`connection closed: ${reason}`))
  bot.once('spawn', () => emit('joined', { bot: name, entity: bot.entity.id }))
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
  for (const kind of ['player_chat', 'profileless_chat', 'system_chat']) {
    bot._client.on(kind, fields => {
      for (const text of bot.unheard) if (JSON.stringify(fields).includes(text)) bot.unheard.delete(text)
      checkAnswers(bot)
    })
  }
  bot._client.on('damage_event', ({ entityId, sourceCauseId }) => {
    tally.blows += entityId === bot.entity.id && sourceCauseId > 0
    bot.blowsDealt += sourceCauseId - 1 === bot.entity.id
    checkAnswers(bot)
  })
  for (const event of ['blockUpdate', 'chunkColumnLoad', 'forcedMove']) bot.on(event, () => checkAnswers(bot))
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

function awaitPlace (bot, { x, y, z, radius }) {
  emitOnce('placed', bot, at =>
    Math.hypot(at.x - x, at.z - z) <= 2 && Math.abs(at.y - (y ?? at.y)) <= 2 && hasChunksAround(bot, x, z, radius))
}

function viewFrom ({ x, z }, offsets) {
  return offsets.map(([dx, dz]) => [(Math.floor(x) >> 4) + dx, (Math.floor(z) >> 4) + dz])
}

function awaitView (bot, { offsets, timed }) {
  const holdsView = at => viewFrom(at, offsets).every(chunk => bot.world.getColumn(...chunk))
  if (timed) ask(bot, 'join', () => holdsView(bot.entity.position), bot.began)
  emitOnce('viewed', bot, holdsView)
}

// Those that have come into view. Not all must come: it may leave some behind first.
function askForChunks (bot, left) {
  const held = tallies.get(bot.username).chunks
  const namesFrom = at => new Set(viewFrom(at, bot.timedView).map(String))
  const fresh = namesFrom(bot.entity.position).difference(namesFrom(left)).difference(held)
  if (!fresh.size) return
  ask(bot, 'chunk', () => {
    const due = fresh.difference(held)
    return due.size < fresh.size && (!due.size || due.isDisjointFrom(namesFrom(bot.entity.position)))
  })
}

function move (bot, { yaw, walk, jump }) {
  bot.physicsEnabled = true
  bot.look(yaw, 0, true)
  bot.setControlState('forward', walk)
  bot.setControlState('jump', jump)
}

function step (bot, { dx, dz, dy = 0 }) {
  bot.physicsEnabled = bot.entity.onGround = false
  const left = bot.entity.position.clone()
  const { x, y, z } = bot.entity.position.translate(dx, dy, dz)
  if (bot.timedView) askForChunks(bot, left)
  // mineflayer would not report a position in a chunk that it lacks.
  bot._client.write('position', { x, y, z, onGround: false, flags: { onGround: false } })
}

// bot.dig would also change the bot's own world, whatever the server makes of it.
function dig (bot, { block: [x, y, z], finish, timed }) {
  bot._client.write('block_dig', { status: finish ? 2 : 0, location: { x, y, z }, face: 1, sequence: 0 })
  if (timed) ask(bot, 'dig', () => bot.blockAt(new Vec3(x, y, z))?.stateId === 0)
}

function place (bot, { block: [x, y, z] }) {
  const underside = { location: { x, y: y + 1, z }, direction: 0, cursorX: 0.5, cursorY: 0, cursorZ: 0.5 }
  bot._client.write('block_place', { ...underside, hand: 0, insideBlock: false, worldBorderHit: false, sequence: 0 })
  bot.swingArm()
  ask(bot, 'block', () => bot.blockAt(new Vec3(x, y, z))?.stateId)
}

function say (bot, { text }) {
  bot.unheard.add(text)
  bot.chat(text)
  ask(bot, 'chat', () => !bot.unheard.has(text))
}

function attack (bot, { entity }) {
  const before = bot.blowsDealt
  bot.attack({ id: entity })
  ask(bot, 'blow', () => bot.blowsDealt > before)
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
    blows: byBot(tally => tally.blows),
    positions: byBot(tally => tally.bot.entity?.position.toArray().map(at => +at.toFixed(3)) ?? [0, 0, 0])
  })
}

const ordersToJoinedBots = {
  await_place: awaitPlace,
  await_view: awaitView,
  time_chunks: (bot, { offsets }) => { bot.timedView = offsets },
  move,
  step,
  command: (bot, { text }) => bot.chat(`/${text}`),
  say,
  place,
  dig,
  attack,
  inspect,
  stall,
  leave: bot => {
    stall(bot, { on: false })
    bot.leave('as ordered')
  }
}

function obey (order) {
  if (order.order === 'join') join(order)
  else if (bots.has(order.bot)) ordersToJoinedBots[order.order](bots.get(order.bot), order)
}

readline.createInterface({ input: process.stdin })
  .on('line', line => {
    const order = JSON.parse(line)
    if (order.delay) setTimeout(obey, 1000 * order.delay, order)
    else obey(order)
  })
  .on('close', () => {
    emitStatus()
    process.stdout.write('', () => process.exit(0))
  })

setInterval(emitStatus, STATUS_INTERVAL_MS)
