PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
PIP := $(BIN)/python -m pip
LOWEST := $(BIN:.venv%=build/lowest%)

.PHONY: report test test-lowest lint

report: .venv/installed
	$(BIN)/altruism report --out report

test: .venv/installed-dev
	$(BIN)/pytest -n auto --dist worksteal

test-lowest:
	$(PYTHON) -m venv --clear build/lowest
	sed 's/\[distributed\]//' pyproject.toml | grep -oE '[a-z][a-z0-9-]*>=[0-9.]+' | sed 's/>=/==/' > build/lowest.txt
	$(LOWEST)/python -m pip install --quiet --constraint build/lowest.txt --editable ".[dev]"
	$(LOWEST)/pytest -n auto -W ignore::DeprecationWarning

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/basedpyright
	$(BIN)/lint-imports

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | .venv/pyvenv.cfg
	$(PIP) install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | .venv/pyvenv.cfg
	$(PIP) install --quiet --editable ".[dev]"
	touch $@ .venv/installed
