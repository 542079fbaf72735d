"""The whole stand-in for hardware: world, arm, torque loop and sensors."""

import math
from collections.abc import Sequence
from operator import add, mul, sub

import numpy as np

from gh_control.effort_wrench import EffortWrench
from gh_control.home import home_positions
from gh_control.kinematics import Kinematics
from gh_control.torque.model_servo import ModelServo
from gh_control.torque.motor_model import Experience
from gh_control.torque.rigid_body_servo import RigidBodyServo
from gh_control.torque.servo import Servo
from gh_core.errors import GhostHandsError
from gh_core.geometry.transforms import SE3
from gh_core.poses import Pose
from gh_core.robot import Robot
from gh_core.state import FIXED, WRIST, CameraImages, Intrinsics, Joints, Scene, SceneObject, Truth, Wrench
from gh_core.tasks.task import TABLE_HALF_WIDTH, Task
from gh_sim.arm import Arm
from gh_sim.bodies.arm_urdf import ArmUrdf
from gh_sim.judge import Judge
from gh_sim.physics import PHYSICS_RATE, Physics
from gh_sim.placement.clutter import draw_clutter
from gh_sim.placement.layouts import Layout, draw_layout, on_the_table
from gh_sim.ramp import Ramp
from gh_sim.rendering.camera import LENSES, depth_faults, mounting_error
from gh_sim.rendering.renderer import Picture, Renderer

DT = 1 / PHYSICS_RATE
WRENCH_NOISE = (0.05,) * 3 + (0.002,) * 3
"""N and N m."""
POWER_UP_STEPS = 3 * PHYSICS_RATE
STALL = 0.005
"""m. Fingers this much further apart than they are told to be have something between them."""
TARGET_STEP = 2**-24
"""m or rad: the drives' resolution. Without one, contacts magnify the last bit of a target, and no replay is exact."""
SHUT, STILL_PUSHING = 0.001, 0.05
"""m. Shut fingers hold nothing, and have not left alone what they are this near beside. Version 1 does not ask."""
OBSERVE_EVERY = 4
"""Physics steps between the motor model's samples."""


def check_simulable(robot: Robot) -> None:
    home_positions(robot, Kinematics(robot))
    ArmUrdf(robot)


class Simulator:
    def __init__(self, task: Task, robot: Robot, *, true_calibration: bool = False) -> None:
        task.refuse_other_world("using GhostHands' own simulator")
        robot = robot.simulated()
        self._task, self._robot, self._true_calibration = task, robot, true_calibration
        self._kinematics = Kinematics(robot)
        self._home = home_positions(robot, self._kinematics)
        self._faults = depth_faults(robot.min_depth)
        self._urdf, friction = ArmUrdf(robot), robot.joint_friction
        self._estimate = None if friction is None else EffortWrench(self._kinematics, friction)
        self._physics, self._renderer = Physics(task), Renderer(robot)
        self._motor_model: Experience | None = None
        self._learning = False
        self._steps = 0
        self._encoders: tuple[tuple[float, ...], tuple[float, ...]]
        self._power_up()
        self.reset(0)

    def _power_up(self) -> None:
        """The servo weighs the arm and the force sensor is zeroed, once, before anything is published."""
        self._physics.rebuild({})
        self._arm = Arm(self._physics.client, self._robot, self._urdf, self._home, [0.0] * len(self._home))
        servo = Servo(self._robot.servo, self._home) if self._robot.servo else Ramp(self._home)
        for _ in range(POWER_UP_STEPS):
            self._drive(servo, self._arm.encoders())
        self._gravity = servo.finish_weighing() if isinstance(servo, Servo) else ()
        self._weight, self._tare = self._arm.tool_weight(), self._arm.sensor_reaction()
        self._level_weight = self._weight.wrench(self._kinematics.forward(self._arm.encoders()[0]))

    def _unloaded(self) -> Sequence[float]:
        """What the force sensor would read with nothing touching the hand, as a driver that knows its weight has it."""
        if not self._robot.limits.tilt:
            return self._tare
        weight = self._weight.wrench(self._kinematics.forward(self._encoders[0]))
        return list(map(add, self._tare, map(sub, self._level_weight, weight)))

    def use_motor_model(self, experience: Experience | None, *, learning: bool = False) -> None:
        """From the next reset on. Without one, the servo has its weighing and its integral."""
        self._motor_model, self._learning = experience, learning

    def reset(self, seed: int, *, wider: bool = False, keep_arm: bool = False) -> None:
        """A new layout, with the gripper open. Everything that follows depends only on the seed and the commands."""
        self.start_from(draw_layout(self._task, seed, wider=wider), self._encoders[0] if keep_arm else self._home, seed)

    def start_from(self, layout: Layout, positions: Sequence[float], seed: int) -> None:
        """At rest, with these joint positions. The seed is for the sensors' faults, the clutter and the looks."""
        self.seed = seed
        mount_random, self._image_random, self._wrench_random, *others = np.random.default_rng(seed).spawn(6)
        clutter_random, look_random, self._fixed_random = others
        clutter = draw_clutter(self._task, layout, clutter_random)
        self._physics.rebuild(layout, clutter)
        self._renderer.dress(self._task.objects.values(), (item for item, _ in clutter), look_random)
        self.servo = self._new_servo(positions)
        self._arm = Arm(self._physics.client, self._robot, self._urdf, positions, self.servo.holding_efforts())
        self._encoders = self._arm.encoders()
        self._steps, self.peak_force = 0, 0.0
        self._grip = (self._robot.gripper.max_opening, self._robot.gripper.default_force)
        error = SE3.Identity() if self._true_calibration else mounting_error(mount_random)
        self._mount, self._covered = self._robot.hand_eye.transform() * error, False
        self.step(1)  # The force sensor reads nothing until the physics has run.
        self._judge = Judge(self._task, self._true_scene(0)[0])

    def _drive(self, servo: Servo | ModelServo | Ramp, encoders: tuple[Sequence[float], Sequence[float]]) -> None:
        if isinstance(servo, Ramp):
            self._arm.follow(servo.advance(DT), DT)
        else:
            self._arm.drive(servo.efforts(*encoders, DT), DT)
        self._physics.step()

    def _new_servo(self, positions: Sequence[float]) -> Servo | ModelServo | Ramp:
        if self._robot.servo is None:
            return Ramp(positions)
        if self._motor_model is None:
            return Servo(self._robot.servo, positions, self._gravity)
        kind = RigidBodyServo if self._motor_model.body else ModelServo
        return kind(self._robot.servo, self._kinematics, positions, self._motor_model, learning=self._learning)

    def aim(self, positions: Sequence[float], duration: float) -> None:
        self.servo.aim([position - math.remainder(position, TARGET_STEP) for position in positions], duration)

    def grip(self, opening: float, force: float) -> None:
        if (opening, force) != self._grip:
            self._grip = (opening, force)
            self._arm.gripper.grip(opening, force)

    def step(self, count: int) -> None:
        """A task with a force limit has its peak force taken at every step."""
        arm, servo = self._arm, self.servo
        watch_force, position_driven = self._task.success.max_force is not None, isinstance(servo, Ramp)
        for left in reversed(range(count)):
            efforts_before = arm.efforts
            self._drive(servo, self._encoders)
            self._steps += 1
            if not position_driven:
                self._encoders = arm.encoders()
            elif watch_force or not left:  # Such drives close their own loop, so nothing reads them in between.
                self._encoders = arm.read_drives()
            if watch_force:
                self.peak_force = max(self.peak_force, math.dist(self._unloaded()[:3], arm.sensor_reaction()[:3]))
            if self._steps % OBSERVE_EVERY == 0 and isinstance(servo, ModelServo):
                gripping = arm.gripper.opening() > self._grip[0] + STALL
                if gripping or servo.is_curious:
                    servo.observe(self._encoders, (efforts_before, arm.efforts), self.wrench(0), DT, gripping=gripping)
        self._opening = arm.gripper.opening()

    def move_object(self, name: str, x: float, y: float, yaw: float) -> None:
        if name not in self._task.objects:
            raise GhostHandsError(f"No object {name!r}. Choose from: {', '.join(self._task.objects)}.")
        if not (abs(x) <= TABLE_HALF_WIDTH and abs(y) <= TABLE_HALF_WIDTH and math.isfinite(yaw)):
            raise GhostHandsError(f"({x:g}, {y:g}) at yaw {yaw:g} is off the table, which spans ±{TABLE_HALF_WIDTH} m.")
        if joint := self._task.objects[name].joint:
            raise GhostHandsError(f"{name} is jointed to {joint.parent}, and cannot be moved by itself.")
        self._physics.put(name, on_the_table(self._task, name, Pose(x, y, 0.0, yaw)))

    def cover_camera(self, covered: bool) -> None:
        self._covered = covered

    def effort_use(self) -> float:
        """The largest share of its limit that any motor delivers now."""
        return float(np.abs(np.divide(self._arm.efforts, self._arm.effort_limits)).max())

    def tracking_error(self) -> float:
        """How far the fingertips are from where the servo means them to be, m."""
        meant, measured = map(self._kinematics.forward, (self.servo.reference, self._encoders[0]))
        return math.dist(meant.translation, measured.translation)

    def joints(self, stamp: int) -> Joints:
        return Joints(stamp, *self._encoders, tuple(self._arm.efforts), self._opening)

    def wrench(self, stamp: int) -> Wrench:
        if self._estimate:
            return self._estimate(self.joints(stamp))
        noise = map(mul, self._wrench_random.standard_normal(6).tolist(), WRENCH_NOISE)
        fx, fy, fz, tx, ty, tz = map(add, map(sub, self._unloaded(), self._arm.sensor_reaction()), noise)
        return Wrench(stamp, (fx, fy, fz), (tx, ty, tz))

    def capture(self, stamp: int, noise: np.random.Generator | None = None) -> CameraImages:
        """From the wrist. An onlooker brings `noise` of their own, and so leaves the episode as it was."""
        camera = self._kinematics.forward(self._encoders[0]) * self._mount
        depth, labels, colour = self.photograph(LENSES[WRIST], camera, noise or self._image_random)
        if self._covered:
            depth[:], labels[:], colour[:] = np.nan, 0, 0
        return CameraImages(stamp, LENSES[WRIST], depth, labels if self._robot.topics.segmentation else None, colour)

    def capture_fixed(self, stamp: int) -> CameraImages | None:
        """None if the profile has no such camera."""
        if (camera := self._robot.fixed_camera) is None:
            return None
        depth, _, colour = self.photograph(LENSES[FIXED], camera.transform(), self._fixed_random)
        depth = depth if camera.depth else np.full_like(depth, np.nan)
        return CameraImages(stamp, LENSES[FIXED], depth, None, colour, FIXED)

    def photograph(self, lens: Intrinsics, camera: SE3, noise: np.random.Generator | None = None) -> Picture:
        """Through any camera. Without `noise` it has no faults."""
        faults = (self._faults, noise.bit_generator.random_raw()) if noise else (None, 0)
        return self._renderer.render(self._physics.transforms(), self.joints(0), self._steps * DT, lens, camera, faults)

    def judge(self, stamp: int) -> Truth:
        """The true state and the outcome so far. Call it once each policy step: it counts time at rest."""
        scene, touched = self._true_scene(stamp)
        return Truth(self._task.name, self.seed, scene, self._judge.update(scene, touched, self.peak_force))

    def _true_scene(self, stamp: int) -> tuple[Scene, list[str]]:
        objects, touched, contacts = [], [], self._physics.contacts_of(self._arm.body)
        version_2 = self._task.format_version > 1
        shut, squeezing = version_2 and self._opening < SHUT, self._opening > self._grip[0]
        for name, item in self._task.objects.items():
            links = {link for other, link in contacts if other == self._physics.links[name] and item.mass}
            held = self._arm.gripper.pinches(links) and not shut
            objects.append(SceneObject(name, self._physics.transform(name), stamp, held))
            if version_2 and item.mass and not (held and squeezing):  # A grasp needs its anchors.
                self._physics.renew_stale_contacts(name, objects[-1].transform.rotation)
            if links or (shut and item.mass and self._is_beside(name, objects[-1].transform)):
                touched.append(name)
                self._physics.rouse(name)
        return Scene(stamp, tuple(objects)), touched

    def _is_beside(self, name: str, frame: SE3) -> bool:
        top = frame.translation[2] + self._task.objects[name].extent(frame.rotation, (0, 0, 1))
        low = self._kinematics.forward(self._encoders[0]).translation[2] < top + STALL
        return bool(low) and self._physics.is_near(self._arm.body, name, STILL_PUSHING)

    def close(self) -> None:
        self._physics.close()
        self._urdf.close()
