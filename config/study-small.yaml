# yaml-language-server: $schema=schema.json
# Every experiment of study.yaml at a small scale, to see that all of it runs. Give it after that:
#   tickbench run --configfile config/study.yaml config/study-small.yaml
# Its figures answer none of the study's questions.
repeats: 1

servers:
  vanilla: {heap: 2G}
  paper: {heap: 2G}
  folia: {heap: 2G, threads: 2}
  shreddedpaper: {heap: 2G, threads: 2}
  paper-built: {heap: 2G}
  folia-built: {heap: 2G, threads: 2}

amend:
  chunk-speed: {params: {radius: 64, warmup_radius: 0}}
  chunk-cores: {params: {radius: 48, warmup_radius: 0}}
  shared-world: {params: {radius: 64, warmup_radius: 64}}
  region-split:
    params: {max_spacing: 2432, min_spacing: 896, step: 512, settle_ticks: 40}
  spread:
    params: &apart
      {groups: 2, bots_per_group: 1, expect_regions: 2, warmup_ticks: 40, window_seconds: 5}
    matrix: {mobs: [40]}
  clustered: &close {params: {<<: *apart, mobs: 40, expect_regions: 1}}
  profile: &far {params: {<<: *apart, mobs: 40}}
  paper-jobs: &soon {params: {idle_ticks: 40, within_ticks: 600}}
  paper-patch: *close
  folia-jobs: *soon
  folia-patches: *close
  folia-patches-spread: *far
  kernels: {sizes: quick}
