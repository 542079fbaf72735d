"""PyBullet, imported without the build date that it prints from C."""

import os

_stderr = os.dup(2)
try:
    with open(os.devnull, "w") as _null:  # noqa: PTH123
        os.dup2(_null.fileno(), 2)
    import pybullet
finally:
    os.dup2(_stderr, 2)
    os.close(_stderr)

__all__ = ["pybullet"]
