# yaml-language-server: $schema=../schema.json
# Which collector? The verdict is on the mean tick; read p99, max and GC pauses beside it.
accept_eula: false  # read https://aka.ms/MinecraftEULA, and change this if you agree
repeats: 5          # the difference is usually small

servers:
  g1: {type: paper, minecraft: "26.1.2", heap: 6G, jvm: [-XX:+UseG1GC]}
  zgc: {extends: g1, jvm: [-XX:+UseZGC]}

experiments:
  - name: collectors
    kind: load
    servers: [g1, zgc]
    params:
      groups: 4
      mobs: 800
      window_seconds: 120
