# yaml-language-server: $schema=schema.json
# Every experiment of memory-study.yaml at a small scale, to see that all of it runs. Give it after that:
#   tickbench run --configfile config/memory-study.yaml config/memory-study-small.yaml
# Its figures answer none of the study's questions.
repeats: 1

amend:
  two-standing: {params: &briefly {stand_seconds: 1, settle_seconds: 2}}
  exploring: &short-walk {params: {<<: *briefly, steps: 4}}
  further-two-far: &longer-walk {params: {<<: *briefly, steps: 12}}
  further-second-seed: *short-walk
  further-four: *short-walk
  further-four-far: *longer-walk
  exploring-far: *longer-walk
  crowd: {params: {<<: *briefly, players: 6}}
