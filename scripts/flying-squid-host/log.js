// Console output in vanilla's layout, so that one console reader serves every server.
'use strict'

function log (message, level = 'INFO') {
  const clock = new Date().toTimeString().slice(0, 8)
  console.log(`[${clock}] [Server thread/${level}]: ${message}`)
}

function crash (error) {
  log(`Encountered an unexpected exception\n${error?.stack ?? error}`, 'ERROR')
  process.exit(1)
}

module.exports = { log, crash }
