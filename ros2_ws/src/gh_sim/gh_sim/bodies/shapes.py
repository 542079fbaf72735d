"""Boxes, cylinders, rings and balls as PyBullet's collision shapes."""

from gh_core.tasks.objects import TaskObject
from gh_sim.bullet import pybullet as pb

SLICES = 4
"""Of a cylinder that is at least twice as long as it is wide. PyBullet finds one contact for each convex piece, where
a pad really touches along a line. Between two single points, a peg would swing freely in any grip."""


def collision_shape(item: TaskObject, client: int) -> int:
    if item.hole:
        ring = pb.createCollisionShapeArray(
            [pb.GEOM_BOX] * len(item.solids),
            halfExtents=[[side / 2 for side in box.size] for box in item.solids],
            collisionFramePositions=[box.position for box in item.solids],
            collisionFrameOrientations=[pb.getQuaternionFromEuler(box.rpy) for box in item.solids],
            physicsClientId=client,
        )
        return int(ring)
    if item.shape == "cylinder" and item.mass and item.height >= 2 * item.size[0]:
        length = item.height / SLICES
        stack = pb.createCollisionShapeArray(
            [pb.GEOM_CYLINDER] * SLICES,
            radii=[item.size[0] / 2] * SLICES,
            lengths=[length] * SLICES,
            collisionFramePositions=[(0, 0, (index + 0.5) * length - item.height / 2) for index in range(SLICES)],
            physicsClientId=client,
        )
        return int(stack)
    kind = {"box": pb.GEOM_BOX, "cylinder": pb.GEOM_CYLINDER, "sphere": pb.GEOM_SPHERE}[item.shape]
    half = [side / 2 for side in item.size]
    return int(pb.createCollisionShape(kind, half[0], half, item.height, physicsClientId=client))
