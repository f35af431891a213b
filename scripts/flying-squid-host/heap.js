// The `heap` command: what a full collection leaves, and a snapshot of what holds it.
'use strict'

const v8 = require('node:v8')
const vm = require('node:vm')
const { setImmediate: nextTurn } = require('node:timers/promises')

// Buffers are freed on another thread after a collection, and the next one waits for that.
const COLLECTIONS = 3

async function collect (serv) {
  serv.flushTrace() // its rows are ours, not the server's
  v8.setFlagsFromString('--expose-gc')
  const gc = vm.runInNewContext('gc')
  for (let round = 0; round < COLLECTIONS; round++) {
    await nextTurn()
    gc()
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage()
  return `After a full collection: ${heapUsed} bytes of heap, ${arrayBuffers} of array buffers`
}

function heap (serv, args) {
  const action = args.oneOf(['collect', 'snapshot'])
  args.end()
  return action === 'collect' ? collect(serv) : `Wrote ${v8.writeHeapSnapshot('heap.heapsnapshot')}`
}

module.exports = { heap }
