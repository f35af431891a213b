rule run_trial:
    # Waiting for all set-up keeps the rounds interleaved: priority only ranks ready jobs.
    input:
        lambda wildcards: map(ancient, pipeline.inputs_of(wildcards.trial)),
    output:
        "results/trials/{trial}/done",
    priority: lambda wildcards: pipeline.priority(wildcards.trial)
    resources:
        **trial_resources(lambda: workflow.local_exec),
    shell:
        "{JOB} trial {wildcards.trial}"
