"""One try at one task with one set of skill parameters, and its score."""

import math
from dataclasses import dataclass
from statistics import fmean, median
from typing import NamedTuple

from gh_control.torque.model_servo import ModelServo
from gh_control.torque.motor_model import Experience
from gh_core.robot import Robot
from gh_core.state import Failure, Scene
from gh_core.tasks import Task
from gh_lab.evaluation.rollouts import roll_out
from gh_lab.practice.watching import onlooker
from gh_lab.worlds.pybullet import shared_pybullet_world
from gh_policy.skill.parameters import SkillParameters
from gh_policy.skill.steps import Skill

TIME_WEIGHT, FORCE_WEIGHT, PRECISION_WEIGHT, PROGRESS_WEIGHT = 0.4, 0.3, 0.2, 0.3
"""Precision tells a success with room to spare from a lucky one, long before failures could."""
ROUGHEST_RELEASE = 0.1
"""m. A drop is a blow, and so is a push into what lies below; both count as force."""
ROUGHEST_PLACING = 0.01
"""m."""


class Attempt(NamedTuple):
    task: Task
    seed: int
    parameters: SkillParameters
    experience: Experience | None
    """None for the plain servo."""
    activity: str
    learning: bool = False


class Report(NamedTuple):
    success: bool
    merit: float
    """Under 1, so that it only breaks ties: how quick, gentle and precise a success was, or how far a failure got."""
    seconds: float
    tracking_error: float
    """The median, m."""
    gained: Experience | None


@dataclass(frozen=True)
class AttemptJob:
    robot: Robot

    def __call__(self, attempt: Attempt) -> Report:
        task = attempt.task
        world = shared_pybullet_world(task, self.robot, "camera")
        lockstep, skill = world.lockstep, Skill(attempt.parameters, task, self.robot)
        lockstep.sim.use_motor_model(attempt.experience, learning=attempt.learning)
        errors, standing = [], 0

        def is_lost() -> bool:
            """A skill has no second tries, so there is no use in building on after a cube has gone astray."""
            nonlocal standing
            errors.append(lockstep.sim.tracking_error())
            show()
            if standing < skill.goals_done < len(task.goals):
                standing = _goals_standing(task, lockstep.truth().scene)
                return standing < skill.goals_done
            return False

        with onlooker(lockstep, attempt.activity) as show:
            rollout = roll_out(world, skill, attempt.seed, each_step=is_lost)
        outcome, servo = rollout.outcome, lockstep.sim.servo
        success = outcome.strict_success if len(task.goals) == 1 else outcome.success
        if success:
            roughness = fmean(
                (
                    attempt.parameters.grip_force / self.robot.gripper.max_force,
                    lockstep.sim.peak_force / (task.success.max_force or math.inf),
                    min(abs(attempt.parameters.release_gap) / ROUGHEST_RELEASE, 1),
                )
            )
            merit = TIME_WEIGHT * (1 - rollout.seconds / task.time_limit) + FORCE_WEIGHT * (1 - roughness)
            merit += PRECISION_WEIGHT * max(1 - outcome.error / ROUGHEST_PLACING, 0)
        else:
            merit = PROGRESS_WEIGHT * (standing + (outcome.failure != Failure.NEVER_GRASPED) / 2) / len(task.goals)
        gained = servo.gained if attempt.learning and isinstance(servo, ModelServo) else None
        return Report(success, merit, rollout.seconds, median(errors), gained)


def _goals_standing(task: Task, scene: Scene) -> int:
    poses = {item.name: item.transform for item in scene.objects}
    met = [task.is_met(goal, poses[goal.move], poses[goal.onto], task.success.distance) for goal in task.onto_goals]
    return [*met, False].index(False)
