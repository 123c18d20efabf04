import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tools")

from tools import PROGRAM, mock  # noqa: E402 (its asserts are rewritten only if it is imported after that call)


def pytest_configure(config):
    config.addinivalue_line("markers", "no_shader_cache: each run compiles its own shaders, as a user's does")
    config.addinivalue_line("markers", "slow: runs only with scripts/test --slow")


def pytest_ignore_collect(collection_path):
    areas = os.environ.get("SEEDREEL_TEST_AREAS", "").split()
    is_test_file = collection_path.name.startswith("test_")
    return True if areas and is_test_file and collection_path.stem.removeprefix("test_") not in areas else None


def pytest_collection_modifyitems(config, items):
    if os.environ.get("SEEDREEL_SLOW_TESTS") == "no":
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def with_a_shader_cache(request, monkeypatch):
    if not (request.node.get_closest_marker("no_shader_cache") or os.environ.get("SEEDREEL_SANITIZE")):
        monkeypatch.setenv("LD_PRELOAD", mock("shader_cache")["LD_PRELOAD"])
        monkeypatch.setenv("TESTS_SHADER_CACHE", str(Path(PROGRAM).parent / "tests/shader-cache"))
