PYTHON ?= python3
VENV := .venv
OLDEST := .venv-oldest
OLDEST_TESTS := tests/api tests/cli tests/store tests/features tests/papers/bollmann2021 tests/test_extension.py \
	tests/pipeline/test_dvc.py tests/pipeline/test_tasks.py
export PATH := $(abspath $(VENV))/bin:$(PATH)
# Each stage is a new process, so cached bytecode saves time. The tests' install leaves compiling to first use.
unexport PYTHONDONTWRITEBYTECODE
INSTALL := $(VENV)/bin/python -m pip install --quiet --constraint constraints.txt
# A file's tests stay on one worker, so that its fixtures are built once.
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(VENV)/bin/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder

.PHONY: repro test test-slow test-oldest lint constraints

# With AVX-512, numpy sums in another order. That moves the last digits of the tables, and so dvc.lock.
ifneq ($(shell grep -ls avx2 /proc/cpuinfo),)
repro: export OPENBLAS_CORETYPE := Haswell
repro: export NPY_ENABLE_CPU_FEATURES := X86_V3
endif

# Run the study in params.yaml.
repro: $(VENV)/.quickstart
	@# A download without .git needs this setting.
	@test -e .git || $(VENV)/bin/dvc config --local core.no_scm true
	@# A kill or a full disk can cut the lock file short, and DVC refuses it. The run cache restores it.
	@if $(VENV)/bin/dvc stage list --fail 2>&1 >/dev/null | grep -q 'dvc\.lock'; then \
		echo "dvc.lock is damaged, so it is built anew"; rm dvc.lock; fi
	$(VENV)/bin/dvc repro

# Tests on real data run where LINGBLAME_MIRROR names a mirror, and are skipped otherwise.
test: $(VENV)/.development
	$(PYTEST)

test-slow: $(VENV)/.development
	$(PYTEST) -m slow

# The main jobs, on the lowest version of each dependency that pyproject.toml allows.
test-oldest:
	$(PYTHON) -m venv --clear $(OLDEST)
	$(OLDEST)/bin/python -m pip install --quiet uv
	$(OLDEST)/bin/uv pip install --quiet --python $(OLDEST) --resolution lowest-direct --editable '.[subwords,udpipe]'
	$(OLDEST)/bin/python -m pip install --quiet pytest hypothesis
	$(OLDEST)/bin/pytest $(OLDEST_TESTS)

lint: $(VENV)/.development
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/ruff check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

# Pin what is installed.
constraints:
	$(VENV)/bin/python -m pip freeze --exclude-editable | sed 's/+cpu$$//' > constraints.txt

$(VENV)/bin/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.quickstart: pyproject.toml constraints.txt | $(VENV)/bin/python
	$(INSTALL) --editable '.[quickstart]'
	touch $@

$(VENV)/.development: pyproject.toml constraints.txt | $(VENV)/bin/python
	$(INSTALL) --no-compile --editable '.[quickstart,udpipe,neural,cluster,subwords,spacy,hf,whisper,wordfreq,dev]'
	touch $@ $(VENV)/.quickstart
