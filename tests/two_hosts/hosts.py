"""Two make-believe machines, joined by one cable and cut off from everything else.

Each has its own network, processes, /dev/shm and working folder. It takes no privileges, only user namespaces.
"""

import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

GHOSTHANDS = (sys.executable, "-m", "gh_bringup")
RAY = Path(sys.executable).with_name("ray")
RAY_SETTINGS = {"RAY_TMPDIR": "/dev/shm", "RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}
"""For the environment of all that uses the cluster. Ray's own files go in each host's /dev/shm."""
_OWN = ("--net", "--ipc", "--pid", "--fork", "--kill-child", "--mount-proc")
_PATH = f"{os.environ['PATH']}:/usr/sbin:/sbin"


def why_not():
    if not all(shutil.which(tool, path=_PATH) for tool in ("ip", "unshare", "nsenter")):
        return "no ip, unshare or nsenter; sudo apt install iproute2 util-linux"
    trial = ["unshare", "--map-root-user", *_OWN, "sh", "-c", "mount -t tmpfs none /dev/shm && ip link add type veth"]
    done = subprocess.run(trial, env={"PATH": _PATH}, capture_output=True, text=True, check=False)
    return done.returncode and f"this system allows no user namespaces with a network: {done.stderr.strip()}"


class Host:
    def __init__(self, address, outer, hidden=None):
        """It sees an empty folder at `hidden`."""
        self.address = address
        script = 'for d; do mount -t tmpfs none "$d"; done; ip link set lo up; echo up; while :; do sleep 1; done'
        command = [*outer, *_OWN, "sh", "-ec", script, "sh", "/dev/shm", *([hidden] if hidden else [])]
        self._holder = subprocess.Popen(command, env={"PATH": _PATH}, stdout=subprocess.PIPE)
        with self._holder.stdout as said:
            said.readline()
        (self.pid,) = children_of(self._holder.pid)

    def inside(self, *command, spaces=("--net", "--ipc", "--pid", "--mount")):
        """The command line that runs `command` there."""
        entry = ["nsenter", f"--target={self.pid}", "--user", "--preserve-credentials", *spaces]
        return [*entry, *map(str, command)]

    def run(self, *command, env=None):
        environment = {**os.environ, "PATH": _PATH, **(env or {})}
        return subprocess.run(
            self.inside(*command), env=environment, stdout=subprocess.PIPE, text=True, check=True
        ).stdout

    def cable(self, state):
        self.run("ip", "link", "set", "cable", state)

    def power_off(self):
        """Everything on it dies at once."""
        self._holder.kill()
        self._holder.wait()


def children_of(pid):
    return list(map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))


@contextmanager
def two_hosts(only_on_first=None):
    with ExitStack() as stack:
        first = Host("10.77.0.1", ["unshare", "--map-root-user"])
        stack.callback(first.power_off)
        second = Host("10.77.0.2", first.inside("unshare", spaces=()), only_on_first)
        stack.callback(second.power_off)
        pair = "ip", "link", "add", "cable", "type", "veth", "peer", "name", "cable", "netns", second.pid
        subprocess.run(first.inside(*pair, spaces=["--net"]), env={"PATH": _PATH}, check=True)
        for host in (first, second):
            host.run("ip", "address", "add", f"{host.address}/24", "dev", "cable")
            host.cable("up")
        # The kernel takes up to a second to call a link running, and a DDS participant ignores one that is not yet.
        while not all("state UP" in host.run("ip", "link") for host in (first, second)):
            time.sleep(0.05)
        yield first, second


def start_ray(head, other, env=None):
    """One core on each. Returns the cluster's address."""
    address, env = f"{head.address}:6379", {**RAY_SETTINGS, **(env or {})}
    head.run("ip", "address", "add", f"{head.address}/32", "dev", "lo")  # The cable vanishes with the other host.
    flags = "--num-cpus=1", "--object-store-memory=100000000", "--disable-usage-stats"
    for host, role in ((head, ("--head", "--include-dashboard=false")), (other, (f"--address={address}",))):
        quietly = "sh", "-c", '"$@" >/dev/shm/ray.log 2>&1 || { cat /dev/shm/ray.log >&2; exit 1; }', "sh"
        host.run(*quietly, RAY, "start", *role, f"--node-ip-address={host.address}", *flags, env=env)
    return address


def is_simulating(host):
    """Whether one of Ray's workers there is in the middle of a job that has loaded the physics."""
    script = 'for p in /proc/[0-9]*; do grep -qs "^ray::.*_run" $p/cmdline && grep -ls pybullet $p/maps; done; true'
    return bool(host.run("sh", "-c", script))


def power_off_at_work(host, after=0.0):
    """In the middle of a job, at least `after` seconds from its first."""
    deadline = time.monotonic() + 120
    for pause in (after, 0.0):
        while not is_simulating(host):
            assert time.monotonic() < deadline, "no job reached the second host"
            time.sleep(0.1)
        time.sleep(pause)
    host.power_off()
