"""Which of a task's goals must hold at the end, and which along the way."""

from typing import NamedTuple

from gh_core.tasks.goals import AnyGoal
from gh_core.tasks.task import Task


class Intermediate(NamedTuple):
    """A goal that a later one of the same object replaces, such as opening a drawer."""

    goal: AnyGoal
    after: tuple[AnyGoal, ...]
    """The final goals that are listed before it. It counts only while they hold."""


def final_goals(task: Task) -> list[AnyGoal]:
    """Each object's last. In a task of version 1, all are final."""
    return list(task.goals if task.format_version == 1 else {goal.move: goal for goal in task.goals}.values())


def intermediate_goals(task: Task) -> list[Intermediate]:
    """In the order in which they must be met."""
    goals = () if task.format_version == 1 else task.goals
    last = {goal.move: number for number, goal in enumerate(goals)}
    return [
        Intermediate(goal, tuple(goals[final] for final in last.values() if final < number))
        for number, goal in enumerate(goals)
        if number != last[goal.move]
    ]
