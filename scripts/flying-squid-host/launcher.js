// Runs flying-squid the way a vanilla jar runs: server.properties in, vanilla's console out.
'use strict'

const fs = require('node:fs')
const readline = require('node:readline')
const { log, crash } = require('./log')
const { Chunky } = require('./chunky')
const { commandRunner } = require('./commands')
const { recordTrace } = require('./trace')
const workarounds = require('./workarounds')
const { DIFFICULTIES, GAME_MODES } = require('./vocabulary')

process.on('uncaughtException', crash)
process.on('unhandledRejection', crash)

// flying-squid opens the console as it loads, and would mix a prompt into the log.
const { createInterface } = readline
readline.createInterface = ({ input }) => createInterface({ input })
const { createMCServer } = require('flying-squid')

function readProperties () {
  const lines = fs.readFileSync('server.properties', 'utf8').matchAll(/^([\w.-]+)=(.*)$/gm)
  return Object.fromEntries([...lines].map(([, key, value]) => [key, value]))
}

// The generator takes 31 bits, and reads zero as "pick one at random".
function foldSeed (text) {
  const seed = BigInt.asUintN(64, BigInt(text))
  return Number((seed ^ (seed >> 31n) ^ (seed >> 62n)) & 0x7fffffffn) || 0x7fffffff
}

function settingsFrom (properties) {
  return {
    host: '127.0.0.1',
    port: Number(properties['server-port']),
    version: '1.21.4',
    motd: properties.motd ?? 'tickbench',
    'online-mode': false,
    'max-players': Number(properties['max-players']),
    'max-entities': Infinity,
    'view-distance': Number(properties['view-distance']),
    'player-list-text': { header: { text: '' }, footer: { text: '' } },
    gameMode: GAME_MODES.indexOf(properties.gamemode),
    difficulty: DIFFICULTIES.indexOf(properties.difficulty),
    worldFolder: properties['level-name'],
    generation: { name: 'diamond_square', options: { worldHeight: 80, seed: foldSeed(properties['level-seed']) } },
    compressionThreshold: Number(properties['network-compression-threshold'] ?? 256),
    kickTimeout: 3600 * 1000,
    plugins: {},
    logging: false,
    debug: () => {} // keeps flying-squid from swallowing errors and exiting with 0
  }
}

async function main () {
  const settings = settingsFrom(readProperties())
  const serv = createMCServer(settings)
  serv.log = serv.info = message => log(message)
  serv.warn = message => log(message, 'WARN')
  serv.err = message => log(message, 'ERROR')
  serv.on('error', error => {
    if (error.code !== 'EADDRINUSE') crash(error)
    log('**** FAILED TO BIND TO PORT!', 'WARN')
    process.exit(1)
  })
  await new Promise(resolve => serv.once('ready', resolve))

  workarounds.apply(serv, settings)
  serv.chunky = new Chunky(serv, settings.generation)
  serv.flushTrace = recordTrace(serv, 'trace.csv')
  const run = commandRunner(serv, async () => {
    serv.stopTickInterval()
    await serv.chunky.stop()
    await workarounds.disconnectAndSave(serv)
    serv.flushTrace()
    process.exit(0)
  })
  serv.handleCommand = line => run(line, null, log)
  serv.on('newPlayer', player => {
    player.handleCommand = line => run(line, player, reply => player.chat(reply))
  })
  log(`Done (${process.uptime().toFixed(3)}s)! For help, type "help"`)
}

main()
