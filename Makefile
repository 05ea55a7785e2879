PYTHON ?= python3
BIN := .venv/bin
# In the order of collection, the long browser files come first and short ones even out the end.
PYTEST := $(BIN)/pytest -q -n 2 --dist loadfile --no-loadscope-reorder
SLOW_FOLDERS := browser comparisons lessons training ui
# The tests start dozens of processes, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install run test check lint all-tests quick-tests screenshots

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -e ".[test]"
	$(BIN)/python -c "from alcore.models import compile_models; compile_models()"
	touch $@

run: install
	$(BIN)/alcore $(ARGS)

test: install
	@$(MAKE) --no-print-directory -j 2 lint all-tests

check: install
	@$(MAKE) --no-print-directory -j 2 lint quick-tests

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

all-tests: install
	$(PYTEST)

quick-tests: install
	$(PYTEST) -m "not slow" $(SLOW_FOLDERS:%=--ignore=tests/%)

screenshots: install
	$(BIN)/python -m benchmarks.screenshots
