PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
CORES ?= 2

.PHONY: setup demo test lint benchmark schema

setup: .venv/installed

.venv/pyvenv.cfg: .python-version
	@$(PYTHON) --version || { echo "Install $(PYTHON), or give its path: make PYTHON=..."; exit 1; }
	$(PYTHON) -m venv --clear .venv

.venv/installed: .venv/pyvenv.cfg pyproject.toml envs/constraints.txt
	$(BIN)/python -m pip install --quiet --constraint envs/constraints.txt --editable ".[workflow,generic,test,lint]"
	touch $@

demo: setup
	$(BIN)/snakemake leaderboard --cores $(CORES) --configfile workflow/demo.yaml --quiet rules
	@echo; cat results/demo/tables/demo-digits.md
	@echo; echo "Open results/demo/report.html. The tables and figures are beside it, in results/demo."

test: setup
	$(BIN)/python -m pytest --numprocesses $(CORES) --dist worksteal

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

benchmark: setup
	$(BIN)/python benchmarks/run.py

schema: setup
	$(BIN)/python -c 'from labelspread.experiments.config import schema_text; print(schema_text(), end="")' > workflow/schemas/config.schema.json
