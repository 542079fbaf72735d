"""Everything that the operator can do, and the state that the page is drawn from. Used from one thread only."""

from collections.abc import Callable
from functools import partial

from gh_console.scene.picking import Ray, pick_object, pick_table
from gh_console.state.background_calls import Answer, Services, Submit
from gh_console.state.driving.alignment import Alignment, align
from gh_console.state.driving.hovering import above_hit, above_point
from gh_console.state.driving.joint_steps import along_joint
from gh_console.state.driving.pointer import PointerDriver
from gh_console.state.episodes import EpisodeFlow, Stage
from gh_console.state.playback.player import Player
from gh_console.state.playback.review import Review
from gh_console.state.snapshot import Snapshot
from gh_core.clock import SECOND
from gh_core.hands import CLUTCH_ON, TeleopState
from gh_core.poses import Pose
from gh_core.robot import Robot
from gh_core.state import Command, Source
from gh_core.tasks import Task

NOTICE_TIME = 5 * SECOND
_MOVING = (Stage.RESET, Stage.SCENE, Stage.LAYOUT, Stage.WATCH, Stage.RETURN)


class Controls:
    """`new_lane` makes a queue for service calls. Stopping has its own, so it never waits behind anything else."""

    def __init__(
        self, robot: Robot, task: Task, services: Services, new_lane: Callable[[], Submit], clock: Callable[[], int]
    ) -> None:
        self.robot, self.task, self.clock = robot, task, clock
        self.real = robot.drivers is not None
        """Whether the arm is. The operator then lays out and judges, as the simulator otherwise does."""
        self.watching = False
        """Whether a policy has been started from this page."""
        self.interrupted: Source | None = None
        """The person who was driving at the last stop, until somebody drives again."""
        self._driver: Source | None = None
        self.snapshot = Snapshot()
        self.pointer = PointerDriver(robot)
        self.flow = EpisodeFlow(services, new_lane(), clock, self.tell)
        self.review = Review(robot, task, new_lane(), self.tell)
        self.player = Player(services, new_lane, clock, self.tell)
        self.alignment: Alignment | None = None
        self.clutched, self._toggled = False, 0
        self._services, self._urgent, self._ordinary = services, new_lane(), new_lane()
        self._notice = 0, ""
        self._moves: dict[str, Pose] = {}
        self._moving = False

    @property
    def operator_judges(self) -> bool:
        return self.real or not self.task.goals

    @property
    def notice(self) -> str:
        """Why the last press failed, for a few seconds."""
        until, text = self._notice
        return text if self.clock() < until else ""

    @property
    def shown(self) -> Snapshot:
        """What the 3D view and the wrist picture show: an episode under review, or else the live arm."""
        return self.review.snapshot or self.snapshot

    @property
    def commanded(self) -> Command | None:
        return self.pointer.goal or self.snapshot.applied

    @property
    def can_drive(self) -> bool:
        busy = self.flow.stage in _MOVING or self.review.snapshot is not None
        return not busy and self.snapshot.driver not in (None, Source.STOPPED, Source.HOME)

    def refresh(self) -> None:
        """Call after the snapshot has changed."""
        self.flow.observe(self.snapshot)
        self.player.observe(self.snapshot.player)
        self._follow_driver()
        self._follow_clutch()
        # Nobody should drive an arm that they cannot see.
        if self.review.chosen and self.snapshot.driver is Source.HAND:
            self.review.choose(None)
        tool = self.snapshot.tool
        self.alignment = align(self.task, self.snapshot.scene, tool, self.robot.limits.yaw) if tool else None

    def change_task(self, task: Task) -> None:
        self.task = self.review.task = task
        self.review.choose(None)
        self.snapshot.truth = self.snapshot.perceived = self.alignment = None

    def _follow_clutch(self) -> None:
        """The hand can work it too. Only these two states say whether it is on."""
        hand = self.snapshot.teleop
        if (
            hand
            and hand.state in (TeleopState.DRIVING, TeleopState.CLUTCHED)
            and hand.stamp > self._toggled + SECOND // 2
        ):
            self.clutched = hand.advice == CLUTCH_ON

    def _follow_driver(self) -> None:
        """A pointer that had taken the arm from a policy has it again after a stop."""
        before, self._driver = self._driver, self.snapshot.driver
        if self._driver is Source.STOPPED and before in (Source.POINTER, Source.HAND):
            self.interrupted = before
        elif self._driver not in (Source.STOPPED, Source.HOLD):
            self.interrupted = None
        elif self.interrupted is Source.POINTER and self.pointer.clings and before is Source.STOPPED:
            self._drive(self.pointer.take_over)

    def request(self) -> Command | None:
        """What the pointer asks of the controller now, if it is in use."""
        if not self.can_drive or self.snapshot.applied is None:
            self.pointer.release()
            return None
        return self.pointer.step(self.snapshot.applied, self.clock())

    def nudge(self, step: Pose) -> None:
        if command := self.commanded:
            self._drive(partial(self.pointer.nudge, along_joint(self.task, self.snapshot.scene, command.pose, step)))

    def move_to(self, pose: Pose) -> None:
        self._drive(partial(self.pointer.move_to, pose))

    def tilt(self, angle: float) -> None:
        self._drive(partial(self.pointer.tilt, angle))

    def toggle_grip(self) -> None:
        self._drive(self.pointer.toggle_grip)

    def take_over_or_hand_back(self) -> None:
        if self.pointer.goal:
            self.pointer.release()
        else:
            self._drive(self.pointer.take_over)

    def skip_layout(self) -> None:
        self._ordinary(self._services.skip_layout, self.tell)

    def mark_trial(self, *, success: bool) -> None:
        self._ordinary(partial(self._services.mark_trial, success), self.tell)

    def click(self, ray: Ray) -> None:
        scene, tool = self.snapshot.scene, self.snapshot.tool
        if tool and (hit := pick_object(ray, self.task, scene)):
            self._drive(partial(self.pointer.travel_to, above_hit(self.task, scene, tool, hit, self.robot)))
        elif tool and (point := pick_table(ray)):
            self._drive(partial(self.pointer.travel_to, above_point(self.task, scene, tool, *point)))

    def stop(self) -> None:
        had_the_arm = self.pointer.clings and self.pointer.goal is not None
        self.pointer.release()
        if had_the_arm:  # It holds still until the stop arrives, or the policy would step in.
            self._drive(self.pointer.take_over)
        self._urgent(self._services.stop, self.tell)

    def resume(self) -> None:
        self._urgent(self._services.resume, self.tell)

    def toggle_clutch(self) -> None:
        self.clutched, self._toggled = not self.clutched, self.clock()
        self._ordinary(partial(self._services.clutch, self.clutched), partial(self._after_clutch, self.clutched))

    def move_object(self, name: str, pose: Pose) -> None:
        """A drag outruns the simulator, so only its newest pose waits to be sent."""
        self._moves[name] = pose
        if not self._moving:
            self._move_next(Answer(True, ""))

    def _move_next(self, last: Answer) -> None:
        self.tell(last)
        self._moving = bool(self._moves)
        if self._moves:
            self._ordinary(partial(self._services.move_object, *self._moves.popitem()), self._move_next)

    def _after_clutch(self, engaged: bool, answer: Answer) -> None:
        self.tell(answer)
        if not answer.ok:
            self.clutched = not engaged

    def _drive(self, action: Callable[[Command, int], object]) -> None:
        if self.can_drive and self.snapshot.applied:
            action(self.snapshot.applied, self.clock())

    def tell(self, answer: Answer) -> None:
        if not answer.ok:
            self._notice = self.clock() + NOTICE_TIME, answer.text
