"""Supervises actors: `director.py DURATION BAGS PART...`."""

import sys

from gh_bringup import processes, supervisor
from gh_bringup.graphs import Graph, NodeSpec

duration, bags, *parts = sys.argv[1:]
if "hanger" in parts:
    processes.GRACE = 0.5
nodes = tuple(NodeSpec(part, "actor", ("bags",), {"part": part}, finishes=part == "finisher") for part in parts)
sys.exit(supervisor.supervise(Graph(nodes), {"duration": float(duration), "bags": bags}))
