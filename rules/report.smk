rule reduce_trials:
    # Figures and verdicts, the comparison of worlds, and the analysis of profiles.
    input:
        lambda wildcards: pipeline.table_inputs(checkpoints),
    output:
        pipeline.tables,
    log:
        "results/logs/tables.log",
    resources:
        machine=1,
    shell:
        "{JOB} {log} reduce"


rule write_summary:
    input:
        lambda wildcards: pipeline.summary_inputs(),
    output:
        "results/SUMMARY.md",
        "results/report.html",
    log:
        "results/logs/summary.log",
    resources:
        machine=1,
    shell:
        "{JOB} {log} summarise"
