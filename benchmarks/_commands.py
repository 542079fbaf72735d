"""Running `ghosthands` from a benchmark, as a user would."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

OUT = Path(__file__).resolve().parents[1] / "out" / "benchmarks"
"""Long benchmarks keep their work here, and carry on from it. Delete it to measure afresh."""
HEADLESS = ("--no-browser", "--port", 8117)
ENVIRONMENT = {"ROS_DOMAIN_ID": "17", **os.environ, "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}


def ghosthands(*arguments: object) -> dict[str, Any]:
    command = [sys.executable, "-m", "gh_bringup", *map(str, arguments), "--json"]
    result: dict[str, Any] = json.loads(subprocess.check_output(command, env=ENVIRONMENT))
    return result
