import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tools")

from tools import PROGRAM, mock  # noqa: E402 (its asserts are rewritten only if it is imported after that call)


def pytest_configure(config):
    config.addinivalue_line("markers", "no_shader_cache: each run compiles its own shaders, as a user's does")
    config.addinivalue_line("markers", "slow: takes many seconds")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def with_a_shader_cache(request, monkeypatch):
    if not (request.node.get_closest_marker("no_shader_cache") or os.environ.get("SEEDREEL_SANITIZE")):
        monkeypatch.setenv("LD_PRELOAD", mock("shader_cache")["LD_PRELOAD"])
        monkeypatch.setenv("TESTS_SHADER_CACHE", str(Path(PROGRAM).parent / "tests/shader-cache"))
