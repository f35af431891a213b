// Light arrays that hold one level throughout share their words, until one is written to.
'use strict'

const WORDS = 512
const UNIFORM = Array.from({ length: 16 }, (_, level) => new Uint32Array(WORDS).fill(level * 0x11111111))

function copyThenSet (index, level) {
  if (this.get(index) === level) return
  this.data = this.data.slice()
  this.set = Object.getPrototypeOf(this).set
  this.set(index, level)
}

function shareIfUniform (light) {
  if (light?.data.length !== WORDS) return
  const shared = UNIFORM[light.data[0] & 15]
  if (!light.data.every(word => word === shared[0])) return
  light.data = shared
  light.set = copyThenSet
}

function shareUniformLight (world) {
  world.on('chunkColumnLoad', corner => {
    const column = world.getLoadedColumnAt(corner)
    column.skyLightSections.forEach(shareIfUniform)
    column.blockLightSections.forEach(shareIfUniform)
  })
}

module.exports = { shareUniformLight }
