# yaml-language-server: $schema=../schema.json
# Would more cores help? It needs no EULA.
# Lengthen the lists to what your machine has, such as [1, 2, 4, 8]: a serial share needs three.
servers:
  minestom: {type: minestom, threads: all, chunk_threads: all, heap: 1G}  # all that it is given

experiments:
  - name: ticking
    kind: load
    servers: [minestom]
    params:
      groups: 4
      bots_per_group: 1
      client: light
      mobs: 1600
      view_distance: 3
      warmup_ticks: 300
      window_seconds: 8
    matrix:
      cores: [1, 2]

  - name: generating
    kind: chunkgen
    servers: [minestom]
    params: {radius: 512}
    matrix:
      cores: [1, 2]
