rule run_trial:
    # Waiting for all set-up keeps the rounds interleaved: priority only ranks ready jobs.
    input:
        lambda wildcards: pipeline.trial_inputs(wildcards.trial),
    output:
        "results/trials/{trial}/done",
    log:
        "results/logs/trials/{trial}.log",
    priority: lambda wildcards: pipeline.priority(wildcards.trial)
    resources:
        **pipeline.trial_resources,
    params:
        job=pipeline.job,
    shell:
        "{params.job} {log} trial {wildcards.trial}"


checkpoint choose_next_trials:
    # Once the trials of one step have run, each open experiment chooses its next.
    input:
        lambda wildcards: pipeline.trials_of_step(int(wildcards.step)),
    output:
        touch("results/searches/{run}/{step}"),
    log:
        "results/searches/{run}/logs/{step}.log",
    wildcard_constraints:
        run=r"\w+",
        step=r"\d+",
    localrule: True
    resources:
        machine=1,
    params:
        job=pipeline.job,
    shell:
        "{params.job} {log} choose"
