// Every tick's duration, collector pauses and heap use, in the format of trace.csv.
'use strict'

const fs = require('node:fs')
const v8 = require('node:v8')
const { PerformanceObserver } = require('node:perf_hooks')

function recordTrace (serv) {
  const rows = ['event,time,value,thread']
  const record = (event, start, value) =>
    rows.push(`${event},${((performance.timeOrigin + start) / 1000).toFixed(6)},${value.toFixed(4)},main`)

  const emit = serv.emit
  serv.emit = function (event, ...args) {
    if (event === 'tick') {
      const start = performance.now()
      // The tick's work runs in promises, which have all settled by the next immediate.
      setImmediate(() => record('tick', start, performance.now() - start))
    }
    return emit.call(this, event, ...args)
  }

  new PerformanceObserver(list => {
    for (const pause of list.getEntries()) record('gc_pause', pause.startTime, pause.duration)
    record('heap', performance.now(), v8.getHeapStatistics().used_heap_size / 2 ** 20)
  }).observe({ entryTypes: ['gc'] })

  return file => fs.writeFileSync(file, rows.join('\n') + '\n')
}

module.exports = { recordTrace }
