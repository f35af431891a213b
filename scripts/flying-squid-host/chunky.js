// The commands of the Chunky plugin that generate a square, with its replies.
'use strict'

const { setImmediate: nextTurn } = require('node:timers/promises')
const { Refusal, badArgument } = require('./arguments')
const { log } = require('./log')

const WORLD = 'minecraft:overworld'
const WORLD_RADIUS = 4_000_000 // the generator's map ends at five million blocks
const CHUNKS_PER_GENERATOR = 256 // it never forgets a height, so it is replaced

function wholeNumber (args, lowest) {
  const word = args.word()
  if (!/^-?\d+$/.test(word) || Number(word) < lowest || Number(word) > WORLD_RADIUS) throw badArgument(word)
  return Number(word)
}

function clock (seconds) {
  const twoDigits = value => String(Math.floor(value) % 60).padStart(2, '0')
  return `${Math.floor(seconds / 3600)}:${twoDigits(seconds / 60)}:${twoDigits(seconds)}`
}

class Chunky {
  selection = { x: 0, z: 0, radius: 500, quiet: 1 }
  task = null
  stopping = false

  constructor (serv, { name, options }) {
    const generations = require('flying-squid/src/lib/generations')
    this.world = serv.overworld
    this.newGenerator = () => generations[name]({ ...options, registry: serv.registry })
  }

  command (args) {
    const select = (change, reply) => {
      args.end()
      Object.assign(this.selection, change)
      return `[Chunky] ${reply}.`
    }
    switch (args.oneOf(['world', 'shape', 'center', 'radius', 'quiet', 'start'])) {
      case 'world': return select({}, `World changed to ${args.oneOf([WORLD])}`)
      case 'shape': return select({}, `Shape changed to ${args.oneOf(['square'])}`)
      case 'center': {
        const [x, z] = [wholeNumber(args, -WORLD_RADIUS), wholeNumber(args, -WORLD_RADIUS)]
        return select({ x, z }, `Center changed to ${x}, ${z}`)
      }
      case 'radius': {
        const radius = wholeNumber(args, 0)
        return select({ radius }, `Radius changed to ${radius}`)
      }
      case 'quiet': {
        const quiet = wholeNumber(args, 0)
        return select({ quiet }, `Quiet interval set to ${quiet} seconds`)
      }
      default:
        args.end()
        return this.start()
    }
  }

  start () {
    if (this.task) throw new Refusal(`[Chunky] Task already started for ${WORLD}!`)
    const { x, z, radius } = this.selection
    this.task = this.generate({ ...this.selection }).finally(() => { this.task = null })
    return `[Chunky] Task started in ${WORLD} for the square region centered at ${x}, ${z} with radius ${radius}.`
  }

  // Resolves once no chunk is half written.
  async stop () {
    this.stopping = true
    await this.task
  }

  async generate ({ x, z, radius, quiet }) {
    const reach = Math.ceil(radius / 16)
    const side = 2 * reach + 1
    const total = side * side
    const started = performance.now()
    const elapsed = () => (performance.now() - started) / 1000
    const report = (state, done, details) =>
      log(`[Chunky] Task ${state} for ${WORLD}. Processed: ${done} chunks (${(100 * done / total).toFixed(2)}%), ${details}`)

    let generator
    let lastReport = 0
    for (let done = 0; done < total; done++) {
      await nextTurn()
      if (this.stopping) return log(`[Chunky] Task stopped for ${WORLD}.`)
      const [chunkX, chunkZ] = [(x >> 4) - reach + done % side, (z >> 4) - reach + Math.floor(done / side)]
      if (done > 0 && elapsed() - lastReport >= quiet) {
        lastReport = elapsed()
        const rate = done / lastReport
        report('running', done, `ETA: ${clock((total - done) / rate)}, Rate: ${rate.toFixed(1)} cps, Current: ${chunkX}, ${chunkZ}`)
      }
      if (done % CHUNKS_PER_GENERATOR === 0) generator = this.newGenerator()
      await this.pregenerate(generator, chunkX, chunkZ)
    }
    report('finished', total, `Total time: ${clock(elapsed())}`)
  }

  // The chunk goes straight to disk and is never loaded, so memory does not grow with the radius.
  async pregenerate (generator, chunkX, chunkZ) {
    const storage = this.world.storageProvider
    if (await storage.loadRaw(chunkX, chunkZ) || this.world.getLoadedColumn(chunkX, chunkZ)) return
    await storage.save(chunkX, chunkZ, generator(chunkX, chunkZ))
  }
}

module.exports = { Chunky }
