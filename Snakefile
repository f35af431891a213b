from snakemake.utils import min_version

from tickbench.workflow.cluster import trial_resources
from tickbench.workflow.pipeline import JOB, open_pipeline

min_version("9.27")

as_module = not workflow.modifier.is_main_snakefile()

# Snakemake's own reading of a config file turns 1.20 into 1.2 and hides duplicate keys,
# so the pipeline reads the files again.
pipeline = open_pipeline(
    workflow.overwrite_configfiles,
    config if as_module else workflow.config_settings.config,
    dry=workflow.output_settings.dryrun,
    as_module=as_module,
    in_job=not workflow.is_main_process,
)

# Commands take their variables from the outermost Snakefile, even in a module.
workflow.modifier_stack[0].globals["JOB"] = JOB

# Every rule claims the machine, so that no -j or -c lets a job overlap a trial.
workflow.register_resource("machine", 1)


rule all:
    input:
        "results/SUMMARY.md",
        "results/report.html",


include: "rules/setup.smk"
include: "rules/trials.smk"
include: "rules/capacity.smk"
include: "rules/profiles.smk"
include: "rules/worlds.smk"
include: "rules/kernels.smk"
include: "rules/report.smk"

# On a cluster, only trials go to its nodes.
workflow.localrules(
    *(each.name for each in workflow.modifier.rules if "run_trial" not in each.name)
)


onstart:
    pipeline.start()
    if workflow.local_exec:
        # Jobs run one at a time anyway. The limiter wakes the scheduler once a second for every
        # job finished so far, which would take more and more CPU from the trials.
        workflow.scheduler.job_rate_limiter = None


onsuccess:
    pipeline.finish()


onerror:
    pipeline.withdraw_stale_markers()
