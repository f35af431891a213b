checkpoint judge_probes:
    # Once the probes of one step have run, each search chooses its next.
    input:
        lambda wildcards: pipeline.probes_of(int(wildcards.step)),
    output:
        touch("results/searches/{run}/{step}"),
    resources:
        machine=1,
    shell:
        "{JOB} judge"
