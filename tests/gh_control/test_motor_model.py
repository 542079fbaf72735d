"""The learned motor model, against the simulated arm whose masses it is not told."""

import json

import numpy as np
import pytest

from gh_control.torque.motor_model import MOTOR_MODEL, Experience, SavedExperience, load_motor_model
from gh_core.errors import GhostHandsError
from gh_core.files.documents import write_document
from gh_core.poses import Pose, tool_transform, wrap
from gh_core.robot import load_robot
from gh_core.state import Command, Source
from gh_core.tasks import load_task
from gh_lab.worlds.lockstep import Lockstep

ROBOT, PLACE = load_robot(), load_task()
SWEEP = [Pose(0.2, 0.2, 0.1, 1.5), Pose(-0.1, -0.2, 0.4, -1.0), Pose(0.1, 0.0, 0.2, 0.5)]


def arm(experience, task=PLACE, learning=False):
    lockstep = Lockstep(task, ROBOT, "none")
    lockstep.sim.use_motor_model(experience, learning=learning)
    lockstep.reset(1)
    return lockstep


def go(lockstep, pose, steps, opening=0.08, **options):
    errors = []
    for _ in range(steps):
        lockstep.request(Command(0, Source.POLICY, tool_transform(pose), opening, **options))
        lockstep.step()
        errors.append(lockstep.sim.tracking_error())
    return errors


def median_error(experience):
    lockstep = arm(experience)
    return np.median([go(lockstep, pose, 12) for pose in SWEEP])


def test_it_finds_the_weight_and_the_motor_lag(motor_model):
    x, y, z, _ = motor_model.solve()
    assert (z.load, z.inertia) == pytest.approx((1.7 * 9.81, 1.7), rel=0.03)
    assert x.inertia > y.inertia > z.inertia
    assert (z.lag + 0.5) / 120 == pytest.approx(0.02, rel=0.05)


def test_tracking_improves_tenfold_to_under_a_millimetre(motor_model):
    learned = median_error(motor_model)
    assert learned < min(0.001, median_error(Experience.none(4)) / 10)


def test_contact_saturation_and_a_long_rest_leave_it_as_it_was(motor_model):
    lockstep = arm(motor_model, learning=True)
    cube = lockstep.truth().scene.objects[0].pose
    go(lockstep, cube._replace(z=0.1), 12, opening=0.0)
    go(lockstep, cube._replace(z=0.012), 20, opening=0.0)
    assert lockstep.observe().wrench.force[2] < -15
    go(lockstep, ROBOT.home, 10)
    uses = []
    for side in (0.3, -0.3) * 4:  # Jumps that the controller would never pass on.
        lockstep.sim.aim((side, side, 0.3, 0.0), 0.01)
        for _ in range(40):
            lockstep.sim.step(1)
            uses.append(lockstep.sim.effort_use())
    assert max(uses) > 0.99
    lockstep.sim.step(120 * 120)
    after = motor_model + lockstep.sim.servo.gained
    for old, new in zip(motor_model.solve()[:3], after.solve(), strict=False):
        assert tuple(new) == pytest.approx(tuple(old), rel=0.1, abs=0.2)
    assert median_error(after) < 0.001


@pytest.mark.parametrize("mass", [0.05, 0.5])
def test_a_payload_is_weighed_and_forgotten(motor_model, mass):
    objects = {**PLACE.objects, "cube": PLACE.objects["cube"].model_copy(update={"mass": mass})}
    lockstep = arm(motor_model, PLACE.model_copy(update={"objects": objects}))
    cube = lockstep.truth().scene.objects[0].pose
    cube = cube._replace(yaw=wrap(cube.yaw, 4))
    for pose, steps, opening in ((cube._replace(z=0.1), 12, 0.08), (cube, 6, 0.08), (cube, 4, 0.0)):
        go(lockstep, pose, steps, opening)
    go(lockstep, cube._replace(z=0.15), 15, 0.0, grip_force=20.0)
    assert lockstep.sim.servo.payload == pytest.approx(mass, rel=0.05)
    go(lockstep, cube._replace(z=0.15), 5)
    assert lockstep.sim.servo.payload == 0


def test_a_saved_model_comes_back_and_a_wrong_one_is_named(motor_model, tmp_path):
    path = tmp_path / MOTOR_MODEL
    write_document(path, SavedExperience.of(motor_model, ROBOT))
    assert load_motor_model(tmp_path, ROBOT).solve() == motor_model.solve()
    good = json.loads(path.read_text())
    singular = (-1e-3 * np.eye(6))[None].repeat(4, axis=0).tolist()
    for change, reason in (
        ({"joints": list("abcd")}, "not for gantry"),
        ({"moments": [[0.0]]}, "6 terms"),
        ({"moments": [[float("nan")] * 6] * 4}, "finite"),
        ({"information": singular}, "Singular"),
    ):
        path.write_text(json.dumps({**good, **change}))
        with pytest.raises(GhostHandsError, match=reason):
            load_motor_model(path, ROBOT)


@pytest.mark.parametrize("verb", ["teleop", "run", "evaluate"])
def test_a_missing_model_is_refused_before_anything_starts(ghosthands, verb, tmp_path):
    finished = ghosthands(verb, "--motor-model", tmp_path)
    assert finished.returncode == 2
    assert MOTOR_MODEL in finished.stderr
