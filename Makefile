PYTHON ?= python3
BIN = .venv/bin

.PHONY: demo test lint docs bench mutants

demo: .venv/product
	cd examples/support-desk && { ../../$(BIN)/kvdoc check || test $$? = 1; } && echo && ../../$(BIN)/kvdoc coverage

test: .venv/tools
	$(BIN)/pytest -q -n auto

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/product
	$(BIN)/python docs/generate.py

bench: .venv/tools
	$(BIN)/python bench/run.py $(ARGS)

mutants: .venv/tools
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[mutation]'
	$(BIN)/python tests/mutation/run.py $(ARGS)

.venv/product: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

.venv/tools: .venv/product
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	if command -v npm >/dev/null; then npm install --silent --prefix .venv/node prettier markdownlint-cli2; fi
	touch $@
