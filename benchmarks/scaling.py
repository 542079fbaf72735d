"""Two workers against one, and a Ray cluster's results against this machine's. Needs two quiet cores.

python benchmarks/scaling.py [workers] [cluster]

The cluster has two nodes in network namespaces. The second cannot see the files, and is switched off in mid-run.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from _commands import ghosthands
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from gh_data.bag.reader import Bag

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "two_hosts"))
import hosts


def timed(*arguments: object) -> float:
    began = time.monotonic()
    ghosthands(*arguments)
    return time.monotonic() - began


def workers(folder: Path) -> None:
    """Whole commands, start-up included. `learn` trains for one step, so that it is mostly multiplying."""
    jobs = {
        "demos": ("demos", "--count", 100, "--no-images", "--out"),
        "evaluate": ("evaluate", "--no-baseline", "--episodes", 60, "--out"),
        "multiplying": ("learn", folder / "human", "--multiply", 300, "--steps", 1, "--episodes", 1, "--out"),
        "practice": ("practice", "--seed", 3, "--out"),
    }
    for name, arguments in jobs.items():
        one, two = (timed(*arguments, folder / f"{name}-{count}", "--workers", count) for count in (1, 2))
        print(
            f"{name}: {one:.0f} s with one worker and {two:.0f} s with two, {one / two:.2f} times as fast", flush=True
        )


def messages(bag: Path) -> Iterator[tuple[str, bytes]]:
    """Each is encoded afresh, since Fast CDR leaves the padding between fields unset."""
    store = get_typestore(Stores.EMPTY)
    for topic, _, data in Bag(bag).records():
        if topic.type not in store.fielddefs:
            store.register(get_types_from_msg(topic.definition, topic.type))
        yield topic.name, bytes(store.serialize_cdr(store.deserialize_cdr(data, topic.type), topic.type))


def outcome(result: dict[str, Any], out: Path) -> object:
    """All that a command gives, but for names and wall times."""
    if "bags" in result:
        return [list(messages(Path(bag))) for bag in result["bags"]]
    files = [file.read_bytes() for name in ("weights.safetensors", "policy.json") if (file := out / name).exists()]
    return files, json.dumps({**result, "speed": None, "seconds": None}).replace(str(out), "")


def cluster(folder: Path) -> None:
    jobs = {
        "demos": ("demos", "--count", 30, "--out"),
        "evaluate": ("evaluate", "--no-baseline", "--episodes", 15, "--out"),
        "learn": ("learn", folder / "human", "--multiply", 60, "--steps", 500, "--episodes", 20, "--out"),
        "practice": ("practice", "--seed", 3, "--out"),
    }
    for name, arguments in jobs.items():
        near, far = folder / f"{name}-near", folder / f"{name}-far"
        with hosts.two_hosts(only_on_first=folder) as (head, other):
            command = head.inside(*hosts.GHOSTHANDS, *arguments, far, "--json", "--ray", hosts.start_ray(head, other))
            with subprocess.Popen(command, env=os.environ | hosts.RAY_SETTINGS, stdout=subprocess.PIPE) as run:
                hosts.power_off_at_work(other, after=2.0)
                result = json.loads(run.communicate()[0])
        same = outcome(result, far) == outcome(ghosthands(*arguments, near), near)
        print(
            f"{name} on the cluster, with a node killed: {'the same as' if same else 'NOT the same as'} here",
            flush=True,
        )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        ghosthands("demos", "--count", 10, "--style", "human", "--no-images", "--out", Path(folder, "human"))
        for part in (workers, cluster):
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                part(Path(folder))


if __name__ == "__main__":
    main()
