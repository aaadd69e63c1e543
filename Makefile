PYTHON ?= python3
BIN := .venv/bin
READY := .venv/installed

.PHONY: all quick install test test-full bench references

all: $(READY)
	$(BIN)/snakemake
	@echo "The report is at $(CURDIR)/results/synthetic/report/index.html"

quick: $(READY)
	$(BIN)/snakemake --config run=quick scale=quick
	@echo "The report is at $(CURDIR)/results/quick/report/index.html"

install: $(READY)

test: MARKS := not slow
test test-full: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --dist loadscope --nbval --nbval-current-env -m "$(MARKS)"

bench: $(READY)
	OMP_NUM_THREADS=1 PYTHONPATH=tests $(BIN)/python -m benchmarks results/benchmarks.csv
	OMP_NUM_THREADS=1 PYTHONPATH=tests $(BIN)/python -m benchmarks.growth
	OMP_NUM_THREADS=1 PYTHONPATH=tests $(BIN)/python -m benchmarks.library
	PYTHONPATH=tests $(BIN)/python -m benchmarks.commands

references: $(READY)
	PYTHONPATH=replication/scripts $(BIN)/python tests/regression/refresh.py $(if $(RETRAIN),--retrain)

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "adprog needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[test]"
	touch $@
