"""The machine, and the processes that tickbench starts on it."""
