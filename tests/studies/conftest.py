"""Studies of programs that say when they run. None needs a CUDA compiler."""

import pytest

from tests.studies.bench import Bench


@pytest.fixture
def bench(warpscope, source_dir, tmp_path):
    with Bench(warpscope, source_dir, tmp_path / "my study's %j $x") as made:
        yield made
