types:
  flying-squid:
    add:
      node_modules/flying-squid/src/lib/fan-out.js: fan-out.js
    edits:
      - file: node_modules/flying-squid/src/lib/plugins/tick.js
        anchor: serv.emit('tick',
        before: require('../fan-out').corkForThisTick(serv)

      - file: &communication node_modules/flying-squid/src/lib/plugins/communication.js
        anchor: serv._writeAll =
        before: serv.watchersOf = require('../fan-out').watcherSearch(serv)
      - file: *communication
        anchor: |
          entity.getNearby()
          .filter((e) => e.type === 'player')
        replace: serv.watchersOf(entity)
