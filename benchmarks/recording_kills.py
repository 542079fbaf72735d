"""Kills the recorder at random moments: while it records, while it keeps, and just after."""

import argparse
import multiprocessing
import random
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from queue import SimpleQueue
from statistics import median

from _graph import probe, robot
from std_srvs.srv import Trigger

from gh_bringup.supervisor.processes import clean_shared_memory
from gh_bringup.supervisor.running import LEASE
from gh_core.clock import nanoseconds, seconds
from gh_core.processes import ros_arguments
from gh_core.ros import topics
from gh_core.ros.messages import stamp_of
from gh_core.ros.services import call
from gh_data.bag.reader import Bag
from gh_data.checking.repair import interrupted_episodes, repair
from gh_data.episode import read_episode
from gh_data.recording import node as recorder_node
from gh_interfaces.msg import RecorderStatus

FORGOTTEN_AFTER = nanoseconds(LEASE + 0.2)


def contents(bag: Path) -> tuple[int, int]:
    """How many messages it holds, and when the last arrived. Raises if any part cannot be read."""
    reader = Bag(bag)
    times = [record.time for record in reader.records()]
    if reader.damage or read_episode(bag) is None:
        raise RuntimeError(f"{bag}: {reader.damage}")
    return len(times), max(times)


def record(folder: str) -> None:
    sys.argv = ["recorder", *ros_arguments({"bags": folder})]
    recorder_node.main()


@contextmanager
def forked_recorder(folder: str) -> Iterator[None]:
    """From a process that has done the imports, which would take longer than all the rest."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([recorder_node.__name__])
    (process := context.Process(target=record, args=(folder,))).start()
    try:
        yield
    finally:
        process.kill()
        process.join()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    kills, chance = given.kills, random.Random(given.seed)
    kept, keeping, losses = {}, [], []
    with tempfile.TemporaryDirectory() as name, probe() as spy, robot():
        folder, statuses = Path(name), SimpleQueue[RecorderStatus]()
        spy.create_subscription(RecorderStatus, topics.RECORDER_STATUS, statuses.put, 1)
        start, keep = (spy.create_client(Trigger, one) for one in (topics.RECORDER_START, topics.RECORDER_KEEP))
        while not spy.count_publishers(topics.SCENE_OBJECTS) or not spy.count_publishers(topics.SIM_TRUTH):
            time.sleep(0.1)
        for number in range(kills):
            with forked_recorder(name):
                # Until the killed recorder's lease is over, a call could go to it.
                launched = time.time_ns() + FORGOTTEN_AFTER
                while stamp_of(statuses.get(timeout=60)) < launched:
                    pass
                call(start)
                time.sleep(0.5)
                asked = time.monotonic()
                path = Path(call(keep).message.removeprefix("Kept ").rstrip("."))
                keeping.append(time.monotonic() - asked)
                kept[path] = contents(path)
                call(start)
                began = time.time_ns()
                time.sleep(chance.uniform(0.05, 1.5))
                ended = time.time_ns()
                if number % 3 == 0:
                    keep.call_async(Trigger.Request())
                    time.sleep(chance.uniform(0, 0.02))
            if number % 20 == 19:
                clean_shared_memory()
            for interrupted in interrupted_episodes(folder):
                repair(interrupted)
            last = path.with_name(f"episode_{int(path.name.split('_')[1]) + 1:04d}")
            losses.append(seconds(max(ended - (contents(last)[1] if last.exists() else began), 0)))
        intact = sum(contents(path) == before for path, before in kept.items())
    print(f"{kills} kills. Kept episodes intact: {intact} of {len(kept)}.")
    print(f"Lost of the open one: median {median(losses):.2f} s, worst {max(losses):.2f} s.")
    print(f"Keeping: median {median(keeping):.3f} s, worst {max(keeping):.3f} s.")


if __name__ == "__main__":
    main()
