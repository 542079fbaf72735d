"""A profile's URDF, with its root fixed where the profile puts it on the table."""

import math
from xml.etree import ElementTree

from gh_core.errors import GhostHandsError
from gh_core.poses import TABLE_FRAME
from gh_core.robot import Robot

MAX_BYTES = 16 << 20
ENDLESS = 100 * math.tau
"""rad. A continuous joint becomes a revolute one with this range, so that every joint's position is one number."""


def placed_urdf(robot: Robot) -> str:
    """Its root link is `table`."""
    root = _parse(robot)
    links = {link.get("name", "") for link in root.findall("link")}
    roots = links - {child.get("link", "") for child in root.findall("joint/child")}
    if len(roots) != 1:
        raise GhostHandsError(f"{robot.urdf}: has {len(roots)} root links. If it is a xacro file, run xacro on it.")
    for joint in root.findall("joint[@type='continuous']"):
        joint.set("type", "revolute")
        if (limit := joint.find("limit")) is None:
            limit = ElementTree.SubElement(joint, "limit", effort="0", velocity="0")
        limit.attrib.update(lower=str(-ENDLESS), upper=str(ENDLESS))
    if roots == {TABLE_FRAME} and not any(robot.base.xyz + robot.base.rpy):
        return ElementTree.tostring(root, encoding="unicode")
    if TABLE_FRAME in links:
        raise GhostHandsError(f"{robot.urdf}: a link named {TABLE_FRAME} must be the root, with no base. Rename it.")
    ElementTree.SubElement(root, "link", name=TABLE_FRAME)
    joint = ElementTree.SubElement(root, "joint", name="table_to_base", type="fixed")
    ElementTree.SubElement(joint, "parent", link=TABLE_FRAME)
    ElementTree.SubElement(joint, "child", link=roots.pop())
    ElementTree.SubElement(joint, "origin", {key: " ".join(map(str, values)) for key, values in robot.base})
    return ElementTree.tostring(root, encoding="unicode")


def _parse(robot: Robot) -> ElementTree.Element:
    try:
        if robot.urdf.stat().st_size > MAX_BYTES:
            raise GhostHandsError(f"{robot.urdf}: larger than the limit of {MAX_BYTES >> 20} MiB.")
        return ElementTree.parse(robot.urdf).getroot()
    except (OSError, ElementTree.ParseError) as error:
        raise GhostHandsError(f"{robot.urdf}: not a valid URDF: {error}.") from error
