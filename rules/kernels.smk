rule benchmark_kernels:
    input:
        lambda wildcards: pipeline.benchmark_inputs(wildcards.benchmark),
    output:
        "results/kernels/{benchmark}.json",
    log:
        "results/logs/kernels/{benchmark}.log",
    wildcard_constraints:
        benchmark=r"(push|paths|storage)-(quick|study)-[0-9a-f]+",
    resources:
        machine=1,
    shell:
        "{JOB} {log} kernels {wildcards.benchmark}"
