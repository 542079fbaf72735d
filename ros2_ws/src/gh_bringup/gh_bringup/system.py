"""What pip cannot install. The Makefile runs this before any set-up, so it uses only the standard library."""

import ctypes
import shutil
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libGLESv2.so.2": "libgles2",
    "libglib-2.0.so.0": "libglib2.0-0",
}
"""MediaPipe and OpenCV load these. Each is given with its package on Debian and Ubuntu."""


def missing_libraries() -> list[str]:
    return [package for library, package in LIBRARIES.items() if not _loads(library)]


def missing_build_tools() -> list[str]:
    python = f"python{sysconfig.get_python_version()}"
    present = {
        "build-essential": all(map(shutil.which, ("cc", "c++", "make"))),
        f"{python}-dev": Path(sysconfig.get_path("include"), "Python.h").is_file(),
        f"{python}-venv": find_spec("ensurepip") is not None,
    }
    return [package for package, found in present.items() if not found]


def apt_line(packages: list[str]) -> str:
    return f"System packages are missing. Run: sudo apt install {' '.join(packages)}"


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


if __name__ == "__main__":
    missing = missing_build_tools() + missing_libraries()
    if "--names" in sys.argv:
        print(*missing)
    elif missing:
        sys.exit(apt_line(missing))
