# tickbench run --workflow-profile slurm -j NODES
executor: slurm
jobs: 1
# A shared file system may show a node's files late.
latency-wait: 60

# This takes the place of the default profile, which explains the rest.
nolock: true
rerun-incomplete: true
rerun-triggers: [mtime]
scheduler: greedy
