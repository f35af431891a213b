rule benchmark_kernels:
    output:
        "results/kernels/{benchmark}.json",
    wildcard_constraints:
        benchmark=r"(push|paths)-(quick|study)-[0-9a-f]+",
    resources:
        machine=1,
    shell:
        "{JOB} kernels {wildcards.benchmark}"
