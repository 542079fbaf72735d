"""How soon `--help` and the graph answer, and the graph's memory over half an hour. Needs a quiet machine.

python benchmarks/footprint.py [--minutes N] [--camera VIDEO]

All that time it tracks a hand, drives the arm and records, with the console open. Growth is that of anonymous
memory: the kernel may drop idle pages of libraries, which would hide a leak in the resident size.
"""

import argparse
import re
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

from _commands import teleop
from _footage import CLIPS
from _page import console_page
from _release import other_code
from _usage import command_of, cpu_seconds, descendants, megabytes

from gh_lab.evaluation.tables import markdown_table

SETTLING = 60.0


def seconds_to_run(*command: str | Path) -> float:
    began = time.monotonic()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.monotonic() - began


def seconds_to_ready(camera: object) -> float:
    began = time.monotonic()
    with teleop("--camera", camera):
        return time.monotonic() - began


def usage(pid: int) -> tuple[float, ...]:
    return cpu_seconds(pid), *(megabytes(pid, kind) for kind in ("Rss", "Pss", "Anonymous"))


def soak(camera: object, duration: float) -> None:
    with teleop("--camera", camera, "--record") as command, console_page("?fixedDpr=0.2"):
        pids = {re.findall(r"gh_[\w.]+", command_of(pid))[0]: pid for pid in (command, *descendants(command))}
        time.sleep(SETTLING)
        first = {name: usage(pid) for name, pid in pids.items()}
        time.sleep(duration)
        rows = {}
        for name, pid in pids.items():
            cpu, *memory = first[name]
            rows[name] = [100 * (cpu_seconds(pid) - cpu) / duration, *memory, megabytes(pid, "Anonymous")]
    rows["all"] = [sum(column) for column in zip(*rows.values(), strict=True)]
    before, after = rows["all"][-2:]
    heading = "Process", "% of a core", "Resident, MB", "With shared pages counted once", "Its own", "At the end"
    print(markdown_table(heading, [[name, *(f"{value:.0f}" for value in row)] for name, row in rows.items()]))
    print(f"Its own memory grew by {after / before - 1:.1%} in {duration / 60:g} minutes.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--camera", default=CLIPS / "palm_to_camera/hand.mp4")
    options = parser.parse_args()
    commands = (Path(sys.executable).with_name("ghosthands"), "--help"), (sys.executable, "-c", "pass")
    helped, bare = (median(seconds_to_run(*command) for _ in range(11)) for command in commands)
    print(f"--help answers in {helped:.2f} s, of which {bare:.2f} s is Python starting.")
    for camera in ("none", options.camera):
        ours, theirs = [], []
        for _ in range(4):
            ours.append(seconds_to_ready(camera))
            with other_code():
                theirs.append(seconds_to_ready(camera))
        now, then = median(ours[1:]), median(theirs[1:])  # The first starts compile the Python.
        times = f"{now:.1f} s, which is {now / then:.2f} of the release's {then:.1f}"
        print(f"With the camera {Path(camera).name}, the graph is ready after {times}.", flush=True)
    soak(options.camera, 60 * options.minutes)


if __name__ == "__main__":
    main()
