"""What the console costs: its node's CPU with and without a browser, and the browser's own.

python benchmarks/console_cost.py [VIDEO]
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

SECONDS = 8
SOFTWARE_WEBGL = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]


def descendants(pid: int) -> list[int]:
    children = [int(n) for file in Path(f"/proc/{pid}/task").glob("*/children") for n in file.read_text().split()]
    return [*children, *(grandchild for child in children for grandchild in descendants(child))]


def cpu_seconds(name: str) -> float:
    """Of this script's descendants whose command line holds `name`."""
    folders = (Path(f"/proc/{pid}") for pid in descendants(os.getpid()))
    stats = [
        (f / "stat").read_text().rpartition(")")[2].split() for f in folders if name in (f / "cmdline").read_text()
    ]
    return sum(int(stat[11]) + int(stat[12]) for stat in stats) / os.sysconf("SC_CLK_TCK")


def measure(situation: str) -> None:
    time.sleep(3)
    before = {name: cpu_seconds(name) for name in ("gh_console.node", "chromium")}
    time.sleep(SECONDS)
    node, browser = ((cpu_seconds(name) - start) / SECONDS for name, start in before.items())
    print(f"{situation}: console node {node:.1%} of a core, browser {browser:.0%}")


def measure_with_browser(url: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=SOFTWARE_WEBGL)
        page = browser.new_page(viewport={"width": 1366, "height": 700})
        page.goto(url)
        page.wait_for_selector("#gh-advice")
        measure("Chromium at 1366x700, WebGL in software")
        browser.close()


def main() -> None:
    camera = sys.argv[1] if len(sys.argv) > 1 else "none"
    environment = {"ROS_DOMAIN_ID": "18", **os.environ, "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as bags:
        flags = ["--camera", camera, "--record", "--no-browser", "--port", str(port), "--bags", bags]
        command = [sys.executable, "-m", "gh_bringup", "teleop", *flags]
        with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as graph:
            try:
                assert graph.stderr is not None
                if not any(line.startswith("Ready") for line in graph.stderr):
                    sys.exit(f"The graph did not start; run `ghosthands teleop --camera {camera}` to see why.")
                measure("No browser")
                measure_with_browser(f"http://127.0.0.1:{port}")
            finally:
                graph.send_signal(signal.SIGINT)
                graph.communicate()


if __name__ == "__main__":
    main()
