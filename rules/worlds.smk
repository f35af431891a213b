rule compare_worlds:
    input:
        "results/tables/trials.csv",
    output:
        "results/tables/parity.csv",
    resources:
        machine=1,
    shell:
        "{JOB} parity"
