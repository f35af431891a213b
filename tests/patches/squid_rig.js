// Starts the real launcher in this process, so that a scenario sees both ends of each connection.
'use strict'

const { createHash } = require('node:crypto')
const { once } = require('node:events')
const { createRequire } = require('node:module')
const { setTimeout: sleep } = require('node:timers/promises')

const [launcher, scenarioName] = process.argv.slice(2)
const load = createRequire(launcher)
const { Vec3 } = load('vec3')

async function until (condition, seconds = 90) {
  const deadline = Date.now() + 1000 * seconds
  while (!condition()) {
    if (Date.now() > deadline) throw new Error(`waited in vain for ${condition}`)
    await sleep(10)
  }
}

async function start () {
  const squid = load('flying-squid')
  const { createMCServer } = squid
  let serv
  squid.createMCServer = settings => (serv = createMCServer(settings))
  load(launcher)
  await until(() => serv?.chunky)
  return serv
}

const digest = bytes => createHash('sha256').update(bytes).digest('hex').slice(0, 16)

class Visitor {
  chunks = [] // [key, digest of the packet, size], in order of arrival
  view = new Map()

  static async join (serv, username) {
    const visitor = new Visitor()
    const address = { host: '127.0.0.1', port: serv.listeningPort }
    const client = visitor.client = load('minecraft-protocol').createClient(
      { ...address, username, version: '1.21.4', auth: 'offline', keepAlive: true, checkTimeoutInterval: 1e6 })
    client.on('packet', (fields, { name }, bytes) => {
      if (name === 'unload_chunk') visitor.view.delete(`${fields.chunkX},${fields.chunkZ}`)
      if (name !== 'map_chunk') return
      visitor.chunks.push([`${fields.x},${fields.z}`, digest(bytes), bytes.length])
      visitor.view.set(`${fields.x},${fields.z}`, fields.chunkData)
    })
    await once(client, 'update_health')
    visitor.player = serv.getPlayer(username)
    await visitor.settle()
    return visitor
  }

  // Once the server has nothing more to send, and all of it has arrived.
  async settle () {
    const { player, view } = this
    await until(() => player.sendingChunks === false && Object.keys(player.loadedChunks).every(key => view.has(key)))
  }

  async startMove (x, z) {
    await this.player.teleport(new Vec3(x, 100, z))
    if (!this.player.sendingChunks) this.player.worldSendRestOfChunks()
  }

  async moveTo (x, z) {
    await this.startMove(x, z)
    await this.settle()
  }
}

function run (scenarios) {
  start().then(scenarios[scenarioName]).then(result => {
    require('node:fs').writeFileSync('result.json', JSON.stringify(result))
    process.exit(0)
  })
}

module.exports = { Vec3, Visitor, digest, load, run, sleep, until }
