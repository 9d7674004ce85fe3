PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo install test

demo: $(READY)
	$(BIN)/snakemake --cores all results/demo/outputs.csv
	@echo
	@$(BIN)/restyle rewrite results/demo --to positive --diff \
		"The soup was cold and our waiter was rude." \
		"We paid \$$40 at Marco's, and the pizza was terrible." \
		"I would not recommend this hotel."
	@$(BIN)/restyle rewrite results/demo --to negative --diff \
		"The room was clean and the staff were friendly." \
		"We went on Monday. The coffee was excellent!"
	@echo
	@echo "The report: results/demo/report.html"

install: $(READY)

test: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

$(READY): pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint requirements.txt --editable ".[dev]"
	touch $@
