rule analyse_profiles:
    input:
        "results/tables/trials.csv",
    output:
        "results/tables/profiles.csv",
    params:
        analysis=pipeline.profiling_digest,
    resources:
        machine=1,
    shell:
        "{JOB} profiles"
