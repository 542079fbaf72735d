"""Writes an object, with whatever is jointed to it, as a URDF: the one way into PyBullet that takes any shape."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement

import numpy as np
import trimesh
from scipy.spatial import HalfspaceIntersection

from gh_core.geometry.solids import ORIGIN, Mesh, Solid, planes
from gh_core.geometry.surfaces import as_trimesh
from gh_core.geometry.transforms import SE3, Array, from_rpy, to_rpy
from gh_core.tasks.objects import TaskObject
from gh_sim.bodies.urdf_file import write_for_pybullet

MARGIN = 0.001
"""m that PyBullet adds all round a hull."""
FOUNDATION = 0.03
"""m."""


class Written(NamedTuple):
    path: Path
    links: dict[str, str]
    """Each link's name, and its object's."""


def pivot(item: TaskObject) -> Array:
    """The origin of its link, in its own frame."""
    return np.array(item.joint.pivot if item.joint else ORIGIN)


def centre_of_mass(item: TaskObject) -> Array:
    return np.array(item.model.centre_of_mass if item.model else ORIGIN)


def write_urdf(base: str, objects: Mapping[str, TaskObject], folder: Path) -> Written:
    """Links and files are numbered, so no name of the user's gets into the XML or a path."""
    names = [base]
    for parent in names:  # It grows as it is read.
        names.extend(name for name, item in objects.items() if item.joint and item.joint.parent == parent)
    links, robot = {name: f"object{list(objects).index(name)}" for name in names}, Element("robot", name="object")
    for name, link in links.items():
        _add_link(SubElement(robot, "link", name=link), objects[name], folder / link)
        if joint := objects[name].joint:
            element = SubElement(robot, "joint", name=link, type=joint.kind)
            SubElement(element, "parent", link=links[joint.parent])
            SubElement(element, "child", link=link)
            _place(element, from_rpy(-pivot(objects[joint.parent])) * joint.transform(0) * from_rpy(joint.pivot))
            SubElement(element, "axis", xyz=_words(joint.axis))
            SubElement(
                element, "limit", lower=str(joint.limits[0]), upper=str(joint.limits[1]), effort="0", velocity="9"
            )
            SubElement(element, "dynamics", damping=str(joint.damping))
    write_for_pybullet(robot, path := folder / f"{links[base]}.urdf")
    return Written(path, {link: name for name, link in links.items()})


def _add_link(link: Element, item: TaskObject, stem: Path) -> None:
    frame, inertial = from_rpy(-pivot(item)), SubElement(link, "inertial")
    _place(inertial, frame * from_rpy(centre_of_mass(item)))
    SubElement(inertial, "mass", value=str(item.mass))
    # PyBullet works the inertia out from the shape.
    SubElement(inertial, "inertia", dict.fromkeys(("ixx", "ixy", "ixz", "iyy", "iyz", "izz"), "0"))
    for number, solid in enumerate(_with_foundation(one, item) for one in item.solids):
        _add_solid(_geometry(link, "collision", frame * solid.transform), solid, stem.with_suffix(f".{number}.obj"))


def _with_foundation(solid: Solid, item: TaskObject) -> Solid:
    """A fixed container's floor goes on into the table, or something thin would fall through it in one step."""
    (length, width, height), (x, y, z) = solid.size, solid.position
    on_the_table = not (item.mass or item.support or any(item.tilt)) and z - height / 2 < MARGIN - item.height / 2
    if not on_the_table or solid.shape not in ("box", "cylinder") or any(solid.rpy[:2]):
        return solid
    return solid.model_copy(
        update={"size": (length, width, height + FOUNDATION), "position": (x, y, z - FOUNDATION / 2)}
    )


def _add_solid(geometry: Element, solid: Solid, file: Path) -> None:
    if solid.hull:
        _add_mesh(geometry, _without_margin(solid.hull), file)
    elif solid.shape == "box":
        SubElement(geometry, "box", size=_words(solid.size))
    else:
        SubElement(geometry, solid.shape, radius=str(solid.size[0] / 2), length=str(solid.size[2]))


def _without_margin(hull: Mesh) -> trimesh.Trimesh:
    """A thin one gives up what it can."""
    (normals, offsets), middle = planes(hull), as_trimesh(hull).center_mass
    inset = min(MARGIN, 0.8 * float((offsets - normals @ middle).min()))
    corners = HalfspaceIntersection(np.column_stack((normals, inset - offsets)), middle, qhull_options="QJ")
    return trimesh.convex.convex_hull(np.unique(corners.intersections.round(5), axis=0))


def _add_mesh(geometry: Element, mesh: trimesh.Trimesh, file: Path) -> None:
    mesh.export(file, include_normals=True)
    SubElement(geometry, "mesh", filename=file.name)


def _geometry(link: Element, kind: str, frame: SE3) -> Element:
    _place(element := SubElement(link, kind), frame)
    return SubElement(element, "geometry")


def _place(element: Element, frame: SE3) -> None:
    SubElement(element, "origin", xyz=_words(frame.translation), rpy=_words(to_rpy(frame)))


def _words(numbers: Iterable[float]) -> str:
    return " ".join(repr(float(number)) for number in numbers)
