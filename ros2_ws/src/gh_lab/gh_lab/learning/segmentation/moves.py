"""Cuts a demonstration where contact changes. Only what was perceived in it is read."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import NamedTuple

from gh_core.episodes import Demonstration
from gh_core.errors import GhostHandsError
from gh_core.geometry.transforms import SE3, angle_between
from gh_core.state import Observation, SceneObject
from gh_core.tasks import Task
from gh_core.tasks.goals import AnyGoal, Goal
from gh_core.tasks.order import intermediate_goals
from gh_lab.learning.segmentation.pushes import strokes
from gh_policy.actions import is_closing

LEAST_MOVE, LEAST_TURN = 0.02, 0.3
"""m and rad. A hold that does less than both to the object is a failed try, or a last touch."""
LEAST_PUSH = 0.03
SLACK = 0.005
"""m beyond the task's tolerance, for the error of perception."""


@dataclass(frozen=True)
class Move:
    """One subtask of one demonstration. Its frames are all those in which the item had been seen."""

    item: str
    reach: tuple[Observation, ...]
    """Up to the first frame of the grasp or the push."""
    carry: tuple[Observation, ...]
    """From there to the last frame in which it is held or pushed. Those in which it was not are among them."""
    rest: Observation
    """The last before anything else is moved."""
    goal: AnyGoal | None = None
    """The one that it meets, if the task states any."""
    pushed: bool = False
    linkage: bool = False

    def of(self, frame: Observation) -> SceneObject:
        return frame.scene.by_name()[self.item]

    def surroundings(self, frame: Observation) -> dict[str, SE3]:
        """Every object's frame, but for the item that of where it lay."""
        return {one.name: one.transform for one in frame.scene.objects} | {self.item: self.of(self.carry[0]).transform}


class _Contact(NamedTuple):
    item: str
    frames: range
    pushed: bool = False


def cut(demonstration: Demonstration, task: Task) -> tuple[Move, ...]:
    """The error says what is wrong with it, and leaves it to the caller to name it."""
    frames = demonstration.observations
    contacts = list(_contacts(frames, task))
    _refuse_round_trips(frames, {one.item for one in contacts}, task)
    moves, start = [], 0
    for index, (item, hold, pushed) in enumerate(contacts):
        if hold.stop == len(frames) and not (pushed or task.objects[item].joint):
            raise GhostHandsError(f"it ends with the {item} still in the gripper.")
        reach = tuple(frame for frame in frames[start : hold.start + 1] if item in frame.scene.by_name())
        if len(reach) < 2:
            raise GhostHandsError(f"it begins with the {item} already in the gripper.")
        rest = frames[contacts[index + 1].frames.start - 1 if index + 1 < len(contacts) else -1]
        moves.append(Move(item, reach, frames[hold.start : hold.stop], rest, pushed=pushed))
        start = hold.stop
    if not moves:
        raise GhostHandsError("nothing was moved.")
    return tuple(moves)


def _refuse_round_trips(frames: Sequence[Observation], moved: set[str], task: Task) -> None:
    """A joint that goes out and back in one grasp makes no move, so the policy would silently leave it alone."""
    for item, hold in _holds(frames):
        meant = not task.goals or item in {goal.move for goal in task.goals}
        there = (_moves(item, frames[hold.start], frames[at]) for at in hold)
        if meant and item not in moved and task.objects[item].joint and any(there):
            raise GhostHandsError(f"the {item} is moved and brought back in one grasp. Let go of it at the far end.")


def check_placements(moves: Sequence[Move], task: Task) -> None:
    """For a demonstration that was made for the task's goals, and that perhaps nobody judged."""
    for move in moves:
        if not isinstance(goal := move.goal, Goal) or goal.onto not in task.objects or move.pushed:
            continue
        base = move.surroundings(move.carry[-1])[goal.onto]
        if (miss := task.miss(goal, move.of(move.carry[-1]).transform, base)) > task.success.distance + SLACK:
            raise GhostHandsError(f"the {goal.move} left the gripper {100 * miss:.1f} cm from the {goal.onto}.")


def _contacts(frames: Sequence[Observation], task: Task) -> Iterator[_Contact]:
    """The strokes that push one object, one after the other, are one push."""
    found = [*_carries(frames), *(_Contact(*stroke, pushed=True) for stroke in strokes(frames, task))]
    stop = 0
    for (item, pushed), run in groupby(sorted(found, key=lambda one: one.frames.start), lambda one: one[::2]):
        own = [one for one in run if one.frames.start >= stop]
        if pushed and own:
            whole = range(own[0].frames.start, own[-1].frames.stop)
            own = [_Contact(item, whole, pushed)] * (_shift(item, frames[whole[0]], frames[whole[-1]]) > LEAST_PUSH)
        stop = own[-1].frames.stop if own else stop
        yield from own


def _carries(frames: Sequence[Observation]) -> Iterator[_Contact]:
    """An object that is set down elsewhere and grasped again makes two. One that is dropped or touched up does not."""
    for item, run in groupby(_holds(frames), lambda hold: hold[0]):
        holds = [hold for _, hold in run]
        moving = [hold for hold in holds if _moves(item, frames[hold.start], frames[hold.stop - 1])]
        start = moving[0].start if moving else None
        for hold, following in pairwise(moving):
            if not is_closing(frames[hold.stop].command):
                yield _Contact(item, range(start or 0, hold.stop))
                start = following.start
        if start is not None:
            yield _Contact(item, range(start, holds[-1].stop))


def _holds(frames: Sequence[Observation]) -> Iterator[tuple[str, range]]:
    held = [next((item.name for item in frame.scene.objects if item.held), None) for frame in frames]
    for item, run in groupby(range(len(frames)), held.__getitem__):
        if item:
            indices = list(run)
            yield item, range(indices[0], indices[-1] + 1)


def _shift(item: str, first: Observation, last: Observation) -> float:
    return math.dist(*(frame.scene.by_name()[item].transform.translation for frame in (first, last)))


def _moves(item: str, first: Observation, last: Observation) -> bool:
    turn = angle_between(first.tool_frame.rotation, last.tool_frame.rotation)
    return _shift(item, first, last) > LEAST_MOVE or turn > LEAST_TURN


def with_stated_goals(shown: Sequence[Move], task: Task) -> tuple[Move, ...]:
    """Each goal goes to the last move of its object that no later goal has taken."""
    moves = list(shown)
    for goal in reversed(task.goals):
        index = max((at for at, move in enumerate(moves) if move.item == goal.move and not move.goal), default=None)
        if index is None:
            raise GhostHandsError(f"the {goal.move} was never picked up and moved.")
        if (base := task.base_of(goal)) and base not in moves[index].carry[-1].scene.by_name():
            raise GhostHandsError(f"the camera never saw both the {goal.move} and the {base}.")
        moves[index] = replace(moves[index], goal=goal)
    turn = {id(move.goal): at for at, move in enumerate(moves)}
    steps = intermediate_goals(task)
    for number, (goal, after) in enumerate(steps):
        for earlier in (*after, *(step.goal for step in steps[:number])):
            if turn[id(goal)] < turn[id(earlier)]:
                raise GhostHandsError(f"it moves the {goal.move} before the {earlier.move}, against the goals' order.")
    return tuple(moves)
