rule run_trial:
    # Waiting for all set-up keeps the rounds interleaved: priority only ranks ready jobs.
    input:
        lambda wildcards: map(ancient, pipeline.inputs_of(wildcards.trial)),
    output:
        "results/trials/{trial}/done",
    priority: lambda wildcards: pipeline.priority(wildcards.trial)
    resources:
        machine=1,
    shell:
        "{JOB} trial {wildcards.trial}"
