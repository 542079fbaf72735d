"""What processes are using, from /proc."""

import os
from pathlib import Path


def descendants(pid: int) -> list[int]:
    children = [int(n) for file in Path(f"/proc/{pid}/task").glob("*/children") for n in file.read_text().split()]
    return [*children, *(grandchild for child in children for grandchild in descendants(child))]


def command_of(pid: int) -> str:
    return Path(f"/proc/{pid}/cmdline").read_text()


def cpu_seconds(pid: int) -> float:
    stat = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(stat[11]) + int(stat[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(pid: int, kind: str = "Rss") -> float:
    """`Pss` shares each library's pages out among the processes that use it, and `Rss` counts them in each."""
    fields = dict(line.split(":") for line in Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()[1:])
    return int(fields[kind].split()[0]) * 1024 / 1e6
