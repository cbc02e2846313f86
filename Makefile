.PHONY: run test lint format setup setup-tests bench bench-model adapter
.PHONY: installer test-installer bench-installed lint-workflows

BIN := .venv/bin
# Briefcase must run on the system's Python, and has an environment of its own.
BUILD_INSTALLER := UV_PROJECT_ENVIRONMENT=build/briefcase .tools/bin/uv run --locked \
	--only-group installer --python /usr/bin/python3 python -m installer
ACTIONLINT := .tools/actionlint/bin/actionlint

run: setup
	$(BIN)/sidekin

test: lint
	$(BIN)/pytest --numprocesses 2 --dist worksteal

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

# ARGS="--seed 7 chat mail" picks other inputs, and only those features.
bench: setup-tests
	$(BIN)/python -m benchmarks.features $(ARGS)

bench-model: setup
	$(BIN)/python benchmarks/first_token.py
	$(BIN)/python benchmarks/stopping.py
	$(BIN)/python benchmarks/responsiveness.py

# MODEL=<GGUF file>. With freed memory kept, each step need not ask the system for it again.
adapter: setup
	MALLOC_MMAP_MAX_=0 MALLOC_TRIM_THRESHOLD_=68719476736 GLIBC_TUNABLES=glibc.malloc.hugetlb=1 \
		.tools/bin/uv run --no-sync --with "torch>=2.13" python -m training.train $(ARGS) "$(MODEL)"

# MODEL=<catalogue id or GGUF file> makes the offline edition.
installer:
	@installer/setup.sh --installer
	$(BUILD_INSTALLER) --model "$(MODEL)"

# As root. SUITE=trixie tries the same package on Debian 13.
test-installer:
	$(MAKE) installer MODEL=
	$(MAKE) installer MODEL=smollm2-135m
	@installer/setup.sh --installer-tests
	SUITE=$(SUITE) $(BIN)/pytest tests/installer

bench-installed:
	$(MAKE) installer MODEL=
	@installer/setup.sh --installer-tests
	$(BIN)/python -m benchmarks.installed

lint-workflows: $(ACTIONLINT)
	PATH="$(dir $(abspath $<)):$$PATH" $<

$(ACTIONLINT):
	micromamba create --yes --quiet --prefix "$(CURDIR)/.tools/actionlint" \
		--channel conda-forge actionlint shellcheck
