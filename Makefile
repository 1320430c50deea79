PYTHON ?= python3
BIN := .venv/bin

.PHONY: setup test lint golden bench bench-relations fuzz

setup: .venv/.compiled

# Where Python may not write bytecode itself, every start of rf would compile its source again.
.venv/.compiled: .venv/.runtime $(shell find src -name '*.py')
	$(BIN)/python -m compileall -q src
	touch $@

# The launcher that an old pip writes for rf takes half as long again to start.
.venv/.runtime: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --upgrade pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.dev: .venv/.runtime
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

test: lint setup
	$(BIN)/pytest --quiet --numprocesses auto

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check --quiet .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# Rewrites every generated file: tests/golden/, contracts/capabilities.json and docs/reference.md.
golden: .venv/.dev
	RF_REWRITE_GOLDEN=1 $(BIN)/pytest --quiet tests/contract/test_golden.py

# make bench TREE=linux-6.1 [PROJECTS=folder] [REPO=a-git-repository] [WEB=a-web-project] [CLONES=folder] [ROUNDS=5] [CASES='content small']
bench: .venv/.dev setup
	PYTHONPATH=tests $(BIN)/python -m bench $(if $(TREE),--tree '$(TREE)') $(if $(PROJECTS),--projects '$(PROJECTS)') $(if $(REPO),--repo '$(REPO)') $(if $(WEB),--web '$(WEB)') $(if $(CLONES),--clones '$(CLONES)') $(if $(ROUNDS),--rounds $(ROUNDS)) $(CASES)

# make bench-relations ARGS='go caddy go-git [--cost 40] [--name NAME] [--misses]'
bench-relations: .venv/.dev setup
	PYTHONPATH=tests $(BIN)/python -m bench.relations $(ARGS)

# The property tests, with fresh random seeds and many more examples.
fuzz: .venv/.dev setup
	RF_FUZZ=$(or $(TIMES),20) $(BIN)/pytest --quiet --numprocesses auto -m "hypothesis or seeded"
