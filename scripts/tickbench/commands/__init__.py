"""The subcommands of `tickbench`, which cli.py gathers."""
