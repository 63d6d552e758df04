import pytest

from detectlab.grids import read_telemetry


@pytest.fixture(scope="session")
def telemetry():
    return read_telemetry()
