import os
from collections import Counter
from pathlib import Path

import pytest

pytest.register_assert_rewrite("tools")

from tools import PROGRAM, mock  # noqa: E402 (its asserts are rewritten only if it is imported after that call)


def pytest_configure(config):
    config.addinivalue_line("markers", "no_shader_cache: each run compiles its own shaders, as a user's does")
    config.addinivalue_line("markers", "slow(but_every=N): runs only with scripts/test --slow; of a large matrix, "
                                       "the first case and every Nth after it always run")


def pytest_ignore_collect(collection_path):
    areas = os.environ.get("SEEDREEL_TEST_AREAS", "").split()
    is_test_file = collection_path.name.startswith("test_")
    return True if areas and is_test_file and collection_path.stem.removeprefix("test_") not in areas else None


def pytest_collection_modifyitems(config, items):
    if os.environ.get("SEEDREEL_SLOW_TESTS") != "no":
        return
    cases_seen = Counter()
    quick, slow = [], []
    for item in items:
        marker = item.get_closest_marker("slow")
        step = marker.kwargs.get("but_every") if marker else 1
        (quick if step and cases_seen[item.function] % step == 0 else slow).append(item)
        cases_seen[item.function] += 1
    config.hook.pytest_deselected(items=slow)
    items[:] = quick


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def with_a_shader_cache(request, monkeypatch):
    if not (request.node.get_closest_marker("no_shader_cache") or os.environ.get("SEEDREEL_SANITIZE")):
        monkeypatch.setenv("LD_PRELOAD", mock("shader_cache")["LD_PRELOAD"])
        monkeypatch.setenv("TESTS_SHADER_CACHE", str(Path(PROGRAM).parent / "tests/shader-cache"))
