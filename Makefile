PYTHON ?= python3
BIN := .venv/bin

.PHONY: install run test screenshots

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -e ".[test]"
	$(BIN)/python -c "from alcore.models import compile_models; compile_models()"
	touch $@

run: install
	$(BIN)/alcore $(ARGS)

test: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -q -n 2 --dist loadfile

screenshots: install
	$(BIN)/python -m benchmarks.screenshots
