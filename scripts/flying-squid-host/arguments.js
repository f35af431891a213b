// Reads the arguments of vanilla commands. What it does not understand, it refuses.
'use strict'

const { Vec3 } = require('vec3')

class Refusal extends Error {}

const unknownCommand = word => new Refusal(`Unknown or incomplete command. See below for error\n${word}<--[HERE]`)
const badArgument = word => new Refusal(`Incorrect argument for command\n${word}<--[HERE]`)
const withoutNamespace = name => name.replace(/^minecraft:/, '')

class Arguments {
  constructor (serv, line, player) {
    this.serv = serv
    this.words = line.trim().split(/ +/)
    this.player = player
    this.origin = player?.position ?? new Vec3(0, 0, 0)
  }

  get left () { return this.words.length }

  word () {
    if (!this.left) throw unknownCommand('')
    return this.words.shift()
  }

  end () {
    if (this.left) throw badArgument(this.word())
  }

  oneOf (choices) {
    const word = this.word()
    if (!choices.includes(word)) throw badArgument(word)
    return word
  }

  // As in vanilla, whole numbers for x and z mean the middle of that block.
  position () {
    return new Vec3(...['x', 'y', 'z'].map(axis => {
      const word = this.word()
      if (!/^(~|~?-?\d*\.?\d+)$/.test(word)) throw badArgument(word)
      if (word.startsWith('~')) return this.origin[axis] + Number(word.slice(1))
      return Number(word) + (axis === 'y' || word.includes('.') ? 0 : 0.5)
    }))
  }

  blockState () {
    const word = this.word()
    const block = this.serv.registry.blocksByName[withoutNamespace(word)]
    if (block?.defaultState === undefined) throw new Refusal(`Unknown block type '${word}'`)
    return block.defaultState
  }

  entities () {
    const word = this.word()
    if (word === '@s') return this.player ? [this.player] : []
    if (!word.startsWith('@')) return this.serv.players.filter(player => player.username === word)
    const [, scope, list] = word.match(/^@([ae])(?:\[(.*)\])?$/) ?? []
    if (!scope) throw badArgument(word)
    const options = Object.fromEntries((list?.split(',') ?? []).map(option => option.split('=')))
    const candidates = scope === 'a' ? this.serv.players : Object.values(this.serv.entities)
    return candidates.filter(this.selector(options, word))
  }

  players () {
    const players = this.entities().filter(entity => entity.type === 'player')
    if (players.length === 0) throw new Refusal('No player was found')
    return players
  }

  onePlayer () {
    const [player, ...others] = this.players()
    if (others.length) throw new Refusal('Only one player is allowed, but the provided selector allows more than one')
    return player
  }

  selector ({ type, distance, ...box }, word) {
    const isNumber = ([key, value]) => /^d?[xyz]$/.test(key) && Number.isFinite(Number(value))
    const range = (distance ?? '..').match(/^([\d.]*?)\.\.([\d.]*)$/)
    if (!range || !Object.entries(box).every(isNumber) || type?.startsWith('!')) throw badArgument(word)
    const axes = ['x', 'y', 'z']
    const corner = new Vec3(...axes.map(axis => Number(box[axis] ?? this.origin[axis])))
    const bounded = axes.some(axis => `d${axis}` in box)
    const inBox = position => axes.every(axis => {
      const [offset, extent] = [position[axis] - corner[axis], Number(box[`d${axis}`] ?? 0)]
      return offset >= Math.min(0, extent) && offset < Math.max(0, extent) + 1
    })
    return entity => {
      const away = entity.position.distanceTo(corner)
      return (!type || withoutNamespace(type) === (entity.type === 'player' ? 'player' : entity.name)) &&
        away >= Number(range[1]) && away <= Number(range[2] || Infinity) &&
        (!bounded || inBox(entity.position))
    }
  }
}

module.exports = { Arguments, Refusal, badArgument, unknownCommand, withoutNamespace }
