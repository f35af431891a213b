rule install_tool:
    output:
        "results/setup/{tool}.{digest}.ready",
    wildcard_constraints:
        tool=r"[a-z0-9-]+",
    resources:
        machine=1,
    shell:
        "{JOB} install {wildcards.tool}"
