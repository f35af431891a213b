# yaml-language-server: $schema=../schema.json
# Which collector? The verdict is on the p99 tick; read the mean and GC pauses beside it.
accept_eula: false  # read https://aka.ms/MinecraftEULA, and change this if you agree

servers:
  g1: {type: paper, minecraft: "26.1.2", heap: 6G, jvm: [-XX:+UseG1GC]}
  zgc: {extends: g1, jvm: [-XX:+UseZGC]}

experiments:
  - name: collectors
    kind: load
    servers: [g1, zgc]
    metric: mspt_p99
    repeats: auto
    minutes: 60
    params:
      groups: 4
      mobs: 800
