rule install:
    output:
        "results/setup/{part}.ready",
    wildcard_constraints:
        part=r"[a-z0-9-]+",
    resources:
        machine=1,
    shell:
        "{JOB} install {wildcards.part}"
