cores: 1
# tickbench holds a lock of its own, which the system releases when a run is killed.
nolock: true
rerun-incomplete: true
# What a trial measures is in its path, so nothing else may repeat it.
rerun-triggers: [mtime]
# The default scheduler starts a solver before every job.
scheduler: greedy
