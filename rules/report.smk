rule reduce_trials:
    input:
        lambda wildcards: pipeline.trial_markers(checkpoints),
        pipeline.kernel_files,
    output:
        "results/tables/trials.csv",
        "results/tables/attempts.csv",
        "results/tables/verdicts.csv",
        "results/tables/capacity.csv",
    params:
        analysis=pipeline.analysis_digest,
        # Snakemake ignores missing inputs of a finished output. This is read again as the job
        # starts, so any trial that is pending, or has run since, shows as a changed parameter.
        evidence=lambda wildcards: pipeline.evidence_digest(),
    resources:
        machine=1,
    shell:
        "{JOB} reduce"


rule write_summary:
    input:
        rules.reduce_trials.output,
        rules.analyse_profiles.output if pipeline.has_profiles else [],
        rules.compare_worlds.output if pipeline.has_worlds else [],
    output:
        "results/SUMMARY.md",
        "results/report.html",
    resources:
        machine=1,
    shell:
        "{JOB} summarise"
