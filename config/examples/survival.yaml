# yaml-language-server: $schema=../schema.json
# Does a second tick thread help a survival server, and do its players feel it? It needs no EULA.
servers:
  one-thread: {type: minestom, threads: 1, heap: 2G}
  two-threads: {extends: one-thread, threads: 2}

experiments:
  - name: survival
    kind: load
    servers: [one-thread, two-threads]
    repeats: auto
    minutes: 10
    metric: block_ms_p50  # or leave it out, to go by the mean tick
    params:
      groups: 2
      bots_per_group: 10
      client: light
      view_distance: 4
      loads: [{load: survival, count: 20}]  # config/loads/survival.yaml: one share for each player
      # Most players move about. Few fight each other, and joins are rare but dear.
      activity: {wandering: 4, building: 2, fighting: 2, chatting: 1, rejoining: 1}
