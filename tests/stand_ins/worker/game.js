// As much of protocol 776 as the light client needs, on terraces that rise around the spawn.
// Like Pumpkin, it takes any move, and a player with its head in a block suffocates, only sooner.
// With the fault `lags` it sends chunks only to a player who has stood still for a while.
import { Buffer } from 'node:buffer'

const SPAWN = [8.5, 64, 8.5]
const TERRACES = [64, 80, 112, 112, 128] // by chunks from the spawn
const TICKS_TO_SUFFOCATE = 30
const OUT = { block: 8, forget: 37, chunk: 45, login: 49, position: 72, health: 104, time: 113, chat: 121 }
const IN = { move: 31, dig: 41 }

const varint = n => n < 128 ? [n] : [n & 127 | 128, ...varint(n >>> 7)]
const string = text => [text.length, ...Buffer.from(text)]
const packed = (type, size) => (...values) => values.flatMap(value => {
  const bytes = Buffer.alloc(size)
  bytes[`write${type}BE`](value)
  return [...bytes]
})
const [ints, floats, doubles] = [packed('Int32', 4), packed('Float', 4), packed('Double', 8)]
const groundOf = (cx, cz) => TERRACES[Math.max(Math.abs(cx), Math.abs(cz))] ?? TERRACES.at(-1)

function chunk (cx, cz) {
  const section = (_, index) => [0, 0, 0, 0, 0, +(16 * index - 64 < groundOf(cx, cz)), 0, 0]
  const sections = Array.from({ length: 24 }, section).flat()
  return [...ints(cx, cz), 0, ...varint(sections.length), ...sections]
}

function * viewAround ([x, , z], radius) {
  const beyond = offset => Math.max(0, Math.abs(offset) - 2) ** 2
  for (let dx = -radius - 1; dx <= radius + 1; dx++) {
    for (let dz = -radius - 1; dz <= radius + 1; dz++) {
      if (beyond(dx) + beyond(dz) < radius ** 2) yield [(Math.floor(x) >> 4) + dx, (Math.floor(z) >> 4) + dz]
    }
  }
}

// Every packet of the client's is shorter than 128 bytes.
async function * packetsOf (socket) {
  let data = Buffer.alloc(0)
  for await (const part of socket.readable) {
    data = Buffer.concat([data, part])
    for (; data.length > data[0]; data = data.subarray(1 + data[0])) yield [data[1], data.subarray(2, 1 + data[0])]
  }
}

export class Game {
  players = new Set()
  began = Date.now()

  constructor (env, saved = { positions: {}, holes: [] }) {
    Object.assign(this, { env, saved })
  }

  get ticks () { return Math.floor((Date.now() - this.began) / 50) }

  async serve (socket) {
    const writer = socket.writable.getWriter()
    const send = (id, fields = []) => writer.write(Buffer.from([...varint(fields.length + 1), id, ...fields])).catch(() => {})
    const player = { send, held: new Map(), ticks: 0, buried: 0 }
    this.players.add(player)
    const timer = setInterval(() => player.position && this.tick(player), 50)
    const logIn = [
      () => {}, // the handshake
      fields => { player.name = fields.toString('utf8', 1, 1 + fields[0]); send(2) },
      () => send(3),
      () => {}, // its settings
      () => this.spawn(player)
    ]
    try {
      for await (const [id, fields] of packetsOf(socket)) {
        if (logIn.length) logIn.shift()(fields)
        else if (id === IN.move) this.move(player, [0, 8, 16].map(at => fields.readDoubleBE(at)))
        else if (id === IN.dig) this.dig([...fields.subarray(1, 9)])
      }
    } catch (error) {
      console.log(`${player.name} lost connection: ${error.message}`)
    }
    clearInterval(timer)
    this.players.delete(player)
    writer.close().catch(() => {})
  }

  spawn (player) {
    player.send(OUT.login, [...ints(this.players.size), ...Array(9).fill(0), ...string('minecraft:overworld')])
    this.teleport(player, this.saved.positions[player.name] ?? SPAWN)
    for (const hole of this.saved.holes) player.send(OUT.block, [...hole, 0])
    player.send(OUT.health, floats(20))
  }

  teleport (player, position) {
    player.send(OUT.position, [1, ...doubles(...position), ...Array(36).fill(0)])
    this.move(player, position)
  }

  move (player, position) {
    if (`${position}` !== `${player.position}`) player.movedAt = player.ticks
    this.saved.positions[player.name] = player.position = position
    if (this.env.FAULT !== 'lags') this.sendView(player)
  }

  sendView (player) {
    const view = new Map([...viewAround(player.position, +this.env.VIEW_DISTANCE)].map(at => [`${at}`, at]))
    for (const [key, [cx, cz]] of player.held) if (!view.has(key)) player.send(OUT.forget, ints(cz, cx))
    for (const [key, at] of view) if (!player.held.has(key)) player.send(OUT.chunk, chunk(...at))
    player.held = view
  }

  dig (hole) {
    this.saved.holes.push(hole)
    for (const player of this.players) player.send(OUT.block, [...hole, 0])
  }

  tick (player) {
    if (++player.ticks % 20 === 0) player.send(OUT.time)
    if (player.ticks === player.movedAt + 15) this.sendView(player)
    const [x, y, z] = player.position
    const at = [Math.floor(x) >> 4, Math.floor(z) >> 4]
    const isBuried = player.held.has(`${at}`) && y + 1.62 < groundOf(...at)
    player.buried = isBuried ? player.buried + 1 : 0
    if (player.buried < TICKS_TO_SUFFOCATE) return
    const text = words => [0, ...string(words)]
    const death = [10, 8, ...text('translate'), ...text('death.attack.inWall'), 9, ...text('with'), 8, ...ints(1), ...text(player.name), 0]
    player.send(OUT.chat, [...death, 0])
    this.teleport(player, SPAWN)
  }
}
