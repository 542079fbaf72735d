import sys
from contextlib import closing
from pathlib import Path

import pytest

sys.path.append(str(Path(__file__).parent))
from stand_in_operator import Operator


@pytest.fixture
def operator(live):
    with closing(Operator(live.probe)) as operator:
        yield operator
