# yaml-language-server: $schema=../schema.json
# What does the heap waste with many idle mobs, and does a patch save what the census promised?
servers:
  plain: {type: minestom, threads: 1, heap: 1G, patches: []}
  lean: {extends: plain, patches: [small-task-queues]}

experiments:
  - name: census
    kind: soak
    servers: [plain, lean]
    params:
      minutes: 0.1
      <<: &idle {groups: 2, mobs: 6000, pen_size: 64, client: none, view_distance: 2, warmup_ticks: 20}

  - {name: jobs, kind: behaviour, servers: [plain, lean], repeats: 1}

  - name: heap
    kind: load
    servers: [plain, lean]
    metric: heap_after_gc_mib
    checked_by: jobs
    repeats: 5
    params: {<<: *idle, window_seconds: 3, window_ticks: 20}
