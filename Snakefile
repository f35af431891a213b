from snakemake.utils import min_version

from tickbench.pipeline import JOB, open_pipeline

min_version("9.27")

# Snakemake's own reading of a config file turns 1.20 into 1.2 and hides duplicate keys,
# so the pipeline reads the files again.
pipeline = open_pipeline(
    workflow.overwrite_configfiles,
    workflow.config_settings.config,
    dry=workflow.output_settings.dryrun,
)

# Every rule claims the machine, so that no -j or -c lets a job overlap a trial.
workflow.register_resource("machine", 1)


rule all:
    input:
        "results/SUMMARY.md",


include: "rules/setup.smk"
include: "rules/trials.smk"
include: "rules/capacity.smk"
include: "rules/worlds.smk"
include: "rules/kernels.smk"
include: "rules/report.smk"


onstart:
    pipeline.start()


onsuccess:
    pipeline.finish()


onerror:
    pipeline.withdraw_stale_markers()
