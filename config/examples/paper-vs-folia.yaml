# yaml-language-server: $schema=../schema.json
# Paper or Folia? Players far apart, then close together. About half an hour.
accept_eula: false  # read https://aka.ms/MinecraftEULA, and change this if you agree

servers:
  paper: {type: paper, minecraft: "26.1.2", heap: 4G}
  # Left alone, Folia takes one tick thread on a machine with fewer than 16 cores.
  folia: {type: folia, minecraft: "26.1.2", heap: 4G, threads: 4}

experiments:
  - name: paper-vs-folia
    kind: load
    servers: [paper, folia]
    baseline: paper
    params:
      groups: 4
      mobs: 2000
      warmup_ticks: 1200
      warmup_cap_seconds: 90
      window_seconds: 45
    matrix:
      spacing: [256, 2560]
