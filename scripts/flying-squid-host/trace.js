// Every tick's duration, the work between ticks, collector pauses and heap use, in the format of trace.csv.
'use strict'

const fs = require('node:fs')
const v8 = require('node:v8')
const { PerformanceObserver } = require('node:perf_hooks')

const MIB = 2 ** 20
const SAMPLE_INTERVAL_MS = 250

// Returns the function that moves the rows so far into the file.
function recordTrace (serv, file) {
  fs.writeFileSync(file, 'event,time,value,thread\n')
  const rows = []
  const record = (event, start, value) =>
    rows.push(`${event},${((performance.timeOrigin + start) / 1000).toFixed(6)},${value.toFixed(4)},main\n`)

  // By the thread's CPU time, as a pause between turns would be part of any span by the clock.
  let lastTick = { end: performance.now(), cpu: process.threadCpuUsage() }
  const emit = serv.emit
  serv.emit = function (event, ...args) {
    if (event === 'tick') {
      const { user, system } = process.threadCpuUsage(lastTick.cpu)
      record('tasks', lastTick.end, (user + system) / 1000)
      const start = performance.now()
      // The tick's work runs in promises, which have all settled by the next immediate.
      setImmediate(() => {
        lastTick = { end: performance.now(), cpu: process.threadCpuUsage() }
        record('tick', start, lastTick.end - start)
      })
    }
    return emit.call(this, event, ...args)
  }

  new PerformanceObserver(list => {
    for (const pause of list.getEntries()) record('gc_pause', pause.startTime, pause.duration)
    record('heap', performance.now(), v8.getHeapStatistics().used_heap_size / MIB)
  }).observe({ entryTypes: ['gc'] })

  // Chunks live in array buffers, which lie outside V8's own heap.
  setInterval(() => {
    const { heapUsed, heapTotal, arrayBuffers } = process.memoryUsage()
    record('heap_used', performance.now(), (heapUsed + arrayBuffers) / MIB)
    record('heap_capacity', performance.now(), (heapTotal + arrayBuffers) / MIB)
  }, SAMPLE_INTERVAL_MS)

  return () => fs.appendFileSync(file, rows.splice(0).join(''))
}

module.exports = { recordTrace }
