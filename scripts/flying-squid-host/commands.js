// The vanilla commands that trials use, with vanilla's replies and refusals.
'use strict'

const { Vec3 } = require('vec3')
const { Arguments, Refusal, badArgument, unknownCommand, withoutNamespace } = require('./arguments')
const { heap } = require('./heap')
const { log } = require('./log')
const { DIFFICULTIES, GAME_MODES } = require('./vocabulary')

const FILL_LIMIT = 32768
const capitalised = word => word[0].toUpperCase() + word.slice(1)

function requireLoaded (serv, position) {
  if (!serv.overworld.getLoadedColumnAt(position)) throw new Refusal('That position is not loaded')
  if (position.y < -64 || position.y >= 320) throw new Refusal('That position is out of this world!')
}

async function changeBlock (serv, position, state) {
  if (await serv.overworld.getBlockStateId(position) === state) return false
  await serv.overworld.setBlockStateId(position, state)
  const column = `${position.x >> 4},${position.z >> 4}`
  for (const player of serv.players) {
    if (player.loadedChunks[column]) player.sendBlock(position, state)
  }
  return true
}

async function fill (serv, args) {
  const corners = [args.position().floored(), args.position().floored()]
  const state = args.blockState()
  const mode = args.left ? args.oneOf(['replace', 'hollow', 'outline']) : 'replace'
  args.end()
  corners.forEach(corner => requireLoaded(serv, corner))
  const [low, high] = [corners[0].min(corners[1]), corners[0].max(corners[1])]
  const volume = high.minus(low).offset(1, 1, 1).volume()
  if (volume > FILL_LIMIT) {
    throw new Refusal(`Too many blocks in the specified area (maximum ${FILL_LIMIT}, but specified ${volume})`)
  }
  let changed = 0
  for (let x = low.x; x <= high.x; x++) {
    for (let z = low.z; z <= high.z; z++) {
      for (let y = low.y; y <= high.y; y++) {
        const inside = x > low.x && x < high.x && y > low.y && y < high.y && z > low.z && z < high.z
        if (inside && mode === 'outline') continue
        if (await changeBlock(serv, new Vec3(x, y, z), inside && mode === 'hollow' ? 0 : state)) changed++
      }
    }
  }
  return changed ? `Successfully filled ${changed} block(s)` : 'No blocks were filled'
}

async function setblock (serv, args) {
  const position = args.position().floored()
  const state = args.blockState()
  args.end()
  requireLoaded(serv, position)
  if (!await changeBlock(serv, position, state)) return 'Could not set the block'
  return `Changed the block at ${position.x}, ${position.y}, ${position.z}`
}

function summon (serv, args) {
  const name = withoutNamespace(args.word())
  const position = args.left ? args.position() : args.origin.clone()
  if (args.left) args.oneOf(['{PersistenceRequired:1b}']) // its mobs never despawn
  args.end()
  const mob = serv.registry.mobs[serv.registry.entitiesByName[name]?.id]
  if (!mob) throw new Refusal('Unable to summon entity')
  if (mob.type === 'hostile' && serv.difficulty === 0) {
    throw new Refusal('Monsters cannot be summoned in Peaceful difficulty')
  }
  serv.spawnMob(mob.id, serv.overworld, position)
  return `Summoned new ${mob.displayName}`
}

function kill (serv, args) {
  const victims = args.entities()
  args.end()
  if (victims.some(entity => entity.type === 'player')) throw badArgument('player')
  victims.forEach(mob => mob.destroy())
  return victims.length ? `Killed ${victims.length} entities` : 'No entity was found'
}

async function tp (serv, args) {
  const players = args.players()
  const position = args.position()
  args.end()
  for (const player of players) {
    await player.teleport(position)
    if (!player.lastPositionChunkUpdated.equals(position)) player.worldSendRestOfChunks()
  }
  const who = players.length === 1 ? players[0].username : `${players.length} entities`
  return `Teleported ${who} to ${position.toArray().map(value => value.toFixed(6)).join(', ')}`
}

function gamemode (serv, args) {
  const mode = args.oneOf(GAME_MODES)
  if (!args.left) args.words.push('@s')
  const players = args.players()
  args.end()
  players.forEach(player => player.setGameMode(GAME_MODES.indexOf(mode)))
  return players.map(player => `Set ${player.username}'s game mode to ${capitalised(mode)} Mode`).join('\n')
}

function op (serv, args) {
  const player = args.onePlayer()
  if (player.op) return 'Nothing changed. The player already is an operator'
  player.op = true
  return `Made ${player.username} a server operator`
}

function kick (serv, args) {
  const player = args.onePlayer()
  const reason = args.words.join(' ') || 'Kicked by an operator'
  player.kick(reason)
  return `Kicked ${player.username}: ${reason}`
}

function difficulty (serv, args) {
  const current = capitalised(DIFFICULTIES[serv.difficulty])
  if (!args.left) return `The difficulty is ${current}`
  const wanted = args.oneOf(DIFFICULTIES)
  if (capitalised(wanted) === current) return `The difficulty did not change; it is already set to ${current}`
  serv.difficulty = DIFFICULTIES.indexOf(wanted)
  return `The difficulty has been set to ${capitalised(wanted)}`
}

function execute (serv, args) {
  const step = args.oneOf(['positioned', 'if', 'run'])
  if (step === 'run') return dispatch(serv, args)
  if (step === 'positioned') {
    args.origin = args.position()
    return execute(serv, args)
  }
  args.oneOf(['entity'])
  const count = args.entities().length
  if (args.left) return count ? execute(serv, args) : ''
  return count ? `Test passed. Count: ${count}` : 'Test failed'
}

async function saveAll (serv) {
  log('Saving the game (this may take a moment!)')
  await serv.overworld.saveNow()
  return 'Saved the game'
}

const chunky = (serv, args) => serv.chunky.command(args)

const COMMANDS = {
  chunky, difficulty, execute, fill, gamemode, heap, kick, kill, op, 'save-all': saveAll, setblock, summon, tp
}

function dispatch (serv, args) {
  const name = args.word()
  if (!Object.hasOwn(COMMANDS, name)) throw unknownCommand(name)
  return COMMANDS[name](serv, args)
}

// Commands run one after another, so that replies come in the order of the commands.
function commandRunner (serv, stop) {
  let queue = Promise.resolve()
  const run = async (line, player, reply) => {
    try {
      if (player && !player.op) throw unknownCommand(line)
      if (line.trim() === 'stop') {
        log('Stopping server')
        return await stop()
      }
      const answer = await dispatch(serv, new Arguments(serv, line, player))
      if (answer) reply(answer)
    } catch (error) {
      if (!(error instanceof Refusal)) throw error
      reply(error.message)
    }
  }
  return (line, player, reply) => { queue = queue.then(() => run(line, player, reply)) }
}

module.exports = { commandRunner }
