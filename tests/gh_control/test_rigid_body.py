"""A jointed arm's learned dynamics, against pinocchio's own inverse dynamics and against the simulated Panda."""

import json
from dataclasses import replace

import numpy as np
import pinocchio as pin
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gh_control.kinematics import Kinematics
from gh_control.torque.motor_model import MOTOR_MODEL, Experience, SavedExperience, load_motor_model
from gh_control.torque.rigid_body import Motion, RigidBodyFit
from gh_core.errors import GhostHandsError
from gh_core.files.documents import write_document
from gh_core.poses import Pose, tool_transform, wrap
from gh_core.robot import load_robot
from gh_core.robots.urdf import robot_model
from gh_core.state import Command, Source
from gh_core.tasks import load_task
from gh_lab.worlds.lockstep import Lockstep

PANDA = load_robot("panda_torque")


@settings(max_examples=5, deadline=None)
@given(st.integers(0, 2**32))
def test_it_predicts_the_efforts_of_links_that_the_urdf_knows_nothing_of_even_under_contact(seed):
    random, kinematics = np.random.default_rng(seed), Kinematics(PANDA)
    model, hand = robot_model(PANDA).copy(), robot_model(PANDA).copy()
    for link in range(1, 8):
        model.inertias[link] = pin.Inertia(random.uniform(1, 4), random.normal(0, 0.05, 3), 0.02 * np.eye(3))
        hand.inertias[link] = model.inertias[link] if link == 7 else pin.Inertia.Zero()
    hand.gravity = pin.Motion.Zero()
    viscous, dry = random.uniform(0.1, 1, (2, 7))
    states = places, rates, _ = random.normal(0, 1, (3, 80, 7))

    def inverse_dynamics(arm):
        return np.array([pin.rnea(arm, arm.createData(), *state).copy() for state in zip(*states, strict=True)])

    needed = inverse_dynamics(model) + viscous * rates + dry * np.sign(rates)
    free = random.random((80, 1)) < 0.5
    contact = random.normal(0, 5, (80, 7)) * ~free
    motion = Motion(*states, needed - contact, contact - inverse_dynamics(hand), np.ones_like(places), free)
    body = RigidBodyFit.of(Motion(*(column[:-1] for column in motion)), kinematics).solve()
    assert np.array((body.viscous, body.dry)) == pytest.approx(np.array((viscous, dry)), abs=0.01)
    unseen = body.efforts(kinematics.regressor(*states[:, -1]), rates[-1], np.sign(rates[-1]))
    assert unseen == pytest.approx(needed[-1], abs=0.05)


@pytest.fixture(scope="module")
def arm():
    return Lockstep(load_task(), PANDA, "none")


def go(arm, pose, steps=10, opening=0.08):
    errors = []
    for _ in range(steps):
        arm.request(Command(0, Source.POLICY, tool_transform(pose), opening))
        arm.step()
        errors.append(arm.sim.tracking_error())
    return errors


def sweep(arm, experience, seed, learning=False):
    arm.sim.use_motor_model(experience, learning=learning)
    arm.reset(1)
    targets = np.random.default_rng(seed).uniform((-0.2, -0.25, 0.1, -1.5), (0.2, 0.25, 0.4, 1.5), (6, 4))
    return np.median([go(arm, Pose(*target)) for target in targets.tolist()])


@pytest.fixture(scope="module")
def learned(arm):
    sweep(arm, Experience.for_robot(PANDA), 0, learning=True)
    return arm.sim.servo.gained


def test_six_moves_teach_the_panda_to_track_five_times_as_closely_as_without_the_rigid_body(arm, learned):
    others = sweep(arm, None, 1), sweep(arm, replace(learned, body=None), 1)
    assert sweep(arm, learned, 1) < min(0.001, min(others) / 5)


def test_the_panda_weighs_its_payload(arm, learned):
    arm.sim.use_motor_model(learned)
    arm.reset(1)
    cube = arm.truth().scene.objects[0].pose
    cube = cube._replace(yaw=wrap(cube.yaw, 4))
    for height, steps, opening in ((0.1, 14, 0.08), (cube.z, 6, 0.08), (cube.z, 4, 0.0), (0.15, 14, 0.0)):
        go(arm, cube._replace(z=height), steps, opening)
    assert arm.sim.servo.payload == pytest.approx(0.1, rel=0.05)


def test_only_a_jointed_arms_file_has_a_rigid_body_and_a_wrong_one_is_named(learned, tmp_path):
    gantry = load_robot()
    plain = SavedExperience.of(Experience.for_robot(gantry), gantry).model_dump()
    assert (plain["format_version"], "rigid_body" in plain) == (1, False)
    write_document(path := tmp_path / MOTOR_MODEL, SavedExperience.of(learned, PANDA))
    assert np.array_equal(load_motor_model(path, PANDA).body.solve().links, learned.body.solve().links)
    saved = json.loads(path.read_text())
    for moments, reason in (([0.0], "94 parameters"), ([float("nan")] * 94, "finite")):
        path.write_text(json.dumps({**saved, "rigid_body": {**saved["rigid_body"], "moments": moments}}))
        with pytest.raises(GhostHandsError, match=reason):
            load_motor_model(path, PANDA)
