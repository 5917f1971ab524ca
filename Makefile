PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
PYTEST := $(BIN)/pytest --numprocesses=auto --maxprocesses=8 --dist=loadgroup

.PHONY: demo test test-system lint format docs bench pins

demo: $(INSTALLED)
	$(BIN)/pictolex demo

test: $(INSTALLED)
	$(PYTEST)

# Needs SLURM and Chromium, which .ci/run sets up.
test-system: $(INSTALLED)
	$(PYTEST) -m system

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PATH="$(CURDIR)/$(BIN):$$PATH" snakefmt --check Snakefile workflow/rules
	$(BIN)/snakemake --lint

format: $(INSTALLED)
	$(BIN)/ruff check --fix --select I .
	$(BIN)/ruff format .
	PATH="$(CURDIR)/$(BIN):$$PATH" snakefmt Snakefile workflow/rules

docs: $(INSTALLED)
	$(BIN)/python -m pictolex.config.reference > config/README.md
	$(BIN)/snakemake --rulegraph --config 'pairs={de-en: {systems: [chunk3, best]}}' \
	    'compare=[cnn-mean, fused, bootstrapped, aligned]' \
	  | gvpr -c 'N[label == "@(check*|record_settings|all)"] {delete(root, $$)}' \
	  | tred | dot -Tsvg > docs/images/rules.svg

# make bench DATA_DIR=... BASELINE=...; see docs/speed.md.
DATA_DIR ?= ../shared/data
BASELINE ?= ../shared/tools/plain_torch.py
bench: $(INSTALLED)
	$(BIN)/python benchmarks/speed.py --data-dir "$(DATA_DIR)" --baseline "$(BASELINE)" $(BENCH)

# Pins what .venv holds. GPU libraries follow from torch's version and the platform.
pins:
	$(BIN)/pip freeze --exclude-editable | grep -viE '^(nvidia-|cuda-|triton)' > constraints.txt
	$(BIN)/python envs/pin.py > envs/pictolex.yaml

$(INSTALLED): pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
