// Cheaper ways to tell every watcher about every moving entity.
'use strict'

// One write to each socket for the tick, in place of one for each packet.
function corkForThisTick (serv) {
  const sockets = serv.players.map(player => player._client.socket)
  for (const socket of sockets) socket.cork()
  // The tick's work runs in promises, which have all settled by the next immediate.
  setImmediate(() => {
    for (const socket of sockets) socket.uncork()
  })
}

// Looks among the players, not among all entities. serv.players would miss those logging in.
function watcherSearch (serv) {
  const players = new Set()
  serv.on('newEntity', entity => {
    if (entity.type === 'player') players.add(entity)
  })
  return entity => {
    const watchers = []
    for (const player of players) {
      if (serv.entities[player.id] !== player) {
        players.delete(player)
      } else if (player !== entity && player.world === entity.world &&
          player.position.distanceTo(entity.position) <= entity.viewDistance) {
        watchers.push(player)
      }
    }
    return watchers
  }
}

module.exports = { corkForThisTick, watcherSearch }
