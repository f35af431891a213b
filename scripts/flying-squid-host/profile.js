// Loaded with --require: samples the whole run, and writes V8's profile as the process exits.
// Unlike --cpu-prof, it gives times since the epoch, so that a trial's window can be cut out.
'use strict'

const fs = require('node:fs')
const { Session } = require('node:inspector')

const SAMPLE_PERIOD_MICROSECONDS = 5000

// A session on the main thread answers before post() returns.
const session = new Session()
session.connect()
session.post('Profiler.enable')
session.post('Profiler.setSamplingInterval', { interval: SAMPLE_PERIOD_MICROSECONDS })
session.post('Profiler.start')

process.on('exit', () => {
  const endTime = Date.now() * 1000
  session.post('Profiler.stop', (error, result) => {
    if (error) throw error
    const { profile } = result
    const startTime = endTime - (profile.endTime - profile.startTime)
    fs.writeFileSync('profile.cpuprofile', JSON.stringify({ ...profile, startTime, endTime }))
  })
})
