PYTHON ?= python3
BIN := .venv/bin
# The GPU kernels need CuPy, which is large, and of no use without an NVIDIA driver.
GPU := $(if $(shell command -v nvidia-smi),[gpu])

.PHONY: run test test-quick lint reference soak

run: .venv/installed
	$(BIN)/snakemake -j1 results/SUMMARY.md

# The slow tests mostly wait for ticks, so three workers fit on two cores.
test: .venv/installed-dev
	$(BIN)/pytest -n 3 --dist loadfile

test-quick: .venv/installed-dev
	$(BIN)/pytest -n 2 -m "not slow"

# Too long for CI: twenty runs, each killed at a random moment and resumed.
soak: .venv/installed-dev
	$(BIN)/python -m tests.soak

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Rewrites config/schema.json and docs/config-reference.md from the config's models.
reference: .venv/installed
	$(BIN)/python -m tickbench.planning.reference

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".$(GPU)"
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
