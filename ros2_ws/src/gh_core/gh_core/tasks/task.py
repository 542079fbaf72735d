"""A task: objects, how they are laid out, and the goals to reach in order."""

import math
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, model_validator

from gh_core.errors import GhostHandsError
from gh_core.files.settings import Settings, later_key
from gh_core.geometry.transforms import SE3
from gh_core.poses import Pose, wrap
from gh_core.state import Scene, SceneObject
from gh_core.tasks import checks
from gh_core.tasks.goals import (
    AnyGoal,
    Goal,
    IntoGoal,
    JointGoal,
    Placed,
    Tolerance,
    common_symmetry,
    fits_the_hole,
    rise,
)
from gh_core.tasks.objects import SHAPES, SIZES, TaskObject
from gh_core.tasks.worlds import RobosuiteSettings

TABLE_HALF_WIDTH = 0.35
MAX_OBJECTS, MAX_CLUTTER = 32, 8
MAX_SIZE = 0.5
"""m, on our own table."""
TIME_PER_GOAL = 20.0
"""s, where a file of version 2 gives no limit. A scene counts as three goals."""


class Sector(Settings):
    """The part of the table that a small arm reaches, about the axis of its first joint."""

    centre: tuple[float, float]
    inner: NonNegativeFloat
    outer: PositiveFloat
    spread: float = Field(gt=0, le=math.pi)
    """To either side of the way from there to the table's centre, rad."""

    def holds(self, point: Sequence[float]) -> bool:
        (x, y), (to_x, to_y) = self.centre, point[:2]
        bearing = wrap(math.atan2(to_y - y, to_x - x) - math.atan2(-y, -x))
        return self.inner <= math.hypot(to_x - x, to_y - y) <= self.outer and abs(bearing) <= self.spread


class LayoutRules(Settings):
    reach: float = Field(0.20, gt=0, le=0.30)
    """Objects lie within this of the table's centre in x and y, m."""
    wider_reach: float = Field(0.28, gt=0, le=0.30)
    gap: NonNegativeFloat = 0.005
    """Between the circles around any two objects, m."""
    min_carry: NonNegativeFloat = 0.10
    min_turn: NonNegativeFloat = 0.35
    clutter: int = Field(0, ge=0, le=MAX_CLUTTER, exclude_if=lambda count: not count)
    """How many unlisted objects the simulator adds."""
    sector: Sector | None = later_key(None)
    """What is moved starts and ends within it."""


class Tolerances(Settings):
    distance: PositiveFloat = 0.055
    strict_distance: PositiveFloat = 0.01
    yaw: PositiveFloat = 0.25
    rest_time: PositiveFloat = 0.6
    max_force: PositiveFloat | None = None
    """At the wrist, at any moment of the episode, N."""


class Step(NamedTuple):
    """The object to move now, the object that it goes onto, and where its centre should end up."""

    item: SceneObject
    base: SceneObject
    goal: Pose
    number: int
    """Of the goal, from 0."""
    done: bool
    """Whether it is met, and the object let go."""


class Task(Settings):
    format_version: Literal[1, 2] = 1
    name: str
    instruction: str
    time_limit: PositiveFloat
    objects: dict[str, TaskObject] = Field(min_length=1, max_length=MAX_OBJECTS)
    goals: tuple[AnyGoal, ...] = ()
    layout: LayoutRules = LayoutRules()
    success: Tolerances = Tolerances()
    world: RobosuiteSettings | None = Field(None, exclude_if=lambda world: world is None)
    """It takes the place of our simulator, and of `layout` and `success`. Version 1 does not know the key."""

    @model_validator(mode="before")
    @classmethod
    def _with_defaults(cls, keys: Any) -> Any:
        if not isinstance(keys, dict) or keys.get("format_version") != 2:
            return keys
        goals = keys.get("goals") or ()
        limit = TIME_PER_GOAL * (len(goals) if goals and isinstance(goals, list | tuple) else 3)
        return {
            "instruction": "",
            "time_limit": limit,
            **keys,
            "goals": checks.by_link_name(goals, keys.get("objects")),
        }

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        checks.check_objects(self.objects, TABLE_HALF_WIDTH)
        checks.check_goals(self.goals, self.objects)
        if self.format_version < 2:
            checks.check_version_1(self.objects, self.goals, has_world=self.world is not None)
        if self.world and self.time_limit != self.world.time_limit:
            raise ValueError(f"time_limit: must be {self.world.time_limit:g}, the length of world.horizon")
        if not self.world and (others := [name for name, item in self.objects.items() if item.shape == "other"]):
            raise ValueError(f"objects.{others[0]}.shape: {SHAPES}")
        if not self.world and (large := [name for name, item in self.objects.items() if max(item.size) > MAX_SIZE]):
            raise ValueError(f"objects.{large[0]}.size: {SIZES}, not {list(self.objects[large[0]].size)}")
        return self

    def refuse_other_world(self, what: str) -> None:
        """For `what` only our own simulator or the live graph can do."""
        if self.world:
            raise GhostHandsError(
                f"Task {self.name} runs in {self.world.simulator}, where {what} is not possible. "
                "Choose a task without a `world`."
            )

    @property
    def onto_goals(self) -> tuple[Goal, ...]:
        """The goals, for what can only put one object onto another."""
        goals = tuple(goal for goal in self.goals if isinstance(goal, Goal) and goal.onto in self.objects)
        if not goals or len(goals) < len(self.goals):
            raise GhostHandsError(f"Task {self.name} does not fit: this takes only goals with `onto` another object.")
        return goals

    @property
    def description(self) -> str:
        """The instruction or, without one, the goals in words."""
        return self.instruction or " ".join(map(self.sentence, self.goals)) or self.name

    def sentence(self, goal: AnyGoal) -> str:
        """A joint's goal is said in that joint's unit."""
        if isinstance(goal, JointGoal) and (joint := self.objects[goal.joint].joint):
            return goal.sentence_for(joint)
        return goal.sentence()

    def base_of(self, goal: AnyGoal) -> str | None:
        """What the goal is relative to. None for the table."""
        if isinstance(goal, JointGoal):
            return self.objects[goal.joint].support
        name = goal.onto if isinstance(goal, Goal) else goal.into if isinstance(goal, IntoGoal) else goal.relative_to
        return name if name in self.objects else None

    def without_goals(self) -> "Task":
        """The scene alone. The instruction goes too, since it would give the goals away."""
        return self.model_copy(update={"format_version": 2, "goals": (), "instruction": ""})

    def with_clutter(self, count: int) -> "Task":
        if not 0 <= count <= MAX_CLUTTER:
            raise GhostHandsError(f"Clutter {count}: out of range. Give a number from 0 to {MAX_CLUTTER}.")
        return self.model_copy(update={"layout": self.layout.model_copy(update={"clutter": count})})

    def in_one_colour(self) -> "Task":
        """That of its first object."""
        colour = {"colour": next(iter(self.objects.values())).colour}
        return self.model_copy(
            update={"objects": {name: one.model_copy(update=colour) for name, one in self.objects.items()}}
        )

    @property
    def time_limit_with_a_person(self) -> float:
        """The task's own is for policies."""
        return 4 * self.time_limit

    @property
    def care(self) -> float:
        """How precise a placement has to be: 1 for a centimetre or more, and less for a tighter one."""
        return min(self.success.strict_distance / 0.01, 1)

    def is_insertion(self, goal: Goal) -> bool:
        """What fits a hole goes into it."""
        return goal.onto in self.objects and fits_the_hole(self.objects[goal.move], self.objects[goal.onto])

    def grasp_height(self, goal: Goal) -> float:
        """Advice for demonstrators, above the object's centre: the middle of what will stick out of a hole."""
        return self.objects[goal.onto].height / 2 if self.is_insertion(goal) else 0.0

    def goal_pose(self, goal: Goal, base: Pose) -> Pose:
        """Where the moved object's centre belongs, given the pose of what it goes onto."""
        return base._replace(z=base.z + rise(self.objects[goal.move], self.objects[goal.onto]))

    def symmetry(self, *names: str) -> int:
        """How many ways round these objects can be square with each other; 0 if any yaw is as good."""
        return common_symmetry(*(self.objects[name] for name in names))

    def turn_needed(self, goal: Goal, item: Pose, base: Pose) -> float:
        return wrap(base.yaw - item.yaw, self.symmetry(goal.move, goal.onto))

    def is_met(self, goal: AnyGoal, item: SE3, base: SE3 | None, distance: float) -> bool:
        return goal.is_met(*self._placed(goal, item, base), Tolerance(distance, self.success.yaw))

    def tolerance(self, goal: AnyGoal, *, strict: bool = False) -> float:
        """m."""
        return goal.within or self.success.strict_distance if strict else max(self.success.distance, goal.within or 0)

    def miss(self, goal: AnyGoal, item: SE3, base: SE3 | None) -> float:
        """Sideways, m."""
        return goal.miss(*self._placed(goal, item, base))

    def _placed(self, goal: AnyGoal, item: SE3, base: SE3 | None) -> tuple[Placed, Placed | None]:
        name = self.base_of(goal)
        return Placed(self.objects[goal.move], item), Placed(self.objects[name], base) if name and base else None

    def step(self, number: int, scene: Scene) -> Step | None:
        """None while one of that goal's objects has never been seen, and for a goal other than `onto` an object."""
        goal, objects = self.goals[number], scene.by_name()
        if not isinstance(goal, Goal) or goal.move not in objects or goal.onto not in objects:
            return None
        item, base = objects[goal.move], objects[goal.onto]
        done = not item.held and self.is_met(goal, item.transform, base.transform, self.success.distance)
        return Step(item, base, self.goal_pose(goal, base.pose), number, done)

    def current_step(self, scene: Scene) -> Step | None:
        """The first goal not yet met, or else the last."""
        step = None
        for number in range(len(self.goals)):
            if (step := self.step(number, scene)) is None or not (step.done or self._is_behind(step, scene)):
                break
        return step

    def _is_behind(self, step: Step, scene: Scene) -> bool:
        """A far glimpse can make a met goal look unmet. That is no reason to drop what is in the gripper."""
        later = {goal.move for goal in self.goals[step.number + 1 :]} - {step.item.name}
        carrying = any(item.held and item.name in later for item in scene.objects)
        return carrying and step.item.pose.planar_distance_to(step.goal) < self.objects[step.base.name].radius

    def way_to_go(self, step: Step, tool: Pose) -> Pose:
        """From the fingers to the object or, once it is held, from the object to its goal."""
        if step.item.held:
            return step.item.pose.way_to(step.goal, self.symmetry(step.item.name, step.base.name))
        return tool.way_to(step.item.pose, self.symmetry(step.item.name))
