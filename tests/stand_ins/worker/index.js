// Stands in for Pumpkin on Workers, in that project's shape: a TCP handler, a status URL, and a
// Durable Object that keeps the world. Its status has made-up memory figures. The variable FAULT breaks it.
import { DurableObject, exports } from 'cloudflare:workers'
import wasm from './empty.wasm'
import { Game } from './game.js'

const MIB = 2 ** 20
const sleep = ms => new Promise(resolve => setTimeout(resolve, ms))

export class World extends DurableObject {
  game = null
  phase = 'idle'
  starts = 0
  savedAt = null
  errorsDue = 0

  async connect (socket) {
    if (!this.game) {
      this.game = new Game(this.env, this.ctx.storage.kv.get('world'))
      this.game.memory = new WebAssembly.Memory({ initial: 128 })
      // As a module's glue code does. A snapshot has a memory's size only once its buffer exists.
      this.game.bytes = new Uint8Array(this.game.memory.buffer)
      if (this.env.FAULT === 'keeps memory') this.kept = this.game.memory
      this.phase = 'running'
      this.starts++
    }
    const { game } = this
    await game.serve(socket)
    if (game.players.size) return
    // workerd cancels some status requests as the last connection closes.
    this.errorsDue = 2
    await sleep(1000 * this.env.IDLE_TIMEOUT_SECONDS)
    this.phase = 'stopping'
    await sleep(500)
    if (this.env.FAULT !== 'forgets') this.ctx.storage.kv.put('world', game.saved)
    await this.ctx.storage.sync()
    Object.assign(this, { game: null, phase: 'idle', savedAt: new Date().toISOString() })
    console.log('checkpoint written')
  }

  status () {
    const { env, game } = this
    if (this.errorsDue && this.errorsDue--) return null
    if (env.FAULT === 'panics') console.error('RUST PANIC: out of memory')
    const faults = {
      failed: { phase: 'failed', failure: 'VIEW_DISTANCE must be from 2 to 32' },
      panics: { phase: 'running' },
      'never saves': { runtime_starts: 1 }
    }
    return {
      phase: this.phase,
      connections: game?.players.size ?? 0,
      failure: null,
      runtime_starts: this.starts,
      [env.SAVE_TIME]: this.savedAt,
      variables: env,
      server: game && {
        ticks: game.ticks,
        wasm_memory_bytes: 96 * MIB,
        heap_allocated_bytes: (40 + env.MIB_PER_PLAYER * game.players.size) * MIB
      },
      ...faults[env.FAULT]
    }
  }
}

export default {
  async connect (socket, env) {
    await WebAssembly.instantiate(wasm)
    const world = exports.World.getByName(env.WORLD_NAME).connect('world:25565')
    await Promise.allSettled([socket.readable.pipeTo(world.writable), world.readable.pipeTo(socket.writable)])
  },

  async fetch (request, env) {
    const status = await exports.World.getByName(env.WORLD_NAME).status()
    return status ? Response.json(status) : new Response('Network connection lost.', { status: 500 })
  }
}
