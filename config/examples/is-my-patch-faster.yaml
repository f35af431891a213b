# yaml-language-server: $schema=../schema.json
# Is my patch faster, why, and does the game still behave? See docs/guides/check-a-patch.md.
accept_eula: false  # read https://aka.ms/MinecraftEULA, and change this if you agree
repeats: auto       # until each verdict is settled, or for 15 minutes an experiment

servers:
  unpatched:  # built the same way, so that only the patch differs
    type: paper
    minecraft: "26.1.2"
    heap: 6G
    # Or your own work: {git: ~/Paper, revision: HEAD} or {folder: ~/Paper}
    source: {git: "https://github.com/PaperMC/Paper.git", revision: e4e17fc}
  patched:
    extends: unpatched
    patches: [remember-empty-poi-searches]  # put the path of your own diff here

experiments:
  - name: jobs
    kind: behaviour
    servers: [unpatched, patched]
    repeats: 3
    params: {idle_ticks: 600, within_ticks: 1200}

  - name: jobless-villagers
    kind: load
    servers: [unpatched, patched]
    checked_by: jobs
    params: &villagers
      groups: 4
      mobs: 1200
      profile: true

  # A cache's worst case: what it remembers keeps changing.
  - name: live-village
    kind: load
    servers: [unpatched, patched]
    checked_by: jobs
    params:
      <<: *villagers
      repeat_commands: [setblock ~3 ~ ~3 composter, setblock ~3 ~ ~3 air]
      repeat_ticks: 40
