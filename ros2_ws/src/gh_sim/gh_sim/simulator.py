"""The whole stand-in for hardware: world, arm, torque loop and sensors."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gh_control.kinematics import Kinematics
from gh_control.servo import Servo
from gh_core.errors import GhostHandsError
from gh_core.poses import Pose, Transform
from gh_core.robot import Robot
from gh_core.state import Joints, Scene, SceneObject, Truth, Wrench, WristImages
from gh_core.tasks import TABLE_HALF_WIDTH, Task
from gh_sim.arm import Arm
from gh_sim.camera import WristCamera, mounting_error
from gh_sim.judge import Judge
from gh_sim.layouts import draw_layout
from gh_sim.renderer import Renderer
from gh_sim.world import PHYSICS_RATE, World

DT = 1 / PHYSICS_RATE
FORCE_NOISE = 0.05
TORQUE_NOISE = 0.002
POWER_UP_STEPS = 3 * PHYSICS_RATE


class Simulator:
    def __init__(self, task: Task, robot: Robot, *, true_calibration: bool = False) -> None:
        self._task, self._robot, self._true_calibration = task, robot, true_calibration
        self._kinematics = Kinematics(robot)
        self._home = self._kinematics.inverse(robot.home, [0.0] * len(robot.joints))
        self._world = World(task)
        self._power_up()
        self.reset(0)

    def _power_up(self) -> None:
        """The servo weighs the arm and the force sensor is zeroed, once, before anything is published."""
        self._world.rebuild({})
        self._arm = Arm(self._world.client, self._robot, self._home, [0.0] * len(self._home))
        self._servo = Servo(self._robot.servo, self._home)
        self.step(POWER_UP_STEPS)
        self._gravity = self._servo.finish_weighing()
        self._tare = np.array(self._arm.sensor_reaction())

    def reset(self, seed: int, *, wider: bool = False, keep_arm: bool = False) -> None:
        """A new layout, with the gripper open. Everything that follows depends only on the seed and the commands."""
        layout = draw_layout(self._task, seed, wider=wider)
        positions = self._arm.encoders()[0] if keep_arm else self._home
        self.seed = seed
        self._world.rebuild(layout)
        self._arm = Arm(self._world.client, self._robot, positions, self._gravity)
        self._servo = Servo(self._robot.servo, positions, self._gravity)
        self._grip = (self._robot.gripper.max_opening, self._robot.gripper.default_force)
        mount_random, depth_random, self._wrench_random = np.random.default_rng(seed).spawn(3)
        error = np.eye(4) if self._true_calibration else mounting_error(mount_random)
        self._camera = WristCamera(self._world, self._arm.body, self._robot.hand_eye.transform() @ error, depth_random)
        self.step(1)  # The force sensor reads nothing until the physics has run.
        self._judge = Judge(self._task, self._true_scene(0)[0])

    def aim(self, positions: Sequence[float], duration: float) -> None:
        self._servo.aim(positions, duration)

    def grip(self, opening: float, force: float) -> None:
        if (opening, force) != self._grip:
            self._grip = (opening, force)
            self._arm.grip(opening, force)

    def step(self, count: int) -> None:
        arm, servo, world = self._arm, self._servo, self._world
        for _ in range(count):
            arm.drive(servo.efforts(*arm.encoders(), DT), DT)
            world.step()

    def move_object(self, name: str, x: float, y: float, yaw: float) -> None:
        if name not in self._task.objects:
            raise GhostHandsError(f"No object {name!r}. Choose from: {', '.join(self._task.objects)}.")
        if not (abs(x) <= TABLE_HALF_WIDTH and abs(y) <= TABLE_HALF_WIDTH and math.isfinite(yaw)):
            raise GhostHandsError(f"({x:g}, {y:g}) at yaw {yaw:g} is off the table, which spans ±{TABLE_HALF_WIDTH} m.")
        self._world.put(name, Pose(x, y, self._task.objects[name].height / 2, yaw))

    def cover_camera(self, covered: bool) -> None:
        self._camera.covered = covered

    def joints(self, stamp: int) -> Joints:
        return Joints(stamp, *self._arm.encoders(), tuple(self._arm.efforts), self._arm.opening())

    def wrench(self, stamp: int) -> Wrench:
        noise = self._wrench_random.standard_normal(6) * ((FORCE_NOISE,) * 3 + (TORQUE_NOISE,) * 3)
        fx, fy, fz, tx, ty, tz = (self._tare - self._arm.sensor_reaction() + noise).tolist()
        return Wrench(stamp, (fx, fy, fz), (tx, ty, tz))

    def capture(self, stamp: int) -> WristImages:
        return self._camera.capture(self._kinematics.forward(self._arm.encoders()[0]), stamp)

    def photograph(self, renderer: Renderer, camera: Transform) -> NDArray[np.uint8]:
        """For people to look at. It leaves the episode, and its noise, as they were."""
        return renderer.render(self._world.client, camera).colour

    def judge(self, stamp: int) -> Truth:
        """The true state and the outcome so far. Call it once each policy step: it counts time at rest."""
        scene, touched = self._true_scene(stamp)
        return Truth(self._task.name, self.seed, scene, self._judge.update(scene, touched))

    def _true_scene(self, stamp: int) -> tuple[Scene, list[str]]:
        objects, touched = [], []
        for name, item in self._task.objects.items():
            links = self._world.links_touching(name, self._arm.body) if item.mass else set()
            objects.append(SceneObject(name, self._world.pose(name), stamp, links.issuperset(self._arm.fingers)))
            if links:
                touched.append(name)
        return Scene(stamp, tuple(objects)), touched

    def close(self) -> None:
        self._world.close()
