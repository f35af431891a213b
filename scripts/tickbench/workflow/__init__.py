"""All that Snakemake calls."""
