"""Scores an episode from true poses, ten times a second."""

import math
from collections.abc import Collection

from gh_core.clock import POLICY_RATE
from gh_core.geometry.transforms import SE3
from gh_core.poses import Pose, pose_of, wrap
from gh_core.state import Failure, Outcome, Scene
from gh_core.tasks import Task
from gh_core.tasks.goals import AnyGoal
from gh_core.tasks.order import Intermediate, final_goals, intermediate_goals
from gh_core.tasks.twins import by_the_goals, twins_of

REST_DISTANCE = 0.0005
REST_TURN = 0.01
"""An object that moves less than these in one step, m and rad, is at rest."""
LIFT = 0.005
"""m. A held object that has risen this far has been grasped."""
PUSH = 0.02
"""m. In a task of version 2, one that has moved this far has been handled, grasped or not."""
DROP = 0.02
"""m. An object that falls further than this on leaving the fingers has been dropped."""
Frames = dict[str, SE3]


class Judge:
    """An object's last goal must hold at the end. Its earlier ones must have held on the way, in their order.

    Where objects are alike in every way, it does not matter which goes where.
    """

    def __init__(self, task: Task, scene: Scene) -> None:
        self._task, self._twins = task, twins_of(task)
        self._on_the_way, self._final = intermediate_goals(task), final_goals(task)
        self._start = {item.name: item.pose for item in scene.objects}
        self._first = self._previous = {item.name: item.transform for item in scene.objects}
        self._carried: tuple[str, Pose] | None = None
        self._rest_steps = 0
        self._names = {name: name for name in task.objects}
        self.outcome = Outcome(False, False, self._error(self._previous), self._failure(scene))

    def update(self, scene: Scene, touched: Collection[str], peak_force: float) -> Outcome:
        """`touched` names the objects that the robot presses on. The first success is final."""
        if self.outcome.success or not self._final:
            return self.outcome
        poses = {item.name: item.transform for item in scene.objects}
        if self._twins:
            self._names = by_the_goals(self._task, self._twins, poses)
        for item in scene.objects:
            if item.held and (self._carried or item.pose.z > self._start[item.name].z + LIFT):
                self._carried = item.name, item.pose
        while self._on_the_way and self._is_reached(self._on_the_way[0], poses, touched):
            del self._on_the_way[0]
        resting = not touched and all(self._still(name, poses[name]) for name in self._moved())
        self._rest_steps = self._rest_steps + 1 if resting else 0
        self._previous = poses
        tolerances = self._task.success
        settled = self._rest_steps >= round(tolerances.rest_time * POLICY_RATE)
        forced = tolerances.max_force is not None and peak_force >= tolerances.max_force
        success = settled and not forced and self._all_met(poses)
        strict = success and all(self._is_met(goal, poses, strict=True) for goal in self._final)
        failure = "" if success else Failure.FORCED.value if forced else self._failure(scene)
        self.outcome = Outcome(success, strict, self._error(poses), failure)
        return self.outcome

    def _moved(self) -> list[str]:
        return [self._names[goal.move] for goal in self._final]

    def _is_reached(self, step: Intermediate, poses: Frames, touched: Collection[str]) -> bool:
        met = (self._is_met(goal, poses) for goal in (step.goal, *step.after))
        return self._names[step.goal.move] not in touched and all(met)

    def _all_met(self, poses: Frames) -> bool:
        """The last goal is the likeliest to be unmet, so it is asked first."""
        return not self._on_the_way and all(self._is_met(goal, poses) for goal in reversed(self._final))

    def _is_met(self, goal: AnyGoal, poses: Frames, *, strict: bool = False) -> bool:
        return self._task.is_met(goal, *self._frames(goal, poses), self._task.tolerance(goal, strict=strict))

    def _error(self, poses: Frames) -> float:
        """A goal on the way that has yet to be met counts too."""
        goals = (*self._final, *(step.goal for step in self._on_the_way[:1]))
        return max((self._task.miss(goal, *self._frames(goal, poses)) for goal in goals), default=0.0)

    def _frames(self, goal: AnyGoal, poses: Frames) -> tuple[SE3, SE3 | None]:
        base, names = self._task.base_of(goal), self._names
        return poses[names[goal.move]], None if base is None else (self._first if base == goal.move else poses)[
            names[base]
        ]

    def _failure(self, scene: Scene) -> str:
        objects = scene.by_name()
        if not self._final:
            return ""
        if self._carried is None:
            moves = (objects[name].pose.distance_to(self._start[name]) for name in self._moved())
            if self._task.format_version == 1 or max(moves) < PUSH:
                return Failure.NEVER_GRASPED.value
            return (Failure.TIMED_OUT if self._all_met(self._previous) else Failure.MISPLACED).value
        name, last_held = self._carried
        if objects[name].held or self._all_met(self._previous):
            return Failure.TIMED_OUT.value
        return (Failure.DROPPED if last_held.z - objects[name].pose.z > DROP else Failure.MISPLACED).value

    def _still(self, name: str, now: SE3) -> bool:
        """A round object may spin about its own axis, and a ball about any."""
        step = self._previous[name].actInv(now)
        x, y, z, turn = pose_of(step)
        return math.hypot(x, y, z) < REST_DISTANCE and (
            self._task.objects[name].shape == "sphere"
            or (abs(wrap(turn, self._task.symmetry(name))) < REST_TURN and step.rotation[2, 2] > math.cos(REST_TURN))
        )
