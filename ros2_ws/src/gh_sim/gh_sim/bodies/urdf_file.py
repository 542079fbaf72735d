"""Writing a URDF for PyBullet to read."""

from pathlib import Path
from xml.etree import ElementTree


def write_for_pybullet(robot: ElementTree.Element, path: Path) -> None:
    ElementTree.indent(robot)  # PyBullet breaks a line after 8,192 characters, even in the middle of a name.
    ElementTree.ElementTree(robot).write(path, encoding="utf-8")
