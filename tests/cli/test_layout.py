"""Holds the source to the table of folders in lib/README.md, and to the rules that keep pixels exact."""

import re
from pathlib import Path

import pytest
from tools import ROOT

# Folder: (the folders that it may include, the headers that only it includes).
TABLE = {name: (re.findall(r"[\w/]+", included), re.findall(r"`(.*?)`", libraries))
         for name, included, libraries in re.findall(
             r"^\| `(?:\.\./)?([\w/]+)` \|.*\|(.*)\|(.*)\|$",
             (ROOT / "lib/README.md").read_text().split("## Folders")[1].split("\n## ")[0], re.M)}
SOURCES = [path.relative_to(ROOT) for top in ("lib", "app") for path in (ROOT / top).rglob("*.[ch]pp")]

INEXACT = ("a?(sin|cos|tan)h?|atan2|sincos|exp|exp2|exp10|expm1|log|log2|log10|log1p|pow|cbrt|hypot|erfc?|[lt]gamma"
           "|fma|lerp")
FORBIDDEN = {
    "inexact maths": rf"(?<![\w.>])(__builtin_)?({INEXACT})[fl]?\s*\(|\w+_distribution\b|std::shuffle",
    "printing": r"\b(f?printf|f?puts|perror|fmt::print(ln)?|std::(cout|cerr|clog))\b",
    "exiting": r"\b(_?exit|_Exit|quick_exit|abort|terminate)\s*\(",
}
# PSNR and the judging of colours need logarithms and powers, and draw nothing.
ALLOWED = {("lib/core/system/child_process.cpp", "exiting"), ("lib/core/image/metrics.cpp", "inexact maths"),
           ("lib/check/verify/color_theories.cpp", "inexact maths")}


def includes(path, brackets):
    return re.findall(f"^#include {brackets[0]}(.*?){brackets[1]}", (ROOT / path).read_text(), re.M)


def layer(path):
    """The row of the table that a file belongs to."""
    if path.parts[0] == "app":
        return "app"
    return subfolder if (subfolder := "/".join(path.parts[1:3])) in TABLE else path.parts[1]


def below(name):
    """A folder may include those in its row, and all that they may."""
    return {lower for direct in TABLE[name][0] for lower in {direct, *below(direct)}}


@pytest.mark.parametrize("name", TABLE)
def test_a_folder_includes_only_those_below_it(name):
    for path in (path for path in SOURCES if layer(path) == name):
        for header in includes(path, '""'):
            top = layer(Path("lib", header)) if "/" in header else "app"
            assert top == name or top in below(name), f"{path}: {header}"
            if top == name == "kinds" and len(path.parts) > 3:
                assert header.split("/")[1] == path.parts[2], f"{path} reaches into another kind: {header}"


def test_a_kind_knows_nothing_of_how_it_is_drawn():
    for path in (path for path in SOURCES if layer(path) == "kinds"):
        assert not re.search(r"\b(Pass|DrawList|Lens|DirtyRegion|Band|Occluder)\b", (ROOT / path).read_text()), path


def test_no_two_types_have_one_name():
    """The linker would silently give both the same copy of each template, such as std::vector."""
    homes = {}
    for path in SOURCES:
        text = re.sub(r"^namespace \{$.*?^\} // namespace$", "", (ROOT / path).read_text(), flags=re.M | re.S)
        for space, body in re.findall(r"^namespace (\S+) \{$(.*?)^\} // namespace \1$", text, re.M | re.S):
            for name in re.findall(r"^(?:template <.*> )?(?:struct|class|enum class) (\w+) [^;]*?\{", body, re.M):
                assert homes.setdefault(f"{space}::{name}", path) == path, f"{space}::{name} is in two files"
    assert "seedreel::Paint" in homes and "seedreel::gl::Polygons" in homes


def test_the_table_has_every_folder():
    assert {layer(path) for path in SOURCES} == set(TABLE)


@pytest.mark.parametrize("name, library", [(name, library) for name in TABLE for library in TABLE[name][1]])
def test_each_library_has_one_user(name, library):
    users = {layer(path) for path in SOURCES if any(header.startswith(library) for header in includes(path, "<>"))}
    assert users == {name}


def breaches(code):
    code = re.sub(r'//.*|"(?:\\.|[^"\\\n])*"', "", code)
    return {rule for rule, pattern in FORBIDDEN.items() if re.search(pattern, code)}


def test_the_library_neither_prints_nor_exits_nor_calls_inexact_maths():
    found = {(str(path), rule) for path in SOURCES if layer(path) != "app"
             for rule in breaches((ROOT / path).read_text())}
    assert found == ALLOWED


@pytest.mark.parametrize("code", ["y = sin(x);", "std::acos (x)", "::powf(x, 2)", "_exit(1);", "std::cerr << x;",
                                  "std::normal_distribution<double> bell;"])
def test_the_rules_catch_what_they_should(code):
    assert breaches(code) and not breaches(f"// {code}")
