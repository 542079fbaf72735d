import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest


@pytest.fixture(scope="session")
def hosts():
    """What `hosts.py` defines. Benchmarks use that file too."""
    module = SimpleNamespace(**runpy.run_path(str(Path(__file__).with_name("hosts.py"))))
    return pytest.skip(reason) if (reason := module.why_not()) else module
