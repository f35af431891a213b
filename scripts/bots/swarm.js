// A swarm of mineflayer bots. It takes orders on stdin and reports events on stdout, both as
// JSON lines, and decides nothing itself. tickbench/bots/swarm.py describes the contract.
'use strict'

const readline = require('node:readline')
const mineflayer = require('mineflayer')

const STATUS_INTERVAL_MS = 1000
const PLACE_CHECK_INTERVAL_MS = 50
// A collapsed server sends keep-alives late. Whether it has hung is for the harness to judge.
const NEVER_MS = 24 * 3600 * 1000

const bots = new Map()
const packetsReceived = {}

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
  packetsReceived[name] = 0

  const leave = reason => {
    if (!bots.delete(name)) return
    emit('left', { bot: name, reason })
    bot.end()
  }
  bot.on('kicked', reason => leave(`kicked: ${plainText(bot, reason)}`))
  bot.on('error', error => leave(`error: ${error.message}`))
  bot.on('end', reason => leave(`connection closed: ${reason}`))
  bot.once('spawn', () => emit('joined', { bot: name }))
  bot.on('message', message => emit('chat', { bot: name, text: message.toString() }))
  bot._client.on('packet', () => { packetsReceived[name]++ })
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

function awaitPlace (bot, { x, z, radius }) {
  const timer = setInterval(() => {
    const { position } = bot.entity
    if (Math.hypot(position.x - x, position.z - z) > 2 || !hasChunksAround(bot, x, z, radius)) return
    clearInterval(timer)
    emit('placed', { bot: bot.username })
  }, PLACE_CHECK_INTERVAL_MS)
  bot.once('end', () => clearInterval(timer))
}

function move (bot, { yaw, walk, jump }) {
  bot.physicsEnabled = true
  bot.look(yaw, 0, true)
  bot.setControlState('forward', walk)
  bot.setControlState('jump', jump)
}

const ordersToJoinedBots = {
  await_place: awaitPlace,
  move,
  command: (bot, { text }) => bot.chat(`/${text}`)
}

readline.createInterface({ input: process.stdin })
  .on('line', line => {
    const order = JSON.parse(line)
    if (order.order === 'join') join(order)
    else if (bots.has(order.bot)) ordersToJoinedBots[order.order](bots.get(order.bot), order)
  })
  .on('close', () => process.stdout.write('', () => process.exit(0)))

setInterval(() => emit('status', { packets: packetsReceived }), STATUS_INTERVAL_MS)
