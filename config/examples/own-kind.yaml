# yaml-language-server: $schema=../schema.json
# Does the optimising compiler slow a start down? The kind is in startup.py, beside this file.
servers:
  usual: {type: minestom, heap: 512M}
  quick-compiler: {extends: usual, jvm: ["-XX:TieredStopAtLevel=1"]}

experiments:
  - name: wait
    kind: startup:STARTUP
    servers: [usual, quick-compiler]
    repeats: 3
    params: {players: 2}
