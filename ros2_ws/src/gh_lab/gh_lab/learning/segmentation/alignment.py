"""Brings demonstrations to the same moves, by taking out those that only some of them needed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from statistics import median_low

from gh_core.errors import GhostHandsError
from gh_core.tasks import Task
from gh_lab.learning.segmentation.moves import Move

Runs = list[list[Move]]
"""A demonstration's moves. Those of one object that follow each other are a run: it was set down and grasped again."""


class Alignment:
    """The order in which most demonstrations move the objects, and how often most of them grasp each."""

    def __init__(self, demonstrations: Sequence[Sequence[Move]], task: Task) -> None:
        pushes = Counter(item for moves in demonstrations for item in {move.item for move in moves if move.pushed})
        self._pushed = {item for item, count in pushes.items() if count > len(demonstrations) / 2}
        items = [{move.item for move in moves} for moves in demonstrations]
        needed = {goal.move for goal in task.goals} | set.intersection(*items)
        self._incidental = set.union(*items) - needed if task.goals else set()
        everyone = [self._runs(moves) for moves in demonstrations]
        orders = Counter(map(_order, everyone))
        self._order = max(orders, key=lambda order: (orders[order], -len(order)))
        counts = [list(map(len, runs)) for runs in everyone if _order(runs) == self._order]
        self._grasps = [median_low(column) for column in zip(*counts, strict=True)]
        if not any(all(map(int.__ge__, own, self._grasps)) for own in counts):
            self._grasps = [1] * len(self._order)

    def aligned(self, moves: Sequence[Move]) -> tuple[Move, ...]:
        """The error says why one cannot be, and leaves it to the caller to name it."""
        runs, kept = self._runs(moves), []
        if _order(runs) != self._order:
            shown, usual = (", then ".join(order) or "nothing" for order in (_order(runs), self._order))
            raise GhostHandsError(f"it moves {shown}, but the demonstrations that were kept move {usual}.")
        for run, grasps in zip(runs, self._grasps, strict=True):
            if len(run) < grasps:
                raise GhostHandsError(f"most set the {run[0].item} down and grasp it again more often than it does.")
            kept += [*run[: grasps - 1], _joined(run[grasps - 1 :])]
        return tuple(kept)

    def _runs(self, moves: Sequence[Move]) -> Runs:
        meant: list[Move] = []
        for move in moves:
            if move.pushed and move.item not in self._pushed:  # A nudge, by mistake or as a last touch.
                if meant and meant[-1].item == move.item:
                    meant[-1] = replace(meant[-1], rest=move.rest, goal=move.goal or meant[-1].goal)
            elif move.item not in self._incidental:
                meant.append(move)
        return [list(run) for _, run in groupby(meant, lambda move: (move.item, move.pushed))]


def _order(runs: Runs) -> tuple[str, ...]:
    return tuple(run[0].item + " by pushing" * run[0].pushed for run in runs)


def _joined(run: Sequence[Move]) -> Move:
    """As if the object had been carried all the way at once."""
    return replace(run[-1], reach=run[0].reach, carry=sum((one.reach + one.carry for one in run[1:]), run[0].carry))
