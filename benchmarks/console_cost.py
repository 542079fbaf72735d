"""What the console costs: its node's CPU with and without a browser, and the browser's own.

python benchmarks/console_cost.py [VIDEO]
"""

import os
import sys
import time

from _commands import teleop
from _page import console_page
from _usage import command_of, cpu_seconds, descendants

SECONDS = 8


def used_by(name: str) -> float:
    return sum(cpu_seconds(pid) for pid in descendants(os.getpid()) if name in command_of(pid))


def measure(situation: str) -> None:
    time.sleep(3)
    before = {name: used_by(name) for name in ("gh_console.node", "chromium")}
    time.sleep(SECONDS)
    node, browser = ((used_by(name) - start) / SECONDS for name, start in before.items())
    print(f"{situation}: console node {node:.1%} of a core, browser {browser:.0%}")


def main() -> None:
    with teleop("--camera", sys.argv[1] if len(sys.argv) > 1 else "none", "--record"):
        measure("No browser")
        with console_page():
            measure("Chromium at 1366x700, WebGL in software")


if __name__ == "__main__":
    main()
