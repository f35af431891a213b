// The chunks on their way to one client, within a budget of bytes.
'use strict'

const { setTimeout: sleep } = require('node:timers/promises')

const BUDGET_BYTES = 2 * 2 ** 20
const RETRY_MS = 10
// Upper bounds for the parts of a packet that are not worth measuring.
const PACKET_OVERHEAD = 512
const ARRAY_OVERHEAD = 16
const PALETTE_ENTRY = 3

// At least the size of its packet before compression.
function payloadBytes (column) {
  let bytes = PACKET_OVERHEAD
  for (const { data: { data: indices, palette } } of [...column.sections, ...column.biomes]) {
    bytes += ARRAY_OVERHEAD + (indices?.data.byteLength ?? 0) + PALETTE_ENTRY * (palette?.length ?? 0)
  }
  for (const light of [...column.skyLightSections, ...column.blockLightSections]) {
    if (light) bytes += ARRAY_OVERHEAD + light.data.byteLength
  }
  return bytes
}

// Whether the operating system has taken everything that was written.
function isFlushed ({ serializer, compressor, framer, cipher, socket }) {
  const stages = [serializer, compressor, framer, cipher]
  return !socket.writableLength && stages.every(stage => !stage?.writableLength && !stage?.readableLength)
}

class ChunkQueue {
  budget = BUDGET_BYTES
  #reserved = 0
  #beingWritten = 0
  #pending = new Set()
  #emptied = null

  constructor (player, viewDistance) {
    this.player = player
    this.viewDistance = viewDistance
  }

  // False if the client has that chunk, or it is pending already. Otherwise `send` must follow.
  add (chunkX, chunkZ) {
    const key = `${chunkX},${chunkZ}`
    if (this.player.loadedChunks[key] || this.#pending.has(key)) return false
    this.#pending.add(key)
    return true
  }

  // Resolves once the chunk is written, or is no longer wanted.
  async send (chunkX, chunkZ) {
    const { player } = this
    const key = `${chunkX},${chunkZ}`
    const isWanted = () => !player._client.ended && this.#isInView(chunkX, chunkZ)
    while (isWanted()) {
      // Fetched anew after a wait, in which it may have been released and then edited.
      const column = await player.world.getColumn(chunkX, chunkZ)
      if (isWanted() && this.#reserve(payloadBytes(column))) {
        player.loadedChunks[key] = 1
        this.#beingWritten++
        await player.sendChunk(chunkX, chunkZ, column).finally(() => this.#beingWritten--)
        this.#whenEmpty()
        break
      }
      if (isWanted()) await this.#whenEmpty()
    }
    this.#pending.delete(key)
  }

  // With nothing reserved any size passes, so that no chunk can block the queue.
  #reserve (bytes) {
    if (this.#isEmpty()) this.#reserved = 0
    if (this.#reserved > 0 && this.#reserved + bytes > this.budget) return false
    this.#reserved += bytes
    return true
  }

  // The streams do not tell when one packet has left, so reservations are returned together.
  #whenEmpty () {
    const watch = async () => {
      do await sleep(RETRY_MS)
      while (!this.player._client.ended && !this.#isEmpty())
      this.#reserved = 0
      this.#emptied = null
    }
    return (this.#emptied ??= watch())
  }

  #isEmpty () {
    return !this.#beingWritten && isFlushed(this.player._client)
  }

  #isInView (chunkX, chunkZ) {
    const { x, z } = this.player.lastPositionChunkUpdated
    return Math.max(Math.abs(chunkX - Math.floor(x / 16)), Math.abs(chunkZ - Math.floor(z / 16))) <= this.viewDistance
  }
}

module.exports = { ChunkQueue }
