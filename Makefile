# Needs only Python 3.11 or later. The first target that you run builds .venv from uv.lock.
PYTHON ?= python3
ARGS ?= cards=1,5,10 pattern=line,plus,x --multirun

SCRIPTS := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
BIN := .venv/$(SCRIPTS)
TOOLS := .tools/$(SCRIPTS)
UV := $(TOOLS)/uv$(if $(filter Windows_NT,$(OS)),.exe)
SYNC := UV_PROJECT_ENVIRONMENT=.venv $(UV) sync --quiet --frozen --python $(TOOLS)/python
LOWEST := .tools/lowest

.PHONY: run serve test test-slow test-lowest test-slurm lint bench

run: .venv/.run
	@$(BIN)/python -m pipeline $(ARGS)

# SERVE="--port 0 --no-browser" passes options on.
serve: .venv/.run
	@$(BIN)/python -m pipeline serve $(SERVE)

test: .venv/.dev
	$(BIN)/pytest -n 2 -m "not slow"

# Real Dask processes, signals, installs, the browser, long properties, and the examples in the docs.
# Compiling the package first saves each of the many processes from doing so.
test-slow: .venv/.dev
	$(BIN)/python -m compileall -q pipeline
	$(BIN)/pytest -n 2 -m slow

# The quick tests, with each dependency at the lowest version that pyproject.toml allows.
test-lowest: $(LOWEST)/.built
	$(LOWEST)/$(SCRIPTS)/pytest -n 2 -m "not slow"

# Starts a one-node Slurm on loopback, and takes several minutes. docs/architecture.md says what it needs.
test-slurm: .venv/.dev
	REAL_SLURM=1 $(BIN)/pytest tests/runner/clusters/test_real_slurm.py

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

# BENCH="--against 'NAME=COMMAND {cards} {games}'" times another program in the same run.
bench: .venv/.dev
	$(BIN)/python -m benchmarks $(BENCH)

$(UV):
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=...")'
	@echo "Fetching uv into .tools" >&2
	@$(PYTHON) -m venv .tools
	@$(TOOLS)/python -m pip install --quiet --disable-pip-version-check "uv>=0.8"

.venv/.run: pyproject.toml uv.lock | $(UV)
	@echo "Building .venv from uv.lock" >&2
	@$(SYNC) --no-dev --inexact
	@touch $@

.venv/.dev: pyproject.toml uv.lock | $(UV)
	@echo "Building .venv from uv.lock, with the development tools" >&2
	@$(SYNC)
	@touch $@ .venv/.run

# The development tools have no lower bounds, so they are the newest that fit the rest.
$(LOWEST)/.built: pyproject.toml | $(UV)
	@echo "Building $(LOWEST) with the lowest versions" >&2
	@$(UV) venv --quiet --clear --python $(TOOLS)/python $(LOWEST)
	@$(UV) pip compile --quiet --python $(LOWEST) --resolution lowest-direct --all-extras \
		--output-file $(LOWEST)/versions.txt pyproject.toml
	@$(UV) pip install --quiet --python $(LOWEST) -r $(LOWEST)/versions.txt --group dev --editable .
	@touch $@
