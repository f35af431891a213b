from snakemake.utils import min_version

from tickbench.workflow.pipeline import open_pipeline

min_version("9.19")

pipeline = open_pipeline(workflow, config)


rule all:
    input:
        "results/SUMMARY.md",
        "results/report.html",
        lambda wildcards: [report(it, category="Charts") for it in pipeline.charts()],


include: "rules/setup.smk"
include: "rules/trials.smk"
include: "rules/kernels.smk"
include: "rules/report.smk"


onstart:
    pipeline.start()


onsuccess:
    pipeline.finish()


onerror:
    pipeline.give_up(log)
