PYTHON ?= python3
BIN := .venv/bin
DATA ?= ../shared/data
PACK ?= $(DATA)/knowledge.jsonl.gz

.PHONY: install demo test bench weights lint format constraints

install: .venv/.installed

.venv/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@

demo: install
	$(BIN)/explicitate text - --from fr --offline --knowledge examples/pack.jsonl < examples/passage.txt

test: lint
	$(BIN)/pytest

# make bench [QUICK=1] [VLLM=http://127.0.0.1:8000/v1] [DATA=...] [PACK=...]
bench: .venv/.bench
	$(BIN)/python -m benchmarks.suite "$(DATA)" "$(PACK)" $(if $(QUICK),--quick) $(if $(VLLM),--vllm "$(VLLM)")

.venv/.bench: .venv/.installed
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[bench]"
	touch $@

# make weights [DATA=...]: fits the heads again. The two spaCy pipelines teach the tagger.
weights: install
	$(BIN)/python -m spacy download en_core_web_md
	$(BIN)/python -m spacy download de_core_news_sm
	$(BIN)/python -m fitting "$(DATA)/.."

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

format: install
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .

# Pins what is installed, without local version labels, which exist on no package index.
constraints:
	$(BIN)/python -m pip freeze --exclude-editable | sed 's/+.*//' > constraints.txt
