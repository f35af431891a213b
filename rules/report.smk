rule reduce_trials:
    # Figures, validity and verdicts.
    input:
        lambda wildcards: pipeline.table_inputs(checkpoints, "figures"),
    output:
        pipeline.tables["figures"],
    log:
        "results/logs/tables.log",
    localrule: True
    resources:
        machine=1,
    params:
        job=pipeline.job,
    shell:
        "{params.job} {log} reduce figures"


rule compare_worlds:
    # The worlds that the servers generated, block by block.
    input:
        lambda wildcards: pipeline.table_inputs(checkpoints, "worlds"),
    output:
        "results/tables/parity.csv",
    log:
        "results/logs/analysis/worlds.log",
    localrule: True
    resources:
        machine=1,
    params:
        job=pipeline.job,
    shell:
        "{params.job} {log} reduce worlds"


rule analyse_profiles:
    # Where the time of a tick goes, from JFR recordings and V8 profiles.
    input:
        lambda wildcards: pipeline.table_inputs(checkpoints, "profiles"),
    output:
        "results/tables/profiles.csv",
        "results/tables/slow_ticks.csv",
    log:
        "results/logs/analysis/profiles.log",
    localrule: True
    resources:
        machine=1,
    params:
        job=pipeline.job,
    shell:
        "{params.job} {log} reduce profiles"


rule analyse_heaps:
    # Who holds each heap, what is wasted and what leaks, from the trials' censuses.
    input:
        lambda wildcards: pipeline.table_inputs(checkpoints, "heaps"),
    output:
        "results/tables/holders.csv",
        "results/tables/waste.csv",
        "results/tables/leaks.csv",
    log:
        "results/logs/analysis/heaps.log",
    localrule: True
    resources:
        machine=1,
    params:
        job=pipeline.job,
    shell:
        "{params.job} {log} reduce heaps"


rule write_summary:
    # The findings, with their tables and charts.
    input:
        lambda wildcards: pipeline.summary_inputs(),
    output:
        report("results/SUMMARY.md", category="Summary"),
        report("results/report.html", category="Summary"),
    log:
        "results/logs/summary.log",
    localrule: True
    resources:
        machine=1,
    params:
        job=pipeline.job,
    shell:
        "{params.job} {log} summarise"
