PYTHON ?= python3
BIN := .venv/bin
# The GPU kernels need CuPy, which is large, and of no use without an NVIDIA driver.
GPU := $(if $(shell command -v nvidia-smi),[gpu])
UV := uv==0.13.15
# Python compiles what it imports as it goes, unless it may not keep the result.
BYTECODE := $(if $(PYTHONDONTWRITEBYTECODE),--compile-bytecode)
# uv takes seconds where pip takes minutes. It reads none of pip's settings, so pip
# does the work where it has an index of its own, or where uv fails.
install = echo "Installing $(1)"; \
	{ ! $(BIN)/pip config list | grep -q index-url && $(BIN)/pip install --quiet $(UV) && \
	$(BIN)/uv pip install --quiet --python $(BIN)/python $(BYTECODE) --editable "$(1)"; } || \
	$(BIN)/pip install --quiet --editable "$(1)"

.PHONY: run test test-quick lint reference soak first-contact

run: .venv/installed
	$(BIN)/snakemake -j1 results/SUMMARY.md

# Downloads and runs Mojang-based servers, so it needs ACCEPT_EULA=true, which only you may give.
first-contact: .venv/installed
	@$(BIN)/python -m tickbench.commands.first_contact $(if $(filter true,$(ACCEPT_EULA)),--accept-eula)

# The slow tests often wait for ticks, so five workers fit on two cores. conftest.py sets the order.
test: .venv/installed-dev
	$(BIN)/pytest -n 5 --dist loadfile --no-loadscope-reorder

test-quick: .venv/installed-dev
	$(BIN)/pytest -n 2 -m "not slow"

# Too long for CI: twenty runs, each killed at a random moment and resumed.
soak: .venv/installed-dev
	$(BIN)/python -m benchmarks.kills

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

# Rewrites config/schema.json and docs/reference/config-reference.md from the config's models.
reference: .venv/installed
	$(BIN)/python -m tickbench.planning.reference

# Only once: making it again with another Python would mix the two.
.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | .venv/pyvenv.cfg
	@$(call install,.$(GPU))
	touch $@

.venv/installed-dev: .venv/installed
	@$(call install,.[dev])
	touch $@
