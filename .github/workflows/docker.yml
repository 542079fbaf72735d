name: Docker

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  launch-tests:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: shellcheck scripts/* .ci/run
      # Without the repository variable TORCH_INDEX, pip takes torch's CUDA build, which needs this room.
      - run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet
      - run: docker build --tag ghosthands --build-arg EXTRAS=dev --build-arg TORCH_INDEX .
        env:
          TORCH_INDEX: ${{ vars.TORCH_INDEX }}
      # ROS's pytest plugins are written for an older pytest, so none is loaded unasked.
      - run: >
          docker run --rm --shm-size 512m --workdir /opt/ghosthands
          --env PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 --env NEEDS_SYSTEM_ROS=true ghosthands
          .venv-jazzy/bin/python -P -m pytest -p pytest_timeout tests/system_ros
