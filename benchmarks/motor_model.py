"""Fingertip tracking error and payload estimates, with a motor model learned from nothing in 16 attempts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from _intervals import mean_with_interval

from gh_control.kinematics import Kinematics
from gh_control.torque.model_servo import ModelServo
from gh_control.torque.motor_model import Experience
from gh_control.torque.servo import Servo
from gh_core.poses import Pose, tool_transform, wrap
from gh_core.robot import Robot, ServoGains, load_robot
from gh_core.seeds import FIRST_TEST
from gh_core.state import Command, Source
from gh_core.tasks import Task, load_task
from gh_lab.evaluation.tables import markdown_table
from gh_lab.practice.attempts import Attempt, AttemptJob
from gh_lab.practice.search import Distribution
from gh_lab.worlds.lockstep import Lockstep
from gh_policy.skill.parameters import SkillParameters

GANTRY, PLACE = load_robot(), load_task()
MASSES = (0.05, 0.1, 0.2, 0.35, 0.5)
LAYOUTS = range(FIRST_TEST, FIRST_TEST + 10)
SEEDS = range(1, 6)
ATTEMPTS, MOVES = 16, 20
REACH = {
    "gantry": ((-0.3, -0.3, 0.1, -1.5), (0.3, 0.3, 0.5, 1.5)),
    "panda_torque": ((-0.2, -0.25, 0.1, -1.5), (0.2, 0.25, 0.4, 1.5)),
}


class GravityServo(Servo):
    """The plain servo, told the true masses to hold the arm up by, as a maker's controller is."""

    def __init__(self, gains: ServoGains, robot: Robot, positions: Sequence[float]) -> None:
        super().__init__(gains, positions, [0.0] * len(positions))
        self._kinematics = Kinematics(robot)

    def efforts(self, positions: Sequence[float], velocities: Sequence[float], dt: float) -> list[float]:
        return list(super().efforts(positions, velocities, dt) + self._kinematics.holding_efforts(positions))


def learn(robot: Robot, experience: Experience, seed: int) -> Experience:
    """From the search's first candidates at `place`, most of which fail."""
    for layout, shares in enumerate(Distribution().draw(ATTEMPTS, np.random.default_rng(seed)), ATTEMPTS * seed):
        report = AttemptJob(robot)(Attempt(PLACE, layout, SkillParameters.at(shares), experience, "", True))
        experience = experience + report.gained if report.gained else experience
    return experience


def go(arm: Lockstep, pose: Pose, steps: int, opening: float = 0.08) -> list[float]:
    """The tracking error at each control tick in which the arm was told to move."""
    errors = []
    for _ in range(3 * steps):
        before = arm.applied.pose
        arm.request(Command(0, Source.POLICY, tool_transform(pose), opening, grip_force=20.0))
        arm.tick()
        errors += [arm.sim.tracking_error()] * (arm.applied.pose != before)
    return errors


def start(task: Task, experience: Experience | None, seed: int, robot: Robot = GANTRY) -> Lockstep:
    arm = Lockstep(task, robot, "none")
    arm.sim.use_motor_model(experience)
    arm.reset(seed)
    return arm


def tracking(arm: Lockstep, seed: int) -> list[float]:
    """The median and p95, mm, between random poses that no attempt has been to."""
    targets = np.random.default_rng(seed).uniform(*REACH[arm.robot.name], (MOVES, 4))
    errors = [error for target in targets.tolist() for error in go(arm, Pose(*target), 12)]
    return list(1000 * np.percentile(errors, (50, 95)))


def servos(robot: Robot, seed: int) -> Iterator[tuple[str, Lockstep]]:
    learned = learn(robot, Experience.for_robot(robot), seed)
    yield "plain servo", start(PLACE, None, 0, robot)
    if learned.body and robot.servo:
        told = start(PLACE, None, 0, robot)
        told.sim.servo = GravityServo(robot.servo, robot, told.sim.servo.reference)
        yield "plain servo, told the true gravity", told
        yield "each joint's own model", start(PLACE, replace(learned, body=None), 0, robot)
    yield "learned model", start(PLACE, learned, 0, robot)


def weigh(experience: Experience, mass: float, seed: int) -> float:
    """One second after the lift."""
    objects = {**PLACE.objects, "cube": PLACE.objects["cube"].model_copy(update={"mass": mass})}
    arm = start(PLACE.model_copy(update={"objects": objects}), experience, seed)
    cube = arm.truth().scene.objects[0].pose
    cube = cube._replace(yaw=wrap(cube.yaw, 4))
    for height, steps, opening in ((0.1, 14, 0.08), (cube.z, 6, 0.08), (cube.z, 4, 0.0), (0.15, 14, 0.0)):
        go(arm, cube._replace(z=height), steps, opening)
    return arm.sim.servo.payload if isinstance(arm.sim.servo, ModelServo) else 0.0


def main() -> None:
    errors = defaultdict(list)
    for robot, seed in product(map(load_robot, REACH), SEEDS):
        for name, arm in servos(robot, seed):
            errors[robot.name, name].append(tracking(arm, seed))
    rows = [[*key, *(mean_with_interval(one, 2) for one in zip(*runs, strict=True))] for key, runs in errors.items()]
    print(markdown_table(("Robot", "Moving at full speed", "Median error, mm", "p95"), rows), flush=True)
    learned = learn(GANTRY, Experience.for_robot(GANTRY), 0)
    worst = [max(abs(weigh(learned, mass, seed) / mass - 1) for seed in LAYOUTS) for mass in MASSES]
    rows = [[f"{1000 * mass:g}", f"{100 * error:.1f}"] for mass, error in zip(MASSES, worst, strict=True)]
    print(markdown_table(("Payload, g", f"Worst error of {len(LAYOUTS)} lifts, %"), rows))


if __name__ == "__main__":
    main()
