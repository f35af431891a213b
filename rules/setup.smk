rule install:
    output:
        "results/setup/{part}.ready",
    log:
        "results/logs/install/{part}.log",
    wildcard_constraints:
        part=r"[a-z0-9-]+",
    resources:
        machine=1,
    shell:
        "{JOB} {log} install {wildcards.part}"
