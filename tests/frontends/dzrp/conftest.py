from contextlib import ExitStack

import pytest

from tests.frontends.dzrp.served import Served, bare_machine


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda model="48k": Served(bare_machine(model), stack)
