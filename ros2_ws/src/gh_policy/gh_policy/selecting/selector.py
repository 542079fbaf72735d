"""Which stage of which subtask is under way. It reads only what is observed."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gh_core.clock import POLICY_RATE
from gh_core.errors import GhostHandsError
from gh_core.geometry.transforms import SE3, Array
from gh_core.robot import Robot
from gh_core.state import Observation, Scene
from gh_core.tasks import Task
from gh_policy.actions import is_closing
from gh_policy.following.aiming import Aim, heading
from gh_policy.following.phases import Phase, Stage
from gh_policy.following.subtasks import Subtask
from gh_policy.selecting.anchors import Anchor, anchor_for
from gh_policy.selecting.choosing import Choice, Chooser
from gh_policy.selecting.fixed_finger import FixedFinger
from gh_policy.selecting.hidden import HiddenObjects
from gh_policy.selecting.obstacles import Outline
from gh_policy.selecting.progress import UNSURE, Progress
from gh_policy.selecting.stalls import StallWatch
from gh_policy.selecting.targets import Frames, Targets, retreat_from
from gh_policy.selecting.transitions import next_stage

MOVED, TURNED = 0.04, 0.6
"""m and rad. When a keyframe jumps by this much, it is chosen afresh."""
MISSING_TILT = 0.35
"""rad of a grasp's tilt that an arm may lack, and still hold the object much as it was held."""
SETTLING = 4 * POLICY_RATE
"""Frames that a retreat lasts at most."""
FLICKER = 3
"""Frames for which closed fingers may seem empty, before the item counts as lost."""


class Selector:
    """It takes the shapes of the objects from the task, and never its goals."""

    def __init__(
        self, subtasks: Sequence[Subtask], task: Task, robot: Robot, *, planar: bool, reactive: bool = False
    ) -> None:
        """A `planar` tool cannot tilt. A `reactive` selector only reaches and carries, minds nothing but the item and
        its goal, and chooses afresh at each step.
        """
        _check(subtasks, task, robot)
        self._subtasks, self._task, self._reactive = subtasks, task, reactive
        self._finger = FixedFinger(robot)
        self._chooser = Chooser(task, robot, mind_room=not reactive)
        self._targets = Targets(task, robot, planar=planar, mind_room=not reactive)
        self.reset()

    def reset(self) -> None:
        self._progress, self._watch = Progress(self._subtasks, self._task), StallWatch()
        self._hidden = HiddenObjects(self._task)
        self._phase: Phase | None = None
        self._failed: list[SE3] = []
        self._places: deque[Array] = deque(maxlen=POLICY_RATE // 2)
        self._empty_for = self._age = self._count = 0
        self._stalled = False
        self._let_go_at = 0.0
        """The tool's heading when it last held anything."""
        self._targets.sides.clear()

    def update(self, seen: Observation) -> Phase | None:
        """None until the item and its goal's object have both been seen."""
        seen = self._finger.at_the_item(self._hidden.added_to(seen), self._phase)
        objects, last = seen.scene.by_name(), self._phase
        stage = self._going_on(last, seen) if last and not self._reactive else None
        if last and stage:
            number = last.number
        elif not self._subtasks or (found := self._progress.update(objects)) is None:
            return None
        else:
            subtask = self._subtasks[number := min(found, len(self._subtasks) - 1)]
            holding = objects[subtask.item].held and not subtask.pushed
            moving = Stage.SLIDE if subtask.jointed else Stage.CARRY
            stage = Stage.DONE if found > number else moving if holding else Stage.REACH
            if last and last.stage is Stage.RETREAT and found == last.number and self._is_settling():
                stage = Stage.RETREAT
        if stage in (Stage.CARRY, Stage.SLIDE, Stage.TRACK, Stage.PUSH):
            self._progress.begin(number, objects[self._subtasks[number].item])
            self._let_go_at, self._failed = heading(seen.tool_frame), []
        self._phase = self._next(number, stage, seen)
        return self._phase

    def by_the_truth(self, phase: Phase, truth: Scene, tool: SE3) -> Phase:
        """The same phase, aimed at where things really are."""
        return phase if phase.stage in (Stage.RETREAT, Stage.DONE) else self._aimed(phase, truth, phase.fingers(tool))

    def _going_on(self, last: Phase, seen: Observation) -> Stage | None:
        if (item := seen.scene.by_name().get(last.subtask.item)) is None:
            return None
        self._empty_for, self._age = 0 if item.held else self._empty_for + 1, self._age + 1
        self._places.append(item.transform.translation)
        held = item.held or (last.carrying and self._empty_for < FLICKER and is_closing(seen.command))
        stalled = self._watch.is_stalled(seen) or (last.stage is Stage.RETREAT and self._age > SETTLING)
        self._stalled = stalled
        if stalled and last.stage in (Stage.REACH, Stage.APPROACH):
            self._failed.append(SE3(self._choice.reference, item.transform.translation) * self._choice.local)
        return next_stage(last, seen.tool_frame, held=held, stalled=stalled)

    def _is_settling(self) -> bool:
        """What still swings or falls may yet come to its goal."""
        return self._age <= SETTLING and float(np.ptp(self._places, axis=0).max()) > UNSURE

    def _next(self, number: int, stage: Stage, seen: Observation) -> Phase:
        last, subtask, tool, objects = self._phase, self._subtasks[number], seen.tool_frame, seen.scene.by_name()
        same = last is not None and (last.number, last.stage) == (number, stage)
        sought = self._task.base_of(subtask.goal) if stage in (Stage.CARRY, Stage.INSERT) else None
        still, last_seen = Aim(tool, tool.translation, np.zeros(2), 0.0), objects[sought or subtask.item].last_seen
        width = last.width if last else subtask.grasps[0].width
        phase = Phase(
            number,
            subtask,
            stage,
            still,
            tool.translation,
            0,
            last_seen,
            width,
            age=self._age * same,
            slide=self._finger.slide,
        )
        if last and stage is Stage.RETREAT:
            item = Outline.of(self._task.objects[subtask.item], objects[subtask.item].transform)
            target = last.aim.target if same else retreat_from(last, tool, item)
            phase = replace(phase, aim=still._replace(target=target))
        elif stage is not Stage.DONE or self._reactive:
            # These go on with the keyframe of the stage before.
            continued = stage in (Stage.APPROACH, Stage.INSERT) or (subtask.pushed and stage is not Stage.REACH)
            if self._reactive or not (same or continued):
                self._choice = self._choose(phase, seen)
            phase = self._aimed(phase, seen.scene, tool)
        if last is None or not same:
            return self._begun(phase, seen)
        if self._has_jumped(phase, last) or (stage is Stage.CARRY and self._stalled):
            self._choice = self._choose(phase, seen)
            return self._begun(self._aimed(phase, seen.scene, tool), seen)
        return self._lined_up(replace(phase, start=last.start, began=last.began), last)

    def _has_jumped(self, phase: Phase, last: Phase) -> bool:
        if phase.stage not in (Stage.REACH, Stage.CARRY) or (phase.carrying and phase.subtask.detours):
            return False
        return math.dist(phase.aim.target, self._first_target) > MOVED or abs(phase.aim.yaw - last.aim.yaw) > TURNED

    def _lined_up(self, phase: Phase, last: Phase) -> Phase:
        """On a way round something, the start is unrolled as the target is."""
        if not (phase.stage is Stage.CARRY and phase.subtask.detours):
            return phase
        length, shift = math.dist(last.start[:2], last.aim.target[:2]), phase.aim.shift[:2]
        start = phase.aim.target[:2] - length * shift / max(math.hypot(*shift), 1e-9)
        return replace(phase, start=np.append(start, last.start[2]))

    def _begun(self, phase: Phase, seen: Observation) -> Phase:
        self._first_target, self._age, self._count = phase.aim.target, 0, self._count + 1
        self._watch.restart(seen.stamp)
        if phase.stage is Stage.RETREAT:
            self._targets.sides.clear()
        return replace(phase, start=phase.aim.moving.translation, began=self._count)

    def _choose(self, phase: Phase, seen: Observation) -> Choice:
        subtask, (frames, anchor) = phase.subtask, self._frames(phase.subtask, seen.scene)
        if phase.stage is Stage.CARRY or (subtask.pushed and not subtask.jointed):
            return self._chooser.release(subtask, frames, anchor, seen.tool_frame, seen.joints.positions)
        return self._chooser.grasp(
            subtask, frames, anchor, seen.tool_frame, seen.joints.positions, self._let_go_at, self._failed
        )

    def _aimed(self, phase: Phase, scene: Scene, tool: SE3) -> Phase:
        phase = replace(phase, width=self._choice.width)
        return self._targets.aimed(phase, self._choice, *self._frames(phase.subtask, scene), tool)

    def _frames(self, subtask: Subtask, scene: Scene) -> tuple[Frames, Anchor]:
        frames = {item.name: item.transform for item in scene.objects}
        lay = self._progress.where_it_lay(scene.by_name()[subtask.item])
        return frames, anchor_for(subtask.goal, self._task, {**frames, subtask.item: lay})


def _check(subtasks: Sequence[Subtask], task: Task, robot: Robot) -> None:
    needed = {name for one in subtasks for name in one.goal.objects}
    if missing := sorted(needed - set(task.objects)):
        raise GhostHandsError(
            f"The policy needs the object {missing[0]!r}, and the task {task.name} has none. "
            "Choose its own with --task."
        )
    if loose := [one.item for one in subtasks if one.jointed and not task.objects[one.item].joint]:
        raise GhostHandsError(f"The policy moves {loose[0]!r} along a joint, and in the task {task.name} it has none.")
    tilt = max((math.acos(min(-one.grasps[0].transform.rotation[:, 2] @ one.up, 1)) for one in subtasks), default=0)
    if tilt > robot.limits.tilt + MISSING_TILT:
        raise GhostHandsError(
            f"The demonstrated grasp tilts the tool by {math.degrees(tilt):.0f}°, and the simulated or real "
            f"{robot.name} can tilt it by {math.degrees(robot.limits.tilt):.0f}°. Choose another arm with --robot."
        )
