"""Feeds each parser damaged copies of good files. It may accept one or refuse it, and nothing else.

Each gets ten minutes of CPU, in a process with 2 GiB more than it started with, and 10 s for one input.
Inputs that fail are kept under out/benchmarks/fuzz.
"""

import argparse
import json
import multiprocessing
import resource
import shutil
import signal
import struct
import sys
import tempfile
import time
import traceback
import zlib
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from random import Random
from typing import NoReturn

import numpy as np
from _commands import OUT
from _footage import CLIPS
from _mutation import mutate_bytes, mutate_text
from mcap import writer as mcap

from gh_core.errors import GhostHandsError
from gh_core.robot import SHIPPED, load_robot
from gh_core.robots.urdf import robot_model
from gh_core.tasks import load_task
from gh_core.tasks.files import BUILTIN
from gh_data.bag.reader import Bag
from gh_data.checking.inspection import inspect
from gh_data.datasets.extraction import read_frames
from gh_data.datasets.selection import Selection
from gh_distill.data.annotations import annotations_for
from gh_distill.data.store import Store
from gh_distill.synthetic.gltf import load_skinned_mesh
from gh_perception.hands.frames import Frame
from gh_perception.hands.tinytrack import TinyTracker, shipped_weights
from gh_sim.bodies.arm_urdf import ArmUrdf

ROOT = Path(__file__).resolve().parents[1]
MEMORY, SECONDS = 2 << 30, 10

Trial = Callable[[Random], object]
"""Writes one damaged input into the folder that it was made for, and reads it."""


def damaging(files: list[Path], read: Callable[[Path], object], mutate: Callable[[bytes, Random], bytes]) -> Trial:
    originals = {file: file.read_bytes() for file in files}

    def trial(random: Random) -> None:
        for file, content in originals.items():
            file.write_bytes(content)
        file = random.choice(files)
        file.write_bytes(mutate(originals[file], random))
        read(file)

    return trial


def bags(folder: Path) -> Trial:
    """Without checksums or compression, so that damage reaches the messages, their clocks and their alignment."""
    records, files = (
        list(Bag(ROOT / "bags/examples/episode_0001").records())[:60],
        [folder / "a.mcap", folder / "b.mcap"],
    )
    for file, packing in zip(files, (mcap.CompressionType.NONE, mcap.CompressionType.LZ4), strict=True):
        writer, channels = mcap.Writer(str(file), compression=packing, enable_crcs=False), {}
        writer.start()
        for topic, logged, data in records:
            if topic not in channels:
                schema = writer.register_schema(topic.type, "ros2msg", topic.definition.encode())
                channels[topic] = writer.register_channel(topic.name, "cdr", schema)
            writer.add_message(channels[topic], logged, data, logged)
        writer.finish()  # type: ignore[no-untyped-call]
    selection = Selection(load_task(), load_robot(), include_failed=True)
    return damaging(files, lambda file: (inspect(file, selection.robot), read_frames(file, selection)), mutate_bytes)


def tasks(folder: Path) -> Trial:
    """With the URDFs of their objects."""
    shutil.copytree(BUILTIN, folder, dirs_exist_ok=True)
    files = [*sorted(folder.glob("*.yaml")), folder / "assets/cabinet.urdf"]
    return damaging(
        files, lambda file: load_task(folder / "drawer.yaml" if file.suffix == ".urdf" else file), mutate_text
    )


def robots(folder: Path) -> Trial:
    """Profiles, and their URDFs as the controller and the simulator read them."""
    files = [
        Path(shutil.copy(SHIPPED / f"{name}.{kind}", folder))
        for name in ("gantry", "panda")
        for kind in ("yaml", "urdf")
    ]

    def read(file: Path) -> None:
        robot_model(robot := load_robot(file.with_suffix(".yaml")))
        ArmUrdf(robot)

    return damaging(files, read, mutate_text)


def labels(folder: Path) -> Trial:
    """Label stores, and HaGRID's and TI1K's files."""
    shutil.copytree(ROOT / "tests/releases/a9e5d3d/label_store", store := folder / "store")
    (hagrid := folder / "palm.json").write_text(json.dumps({"a": {"bboxes": [[0.1, 0.2, 0.3, 0.4]], "user_id": "5a"}}))
    (ti1k := folder / "label.txt").write_text("a.jpg 0.1 0.2 0.7 0.8 0.5 0.6 0.4 0.3\n" * 2)

    def read_store(_: Path) -> object:
        opened = Store(store)
        return [(opened.sample(number), opened.pictures(number)) for number in opened.numbers]

    def damage_a_record(data: bytes, random: Random) -> bytes:
        record = mutate_bytes(data[:524], random)[:524].ljust(524)
        return record + struct.pack("<I", zlib.crc32(record)) + data[528:]

    trials = (
        damaging([hagrid, ti1k], lambda file: annotations_for([folder / "a.jpg"], file), mutate_text),
        damaging(files := sorted(store.iterdir()), read_store, mutate_text),
        damaging(files, read_store, damage_a_record),
    )
    return lambda random: random.choice(trials)(random)


def weights(folder: Path) -> Trial:
    """The C++ library's reader. The checksum is mended, or nothing would get past it."""
    picture = np.random.default_rng(0).integers(0, 256, (120, 160, 3), np.uint8)

    def damage(data: bytes, random: Random) -> bytes:
        words = np.frombuffer(data, "<u4", offset=16)
        at = 16 + 4 * int(random.choice(np.flatnonzero(words - 1 < 512)))  # Training gives no such floats.
        body = data[16:at] + mutate_bytes(data[at : at + 32], random) + data[at + 32 :]
        return data[:8] + struct.pack("<II", len(body), zlib.crc32(body)) + body

    def read(file: Path) -> None:
        with closing(TinyTracker(file)) as tracker:
            tracker.track(Frame(0, picture))

    return damaging([Path(shutil.copy(shipped_weights(), folder))], read, damage)


def rig(folder: Path) -> Trial:
    """The glTF reader."""

    def damage(data: bytes, random: Random) -> bytes:
        end = 20 + struct.unpack_from("<I", data, 12)[0]
        text = mutate_text(data[20:end], random)
        return random.choice(
            (mutate_bytes(data, random), data[:12] + struct.pack("<II", len(text), 0) + text + data[end:])
        )

    return damaging([Path(shutil.copy(CLIPS.parent / "rig/right.glb", folder))], load_skinned_mesh, damage)


TARGETS = {target.__name__: target for target in (bags, tasks, robots, labels, weights, rig)}


def _too_slow(*_: object) -> NoReturn:
    raise SystemExit(f"over {SECONDS} s")  # No parser catches this.


def fuzz(name: str, minutes: float, seed: int) -> None:
    counts, failures = Counter[str](), set[str]()
    with tempfile.TemporaryDirectory() as folder:
        trial = TARGETS[name](Path(folder))
        size = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (size + MEMORY, size + MEMORY))
        signal.signal(signal.SIGPROF, _too_slow)
        end = time.process_time() + 60 * minutes
        while time.process_time() < end:
            signal.setitimer(signal.ITIMER_PROF, SECONDS)
            try:
                trial(Random(f"{seed} {counts.total()}"))
                counts["accepted"] += 1
            except GhostHandsError:
                counts["refused"] += 1
            except (Exception, SystemExit) as error:  # noqa: BLE001
                counts["failed"] += 1
                ours = [frame for frame in traceback.extract_tb(error.__traceback__) if "/gh_" in frame.filename][-1:]
                if (
                    place := f"{type(error).__name__} at {[(one.filename, one.lineno) for one in ours]}"
                ) not in failures:
                    failures.add(place)
                    kept = shutil.copytree(folder, OUT / f"fuzz/{name}-{counts.total()}", dirs_exist_ok=True)
                    print(f"{kept}: {place}: {error!s:.200}", flush=True)
        signal.setitimer(signal.ITIMER_PROF, 0)
    print(f"{name}: {counts['accepted']} accepted, {counts['refused']} refused, {counts['failed']} failed.", flush=True)
    sys.exit(bool(failures))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parsers", nargs="+", choices=TARGETS, default=list(TARGETS))
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--seed", type=int, default=0)
    given, failed = parser.parse_args(), []
    for name in given.parsers:
        process = multiprocessing.Process(target=fuzz, args=(name, given.minutes, given.seed))
        process.start()
        process.join()
        failed += [f"{name} (exit status {process.exitcode})"] * bool(process.exitcode)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
