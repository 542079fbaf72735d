from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gh_control.motion.coordinates import Coordinates
from gh_control.motion.floor import Floor
from gh_control.motion.limiter import MotionLimiter
from gh_core.clock import SECOND
from gh_core.poses import Pose, tool_transform
from gh_core.state import Command, Source
from gh_data.datasets.executed import executed_request

SHIFT = st.floats(-0.01, 0.01)


@given(x=SHIFT, y=SHIFT, z=SHIFT, yaw=st.floats(-0.1, 0.1))
def test_once_the_controller_brakes_its_commands_give_the_request_back(robot, x, y, z, yaw):
    asked = Pose(x, y, 0.2 + z, yaw)
    limiter = MotionLimiter(robot.limits, Floor(robot), Coordinates(0, 0, 0.2, 0, 0, 0))
    poses = [limiter.step(Coordinates(*asked, 0, 0), 1 / 30).pose for _ in range(6)]
    applied = [Command(tick * SECOND // 30, Source.POLICY, tool_transform(one), 0) for tick, one in enumerate(poses)]
    for before, last in pairwise(applied):
        assert executed_request(before, last, robot.limits).pose == pytest.approx(asked, abs=1e-6)
