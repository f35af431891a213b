// The scenario for test_squid_fan_out.py. It only observes; the test judges.
'use strict'

const { Vec3, Visitor, digest, run, until } = require('./squid_rig')

const TICKS = 40
// These follow the clock.
const UNSTEADY = ['keep_alive', 'player_info', 'update_time']

async function crowd (serv) {
  // Mobs are watched from up to 150 blocks: the last visitor sees none, and the second some.
  const places = { near: 0, edge: 150, leaver: 8, far: 400 }
  const visitors = {}
  for (const [name, x] of Object.entries(places)) {
    visitors[name] = await Visitor.join(serv, name)
    await visitors[name].moveTo(x, 0)
  }
  visitors.leaver.client.end()
  await until(() => !serv.getPlayer('leaver'))
  delete visitors.leaver
  serv.stopTickInterval()

  const marks = async () => Promise.all(Object.values(visitors).map(({ client, player }) => {
    player._client.write('ping', { id: 0 })
    return new Promise(resolve => client.once('ping', resolve))
  }))
  await marks()
  const packets = {}
  let writes = 0
  for (const [name, { client, player }] of Object.entries(visitors)) {
    packets[name] = []
    client.on('packet', (fields, { name: type }, bytes) => {
      if (UNSTEADY.includes(type)) return
      packets[name].push([type, digest(type === 'spawn_entity' ? JSON.stringify({ ...fields, objectUUID: null }) : bytes)])
    })
    const { socket } = player._client
    for (const method of ['_write', '_writev']) {
      const original = socket[method]
      socket[method] = (...args) => {
        writes++
        return original.apply(socket, args)
      }
    }
  }

  const villager = serv.registry.entitiesByName.villager.id
  for (let index = 0; index < 50; index++) {
    serv.spawnMob(villager, serv.overworld, new Vec3(index % 25 - 12, 100 + index % 7, index / 5))
  }
  await visitors.near.player.sendPosition(new Vec3(0, 100, 0), false)
  await visitors.near.player.sendPosition(new Vec3(1, 100, 0), false)
  const lastTick = serv.tickCount + TICKS
  serv.on('tick', () => serv.tickCount === lastTick && serv.stopTickInterval())
  writes = 0
  serv.setTickInterval(20)
  await until(() => serv.tickCount === lastTick)
  await marks()
  return { packets, writes, ticks: TICKS }
}

run({ crowd })
