"""Which of a task's goals must hold at the end, and which along the way."""

from collections.abc import Sequence
from typing import NamedTuple

from gh_core.tasks.goals import AnyGoal


class Intermediate(NamedTuple):
    """A goal that a later one of the same object replaces, such as opening a drawer."""

    goal: AnyGoal
    after: tuple[AnyGoal, ...]
    """The final goals that are listed before it. It counts only while they hold."""


def final_goals(goals: Sequence[AnyGoal]) -> list[AnyGoal]:
    """Each object's last."""
    return list({goal.move: goal for goal in goals}.values())


def intermediate_goals(goals: Sequence[AnyGoal]) -> list[Intermediate]:
    """In the order in which they must be met."""
    last = {goal.move: number for number, goal in enumerate(goals)}
    return [
        Intermediate(goal, tuple(goals[final] for final in last.values() if final < number))
        for number, goal in enumerate(goals)
        if number != last[goal.move]
    ]
