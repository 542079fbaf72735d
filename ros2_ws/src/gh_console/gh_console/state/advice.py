"""The line that tells the operator what to do next."""

from enum import StrEnum
from typing import NamedTuple

from gh_console.state.controls import Controls
from gh_console.state.driving.alignment import Alignment
from gh_core.hands import TeleopState, TeleopStatus
from gh_core.state import Outcome, Source


class Tone(StrEnum):
    PLAIN = "plain"
    GOOD = "good"
    WARN = "warn"
    BAD = "bad"


class Advice(NamedTuple):
    headline: str
    detail: str = ""
    tone: Tone = Tone.PLAIN


def advise_operator(controls: Controls) -> Advice:
    flow, truth, hand = controls.flow, controls.snapshot.truth, controls.snapshot.teleop
    if urgent := _urgent(controls):
        return urgent
    if reviewed := controls.review.snapshot and controls.review.chosen:
        return Advice(
            f"Reviewing {reviewed.path.name}.", "The live arm is hidden. Choose none to return to it.", Tone.WARN
        )
    if flow.stage:
        return Advice(flow.stage.value)
    if controls.watching:
        return advise_corrector(controls)
    if flow.obstacle:
        return Advice("Drag the objects to their places.", flow.obstacle)
    if flow.solved and truth:
        then = "Keep it (K) or discard it (X); the next layout follows."
        otherwise = "Press R to record on a new layout, or N to practise on one."
        return Advice(_verdict(truth.outcome), then if flow.offered else otherwise, Tone.GOOD)
    if controls.real and (step := controls.task.current_step(controls.snapshot.scene)) and step.done:
        then = "Keep it as a success (K) or a failure (F), or discard it (X)."
        otherwise = "Press N to go home, lay the objects out again, and press R to record."
        return Advice("That looks done.", then if flow.recording else otherwise, Tone.GOOD)
    by_pointer = controls.snapshot.driver is Source.POINTER
    if hand and not by_pointer and hand.state in (TeleopState.CALIBRATING, TeleopState.CLUTCHED, TeleopState.HOLDING):
        return Advice(hand.advice, tone=Tone.WARN if hand.state is TeleopState.HOLDING else Tone.PLAIN)
    by_hand = hand and hand.state is TeleopState.DRIVING and not by_pointer
    return Advice(_next_move(controls, hand if by_hand else None), _aside(controls))


def advise_spectator(controls: Controls) -> Advice:
    """While a policy has the arm."""
    truth = controls.snapshot.truth
    if urgent := _urgent(controls):
        return urgent
    if truth and truth.outcome.success:
        return Advice(_verdict(truth.outcome), tone=Tone.GOOD)
    if controls.snapshot.prompt:
        return Advice(controls.snapshot.prompt)
    if controls.snapshot.driver is not Source.POLICY:
        return Advice("Waiting for the policy's next episode…")
    task = controls.task
    carries = [goal for goal in task.goals if not task.objects[goal.move].joint]
    names = [name for goal in (carries or task.goals)[:1] for name in (goal.move, task.base_of(goal)) if name]
    loose = " or ".join(f"the {name}" for name in names if not task.objects[name].joint) or "an object"
    return Advice("The policy is driving.", f"Drag {loose} and watch it react." if truth else "")


def advise_corrector(controls: Controls) -> Advice:
    """While a person may take the arm from a policy."""
    snapshot = controls.snapshot
    if _urgent(controls) or (snapshot.truth and snapshot.truth.outcome.success):
        return advise_spectator(controls)
    if snapshot.driver is Source.POINTER:
        return Advice(_next_move(controls, None), "You are driving. Press T to hand back to the policy.", Tone.WARN)
    if snapshot.driver is Source.HAND:
        return Advice(_next_move(controls, snapshot.teleop), "You are driving. Make a fist to hand back.", Tone.WARN)
    if controls.interrupted:
        return Advice("The arm is still yours.", "Drive on, or press T twice to hand it to the policy.", Tone.WARN)
    if snapshot.driver is not Source.POLICY:
        return advise_spectator(controls)
    no_camera = snapshot.teleop is None or snapshot.teleop.state is TeleopState.NO_CAMERA
    return Advice(
        "The policy is driving.", f"To take over, press T{'' if no_camera else ' or hold an open hand still'}."
    )


def advise_viewer(controls: Controls) -> Advice:
    """While a bag is being played."""
    if controls.notice:
        return Advice(controls.notice, tone=Tone.WARN)
    return Advice("Paused. Press Space to play." if controls.player.status.paused else "Playing a recorded episode.")


def _urgent(controls: Controls) -> Advice | None:
    if controls.snapshot.driver is Source.STOPPED:
        detail = controls.snapshot.prompt or "The arm holds its pose and its grip."
        return Advice("Stopped. Press G to resume.", controls.notice or detail, Tone.BAD)
    if controls.notice:
        return Advice(controls.notice, tone=Tone.WARN)
    if controls.snapshot.driver is None:
        return Advice("Waiting for the robot…", "The controller has sent nothing yet.", Tone.WARN)
    return None


def _verdict(outcome: Outcome) -> str:
    return f"Success: {outcome.error * 1000:.0f} mm from the centre."


def _next_move(controls: Controls, hand: TeleopStatus | None) -> str:
    """`hand` is None unless it is driving."""
    aim, commanded = controls.alignment, controls.commanded
    if aim is None or commanded is None:
        task = controls.task
        return task.description if task.goals else task.instruction or "Show what to do."
    closing, step = (
        commanded.opening < controls.robot.gripper.max_opening / 2,
        controls.task.current_step(controls.snapshot.scene),
    )
    if not closing and (aim.carrying or (step and step.done)):
        return f"Let the {aim.item} settle."
    if closing and not aim.carrying:
        return (
            f"Grasping the {aim.item}…" if _is_there(aim) else f"The gripper is empty. {_how_to_open(hand)} to open it."
        )
    if aim.carrying and _is_there(aim):
        return f"{_how_to_open(hand)} to let go."
    return _by_hand(aim) if hand else _by_pointer(aim)


def _how_to_open(hand: TeleopStatus | None) -> str:
    """A grip that was kept through a pause is not given up by fingers that are apart already."""
    if hand is None:
        return "Press Space"
    return "Pinch, then spread your fingers" if hand.closed and hand.pinch < 0.1 else "Spread your fingers"


def _is_there(aim: Alignment) -> bool:
    return aim.centred and aim.turned and aim.level


def _by_hand(aim: Alignment) -> str:
    if not aim.centred:
        lift = aim.offset.z > -0.02
        return f"{'Pull back to rise, then move' if lift else 'Move'} your hand to go over the {aim.target}."
    if not aim.turned:
        return f"Turn your hand like a dial to line up with the {aim.target}."
    if not aim.level:
        return "Push toward the camera to go down." if aim.offset.z < 0 else "Pull back a little to rise."
    return f"Pinch to grasp the {aim.item}."


def _by_pointer(aim: Alignment) -> str:
    if not aim.centred:
        return f"Click the {aim.target} to go above it."
    if not aim.turned:
        return f"Press {'A' if aim.offset.yaw > 0 else 'D'} to line up with the {aim.target}."
    if not aim.level:
        return "Press S to go down." if aim.offset.z < 0 else "Press W to rise a little."
    return f"Press Space to grasp the {aim.item}."


def _aside(controls: Controls) -> str:
    hand = controls.snapshot.teleop
    done = "" if controls.task.goals else "Press K when it is done."
    record = done if controls.flow.recording else "Press R to record."
    if controls.flow.can_undo:
        record = "K undoes the discard." if controls.flow.recording else f"{record} K undoes the discard."
    if hand is None or hand.state is TeleopState.NO_CAMERA:
        return f"No camera: drive with the pointer and the keyboard. {record}".strip()
    return f"{hand.advice} {record}".strip()
