"""What was learned, in words and as a task's goals."""

from collections.abc import Sequence

from gh_core.tasks import Task
from gh_core.tasks.goals import TABLE, AnyGoal, Goal, PoseGoal
from gh_lab.learning.inference.findings import Finding
from gh_policy.following.subtasks import Subtask


def with_goals(task: Task, subtasks: Sequence[Subtask]) -> Task:
    """One that states none gets those that were found. Where an item is set down only to be taken again is none."""
    kept = (
        one.goal for number, one in enumerate(subtasks) if not (_is_again(number, subtasks) and is_anywhere(one.goal))
    )
    return task if task.goals else task.model_copy(update={"goals": tuple(kept)})


def is_anywhere(goal: AnyGoal) -> bool:
    return None in goal.position[:2] if isinstance(goal, PoseGoal) else isinstance(goal, Goal) and goal.onto == TABLE


def sentences(subtasks: Sequence[Subtask], task: Task) -> list[str]:
    return [
        _sentence(one, task) + " It is then grasped again." * _is_again(at, subtasks) for at, one in enumerate(subtasks)
    ]


def assumptions(findings: Sequence[Finding], task: Task) -> list[str]:
    """What the demonstrations leave open, and which further one would settle it."""
    said, tied = [], {name: _root(name, task) for name in task.objects} | {TABLE: TABLE}
    for goal, _, rivals, _ in findings:
        own = task.base_of(goal) or TABLE
        names = list(dict.fromkeys(one.relative_to for one in rivals if tied[one.relative_to] != tied[own]))
        if names:
            change = f"the {_whole(own if own != TABLE else names[0], task)} somewhere else"
            others = " or ".join(f"where the {name} lay" if name == goal.move else f"the {name}" for name in names)
            assumed = f"where the {own} lay" if own == goal.move else f"the {own}"
            said.append(
                f"Assumed that the {goal.move} is placed relative to {assumed}. It could also be {others}. "
                f"To be sure, record one more demonstration with {change} and the rest as before."
            )
        if (
            any(one.relative_to == own for one in rivals)
            and task.objects[own].symmetry
            and task.objects[own].yaw_range != (0, 0)
        ):
            turns = "keeps to the table's axes" if getattr(goal, "axes", "") == "table" else "turns with it"
            said.append(
                f"Assumed that the {goal.move}'s place by the {own} {turns}. "
                f"To be sure, record one more demonstration with the {own} turned another way."
            )
        tied[goal.move] = tied[own]
    return said


def _whole(name: str, task: Task) -> str:
    """What a jointed part belongs to."""
    joint = task.objects[name].joint if name in task.objects else None
    return _whole(joint.parent, task) if joint else name


def _root(name: str, task: Task) -> str:
    """Objects that never move against each other need not be told apart."""
    shape = task.objects[name := _whole(name, task)]
    return TABLE if shape.at and not shape.support and not any(isinstance(part, tuple) for part in shape.at) else name


def _is_again(number: int, subtasks: Sequence[Subtask]) -> bool:
    return [one.item for one in subtasks[number + 1 : number + 2]] == [subtasks[number].item]


def _sentence(subtask: Subtask, task: Task) -> str:
    goal, text = subtask.goal, task.sentence(subtask.goal)
    if isinstance(goal, PoseGoal) and goal.axes == "own" and (base := task.base_of(goal)) and goal.position[0]:
        any_side = not task.objects[base].symmetry and task.objects[base].known_yaw is None
        text = text.replace("along its x", "from its centre on any side") if any_side else text
    if subtask.pushed:
        text += " Push it there."
    if rounds := [one.obstacle for one in subtask.detours if one.obstacle != task.base_of(goal)]:
        text += f" Go round {' and '.join(rounds)}."
    return text
