rule benchmark_kernels:
    input:
        lambda wildcards: pipeline.benchmark_inputs(wildcards.benchmark),
    output:
        "results/kernels/{benchmark}.json",
    log:
        "results/logs/kernels/{benchmark}.log",
    wildcard_constraints:
        benchmark=r"(push|paths|storage)-(quick|study)-[0-9a-f]+",
    localrule: True
    resources:
        machine=1,
    params:
        job=pipeline.job,
    shell:
        "{params.job} {log} kernels {wildcards.benchmark}"
