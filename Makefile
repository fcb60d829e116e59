PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: demo start test lint lock

demo: $(INSTALLED)
	$(BIN)/python manage.py demo $(ARGS)

start: $(INSTALLED)
	$(BIN)/python manage.py start $(ARGS)

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses=2 --dist=worksteal $(ARGS)

lint: export TEACHSET_HOME := $(CURDIR)/.mypy_cache/home
lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

$(INSTALLED): requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 15) and "Teachset needs Python 3.15 or later: make PYTHON=python3.15")'
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --requirement requirements.txt
	touch $@

# torch chooses the CUDA libraries for each platform itself.
lock:
	$(PYTHON) -m venv --clear .venv/lock
	.venv/lock/bin/pip install --quiet '.[dev]'
	{ echo '# Made by `make lock` from pyproject.toml.'; .venv/lock/bin/pip freeze --exclude teachset \
		| grep -Ev '^(nvidia-|cuda-|triton=)' | sed 's/+.*//'; } > requirements.txt
	rm -r .venv/lock
