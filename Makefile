# Every target first sets up .venv, if that is missing or out of date. `run` leaves out the extras and the test tools.
#   make run ARGS="--camera none"    ARGS go to the command, or to pytest
#   make run TORCH_INDEX=URL         take torch from this index
#   make run PYTHON=python3.12       choose the Python that .venv is made with
#   make run INSTALLER=uv            install with uv, which is faster, but does not read pip's settings

SUPPORTED := import sys; sys.exit(sys.version_info[:2] not in [(3, 11), (3, 12)])
# 3.11 comes first because pybullet has a wheel for it.
PYTHON ?= $(shell for p in python3.11 python3.12 python3; do $$p -c '$(SUPPORTED)' 2>/dev/null && echo $$p && break; done)
LEROBOT_PYTHON ?= python3.12
BIN := .venv/bin
# Most of what is installed is never imported. Python compiles the rest on first use.
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check --no-compile --constraint constraints.txt
TORCH := $(shell grep -o '^torch==[0-9.]*' constraints.txt)
COMPILED := $(wildcard cmake/* cmake/control_msgs/*/* $(addprefix ros2_ws/src/gh_interfaces/,CMakeLists.txt msg/* srv/* action/*) \
	$(addprefix ros2_ws/src/gh_tinytrack/,CMakeLists.txt include/*/* src/* model/*.ghtt) \
	$(addprefix ros2_ws/src/gh_vision/,CMakeLists.txt src/*))

# .venv has a ROS of its own, which mixes with neither a sourced one nor another environment's.
unexport _ROS_WHEELS_BOOTSTRAP_COMPLETE
ifdef ROS_DISTRO
unexport AMENT_PREFIX_PATH CMAKE_PREFIX_PATH LD_LIBRARY_PATH PYTHONPATH RMW_IMPLEMENTATION
endif
export CMAKE_BUILD_PARALLEL_LEVEL ?= $(shell nproc)

.PHONY: run test lint bench interop lerobot setup

run: .venv/.runnable
	$(BIN)/ghosthands teleop $(ARGS)

test: setup
	$(BIN)/python -P -m pytest $(ARGS)

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/mypy benchmarks/*.py docs/*.py
	$(BIN)/lint-imports

bench: setup
	@failed=0; for script in $(sort $(wildcard benchmarks/[!_]*.py)); do \
		echo "== $$script"; $(BIN)/python $$script || failed=1; \
	done; exit $$failed

interop: setup $(if $(GHOSTHANDS_LEROBOT),,lerobot)
	interop/run

# LeRobot's pins conflict with ours. `ghosthands` finds this environment beside its own.
lerobot: .venv-lerobot/.installed

.venv-lerobot/.installed:
	@$(LEROBOT_PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 12))' || \
		{ echo "LeRobot needs Python 3.12 or later. Install one, or set LEROBOT_PYTHON." >&2; exit 2; }
	$(LEROBOT_PYTHON) -m venv .venv-lerobot
ifdef TORCH_INDEX
	.venv-lerobot/bin/pip install --disable-pip-version-check --index-url '$(TORCH_INDEX)' 'torch<2.12' 'torchvision<0.27'
endif
	.venv-lerobot/bin/pip install --disable-pip-version-check 'lerobot[training]==0.6.1'
	@touch $@

setup: .venv/.installed

.venv/.installed: EXTRAS := [dev,robosuite]
.venv/.installed .venv/.runnable: pyproject.toml constraints.txt $(COMPILED)
	@[ "$$(uname -sm)" = "Linux x86_64" ] || { echo "GhostHands needs Linux on x86-64, not $$(uname -sm)." >&2; exit 2; }
	@$(or $(PYTHON),false) -c '$(SUPPORTED)' || { echo "GhostHands needs Python 3.11 or 3.12. Install one, or set PYTHON." >&2; exit 2; }
	@$(PYTHON) -P ros2_ws/src/gh_bringup/gh_bringup/system.py
	[ -x $(BIN)/pip ] || $(PYTHON) -m venv .venv
ifdef TORCH_INDEX
	$(INSTALL) --no-deps --index-url '$(TORCH_INDEX)' torch
else
	@# Where pip knows no CPU build, uv fetches from PyTorch's own index the build that suits this machine.
	@$(BIN)/python -m pip show --quiet torch 2>/dev/null || $(INSTALL) --no-deps --quiet '$(TORCH)+cpu' 2>/dev/null || \
		{ $(INSTALL) --quiet uv && $(BIN)/uv pip install --python $(BIN)/python --torch-backend auto --no-deps '$(TORCH)'; } || \
		echo "PyTorch's index cannot be reached, so pip takes the CUDA build (several GB). docs/install.md says how to avoid that."
endif
ifeq ($(INSTALLER),uv)
	$(INSTALL) --quiet uv
	$(BIN)/uv pip install --python $(BIN)/python --constraint constraints.txt --editable '.$(EXTRAS)'
else
	$(INSTALL) --editable '.$(EXTRAS)'
endif
	@touch .venv/.runnable $@
