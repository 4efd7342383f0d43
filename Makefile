# Needs only Python 3.11 or later. The first target that you run builds .venv from uv.lock.
PYTHON ?= python3
ARGS ?= cards=1,5,10 pattern=line,plus,x --multirun

SCRIPTS := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
BIN := .venv/$(SCRIPTS)
TOOLS := .tools/$(SCRIPTS)
UV := $(TOOLS)/uv$(if $(filter Windows_NT,$(OS)),.exe)
SYNC := UV_PROJECT_ENVIRONMENT=.venv $(UV) sync --quiet --frozen --python $(TOOLS)/python

.PHONY: run test test-slow lint bench

run: .venv/.run
	@$(BIN)/python -m pipeline $(ARGS)

test: .venv/.dev
	$(BIN)/pytest -n 2 -m "not slow"

# Real Dask processes, signals, installs, the fit of every pattern, and every example in the docs.
test-slow: .venv/.dev
	$(BIN)/pytest -n 2 -m slow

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
