# yaml-language-server: $schema=../schema.json
# Does the sandbox change the tick? The load has many packets, as those are system calls.
servers:
  unconfined: {type: minestom, sandbox: false}
  shut-in: {type: minestom}

experiments:
  - name: sandbox-cost
    kind: load
    servers: [unconfined, shut-in]
    repeats: auto
    minutes: 15
    params: {groups: 2, bots_per_group: 5, mobs: 300, client: light}
