"""A task: objects, how they are laid out, and the goals to reach in order."""

from pathlib import Path
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, model_validator

from gh_core.poses import Pose, wrap
from gh_core.settings import Settings, load_yaml, locate
from gh_core.state import Scene, SceneObject

TABLE_HALF_WIDTH = 0.35
MAX_OBJECTS = 32

Fraction = Annotated[float, Field(ge=0, le=1)]
Length = Annotated[float, Field(ge=0.001, le=0.2)]


class TaskObject(Settings):
    shape: Literal["box"]
    size: tuple[Length, Length, Length]
    mass: NonNegativeFloat
    """kg. Zero fixes it to the table."""
    colour: tuple[Fraction, Fraction, Fraction]

    @property
    def height(self) -> float:
        return self.size[2]

    @property
    def symmetry(self) -> int:
        """How many times it looks the same in one turn."""
        return 4 if self.size[0] == self.size[1] else 2


class Goal(Settings):
    move: str
    onto: str


class LayoutRules(Settings):
    reach: float = Field(0.20, gt=0, le=0.30)
    """Objects lie within this of the table's centre in x and y, m."""
    wider_reach: float = Field(0.28, gt=0, le=0.30)
    min_carry: NonNegativeFloat = 0.10
    min_turn: NonNegativeFloat = 0.35


class Tolerances(Settings):
    distance: PositiveFloat = 0.055
    strict_distance: PositiveFloat = 0.01
    yaw: PositiveFloat = 0.25
    rest_time: PositiveFloat = 0.6


class Step(NamedTuple):
    """The object to move now, the object that it goes onto, and where its centre should end up."""

    item: SceneObject
    base: SceneObject
    goal: Pose


class Task(Settings):
    format_version: Literal[1] = 1
    name: str
    instruction: str
    time_limit: PositiveFloat
    objects: dict[str, TaskObject] = Field(min_length=2, max_length=MAX_OBJECTS)
    goals: tuple[Goal, ...] = Field(min_length=1)
    layout: LayoutRules = LayoutRules()
    success: Tolerances = Tolerances()

    @model_validator(mode="after")
    def _goals_name_objects(self) -> Self:
        for index, goal in enumerate(self.goals):
            for key, name in goal:
                if name not in self.objects:
                    raise ValueError(f"goals.{index}.{key}: no object {name!r}. Choose from: {', '.join(self.objects)}")
            if goal.move == goal.onto or not self.objects[goal.move].mass:
                raise ValueError(f"goals.{index}.move: {goal.move!r} must have a mass and differ from `onto`")
        return self

    def goal_pose(self, goal: Goal, base: Pose) -> Pose:
        """Where the moved object's centre belongs, given the pose of what it goes onto."""
        return base._replace(z=base.z + (self.objects[goal.onto].height + self.objects[goal.move].height) / 2)

    def turn_needed(self, goal: Goal, item: Pose, base: Pose) -> float:
        return wrap(base.yaw - item.yaw, max(self.objects[goal.move].symmetry, self.objects[goal.onto].symmetry))

    def is_met(self, goal: Goal, item: Pose, base: Pose, distance: float) -> bool:
        """Within `distance` sideways, turned to match, and at the right height to a quarter of its own."""
        return (
            item.planar_distance_to(base) <= distance
            and abs(self.turn_needed(goal, item, base)) <= self.success.yaw
            and abs(item.z - self.goal_pose(goal, base).z) <= self.objects[goal.move].height / 4
        )

    def current_step(self, scene: Scene) -> Step | None:
        """The first goal not yet met, or else the last. None while one of its objects has never been seen."""
        objects, step = scene.by_name(), None
        for goal in self.goals:
            if goal.move not in objects or goal.onto not in objects:
                return None
            item, base = objects[goal.move], objects[goal.onto]
            step = Step(item, base, self.goal_pose(goal, base.pose))
            if item.held or not self.is_met(goal, item.pose, base.pose, self.success.distance):
                break
        return step


def load_task(name_or_path: str | Path = "place") -> Task:
    return load_yaml(locate(name_or_path, Path(__file__).parent / "builtin_tasks", "task"), Task)
