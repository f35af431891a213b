rule install:
    input:
        lambda wildcards: pipeline.install_inputs(wildcards.part),
    output:
        "results/setup/{part}.ready",
    log:
        "results/logs/install/{part}.log",
    wildcard_constraints:
        part=r"[a-z0-9-]+",
    localrule: True
    resources:
        machine=1,
    params:
        job=pipeline.job,
    shell:
        "{params.job} {log} install {wildcards.part}"
