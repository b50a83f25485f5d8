PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
VERL := .venv-verl

# Tests start many processes, and without cached bytecode each would compile its imports again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-slow test-browser test-sweeps test-verl lint install install-verl chromium

run: $(READY)
	$(BIN)/antrap demo

test: $(READY)
	$(BIN)/pytest -q -n 2 --dist worksteal -m "not slow"

test-slow: $(READY)
	$(BIN)/pytest -q -n 2 --dist worksteal -m slow

test-browser: .venv/.browser chromium
	$(BIN)/pytest -q tests/browser/test_*.py

test-sweeps: $(READY)
	$(BIN)/pytest -q -n 2 --dist worksteal tests/sweeps/test_*.py

test-verl: $(VERL)/.ready
	$(VERL)/bin/pytest -q -c tests/verl/pytest.ini tests/verl

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

install: $(READY)

install-verl: $(VERL)/.ready

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[train,sweep,demos,sb3,ray,serve,dev]"
	touch $@

# MoviePy, which RecordVideo needs, asks for an older Pillow than the one that everything is tested with.
.venv/.browser: $(READY)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[test-browser]"
	$(BIN)/pip install --quiet --constraint constraints.txt --no-deps moviepy
	touch $@

chromium:
	@if [ -n "$$CHROMIUM" ] || command -v chromium >/dev/null; then :; \
	elif [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends chromium fonts-dejavu-core; \
	else echo "Install Chromium, or set CHROMIUM to the path of it or of Chrome." >&2; exit 1; fi

# verl pins another torch, and stops at Python 3.12: uv finds or fetches one. vLLM is there for the tests to call.
$(VERL)/.ready: pyproject.toml constraints-verl.txt | $(READY)
	$(BIN)/uv venv --quiet --allow-existing --python ">=3.11,<3.13" $(VERL)
	$(BIN)/uv pip install --quiet --python $(VERL) --constraint constraints-verl.txt --editable ".[vllm,sweep]" pytest hypothesis trl
	touch $@
