PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)

.PHONY: study setup test test-lowest lint bench lock

study: setup
	"$(BIN)/habos" run

setup: .venv/installed

.venv/installed: requirements.lock pyproject.toml
	$(PYTHON) -m venv .venv
	"$(BIN)/pip" install --quiet --disable-pip-version-check --no-deps -r requirements.lock -e .
	touch $@

test: setup
	"$(BIN)/pytest" --numprocesses auto --maxprocesses 4 --dist loadfile

# The development tools have no lower bounds, so they are added at their newest.
test-lowest:
	uv venv --quiet --clear .venv-lowest
	uv pip install --quiet --python .venv-lowest --resolution lowest-direct -e ".[famd,stepmix]"
	uv pip install --quiet --python .venv-lowest -e ".[dev]"
	PATH="$(CURDIR)/.venv-lowest/bin:$$PATH" pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: setup
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports" --no-cache
	"$(BIN)/snakefmt" --check Snakefile workflow
	"$(BIN)/snakemake" --lint

# For some parts only: make bench PARTS="habos limit"
bench: setup
	"$(BIN)/python" -m benchmarks $(PARTS)

lock:
	uv pip compile --universal --python-version 3.11 --all-extras --no-header --no-annotate \
		pyproject.toml --output-file requirements.lock
