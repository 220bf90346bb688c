PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint trials benchmark

run: .venv/.installed
	$(BIN)/python manage.py serve --demo

test: .venv/.installed-test
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4

lint: .venv/.installed-test .venv/.installed-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	DJANGO_SETTINGS_MODULE=tests.settings $(BIN)/python manage.py makemigrations --check --dry-run

trials: .venv/.installed-test
	OPUSPARCUS_TRIALS=full $(BIN)/python -m pytest \
		tests/trials tests/packaging tests/hosting tests/upgrade tests/api/test_fuzz.py

benchmark: .venv/.installed-test
	$(BIN)/python -m benchmarks

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"Python 3.11 or later is needed. Name one: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.installed: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --requirement requirements.txt --editable .
	touch $@

.venv/.installed-%: .venv/.installed
	$(BIN)/python -m pip install --quiet --requirement requirements.txt --editable '.[$*]'
	touch $@
