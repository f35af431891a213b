from tickbench.workflow.benchmarks import benchmark_inputs


rule benchmark_kernels:
    input:
        lambda wildcards: benchmark_inputs(pipeline.plan, wildcards.benchmark),
    output:
        "results/kernels/{benchmark}.json",
    wildcard_constraints:
        benchmark=r"(push|paths|storage)-(quick|study)-[0-9a-f]+",
    resources:
        machine=1,
    shell:
        "{JOB} kernels {wildcards.benchmark}"
