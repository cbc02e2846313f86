.PHONY: run test lint format setup setup-tests benchmark

BIN := .venv/bin

run: setup
	$(BIN)/sidekin

test: lint
	$(BIN)/pytest

lint: setup-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: setup
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

setup:
	@installer/setup.sh

setup-tests:
	@installer/setup.sh --tests

benchmark: setup
	$(BIN)/python benchmarks/first_token.py
	$(BIN)/python benchmarks/responsiveness.py
