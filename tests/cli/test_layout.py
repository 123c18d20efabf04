"""Holds the source's includes to the table in lib/README.md."""

import re

import pytest
from tools import ROOT

BELOW_KINDS = {"core", "params", "draw", "scene", "gl", "output"}
MAY_INCLUDE = {
    "core": set(),
    "params": {"core"},
    "draw": {"core"},
    "scene": {"core", "params", "draw"},
    "kinds": {"core", "params", "draw", "scene"},
    "gl": {"core", "draw"},
    "output": {"core"},
    "pipeline": BELOW_KINDS,
    "golden": BELOW_KINDS | {"pipeline"},
}
SOLE_USERS = {"libnoise": "core", "toml++": "params", "nlohmann": "params", "GL/": "gl", "EGL/": "gl",
              "stb": "output", "libav": "output", "spng": "output", "isa-l": "output", "CLI": "app"}
SOURCES = [path.relative_to(ROOT) for top in ("lib", "app") for path in (ROOT / top).rglob("*.[ch]pp")]


def includes(path, brackets):
    return re.findall(f"^#include {brackets[0]}(.*?){brackets[1]}", (ROOT / path).read_text(), re.M)


def layer(path):
    return "app" if path.parts[0] == "app" else path.parts[1]


@pytest.mark.parametrize("name", MAY_INCLUDE)
def test_a_layer_includes_only_those_below_it(name):
    own = [path for path in SOURCES if layer(path) == name]
    assert own
    for path in own:
        folder = path.parent.relative_to("lib").as_posix() + "/"
        for header in includes(path, '""'):
            assert header.startswith(folder) or header.split("/")[0] in MAY_INCLUDE[name], f"{path}: {header}"


def test_every_folder_is_a_known_layer():
    assert {layer(path) for path in SOURCES} == {*MAY_INCLUDE, "app"}


@pytest.mark.parametrize("library", SOLE_USERS)
def test_each_library_has_one_user(library):
    users = {layer(path) for path in SOURCES if any(name.startswith(library) for name in includes(path, "<>"))}
    assert users == {SOLE_USERS[library]}


def test_the_library_neither_prints_nor_exits_nor_calls_inexact_maths():
    for path in SOURCES:
        found = re.search(r"\b(printf|fmt::print|std::(cout|cerr|exit|sin|cos|tan|atan2|exp|pow|log|hypot))\b",
                          (ROOT / path).read_text())
        assert layer(path) == "app" or not found, f"{path}: {found[0]}"
