# yaml-language-server: $schema=../schema.json
# My own world and plugins: would Purpur tick them faster? Change the folder and the positions.
# The folder is copied for each trial and never changed. Use a stopped server or a backup.
accept_eula: false  # read https://aka.ms/MinecraftEULA, and change this if you agree

servers:
  mine: {type: paper, minecraft: "26.1.2", heap: 6G, from: ~/smp}
  mine-on-purpur: {extends: mine, type: purpur}

experiments:
  - name: my-bases
    kind: load
    servers: [mine, mine-on-purpur]
    repeats: auto
    minutes: 30
    params:
      # A group of bots stands at each place. What lives there is the load.
      positions:
        - [120, 70, -340]
        - [-2100, 64, 880]
      view_distance: 10
