import json
import os
import shlex
import shutil
import subprocess
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image, PngImagePlugin
from tools import CHROMIUM, data, files, pixels, refused, run, write

SUITE = """
[[case]]
name = "pipes-late"
scene = "pipes"
seed = 7
size = "96x54"
frames = "0,120"
set = { "pipes.joints" = "ball" }

[[case]]
name = "own"
scene = "my scene.toml"
"""
GOLDEN = "s/golden/pipes-late/00120.png"
AWKWARD = '<b>&"x'


@pytest.fixture
def suite():
    write("s/my scene.toml", 'kind = "worms"\nsize = "64x36"\nbackground = "transparent"')
    run("check --update", write("s/suite.toml", SUITE))


def retouch(path, change=(0, 0, 0, 0), spots=((5, 7),), notes=None):
    image = Image.open(path)
    text = PngImagePlugin.PngInfo()
    for key, value in (image.text | (notes or {})).items():
        text.add_text(key, value, zip=True)
    image = image.convert("RGBA")
    for spot in spots:
        image.putpixel(spot, tuple(a + b for a, b in zip(image.getpixel(spot), change)))
    image.save(path, pnginfo=text)


def failure():
    before = files()
    result = run("check s/suite.toml --json", status=1)
    assert files() == before
    cases = json.loads(result.stdout)["cases"]
    assert [case["passed"] for case in cases] == [False, True]
    return cases[0]["frames"][1], result.err


def test_goldens_lie_beside_the_suite_and_pass(suite):
    assert sorted(map(str, Path("s").rglob("*.png"))) == [
        "s/golden/own/00000.png", "s/golden/pipes-late/00000.png", GOLDEN]
    assert "2 passed, 0 failed" in run("check s/suite.toml").err


@pytest.mark.parametrize("change", [(1, 0, 0, 0), (0, 0, 0, -1)])
def test_one_level_in_one_pixel_fails_and_is_explained(suite, change):
    retouch(GOLDEN, change)
    frame, message = failure()
    assert frame["changed"] == "drawing" and frame["comparison"]["differing_pixels"] == 1
    assert "1 of 5184 pixels differs; the worst is at (5, 7), by 1 level" in message
    assert "only the drawing changed" in message and frame["command"] in message
    run("", *shlex.split(frame["command"])[1:])
    assert abs(pixels("actual.png") - pixels(GOLDEN)).sum() == 1


def test_the_right_recipe_over_other_pixels_fails(suite):
    right, other = (Path(path).read_bytes() for path in (GOLDEN, "s/golden/pipes-late/00000.png"))
    write(GOLDEN, right[:right.index(b"IDAT") - 4] + other[other.index(b"IDAT") - 4:])
    assert failure()[0]["changed"] == "drawing"


def test_a_change_of_motion_or_of_recipe_is_told_apart(suite):
    retouch(GOLDEN, (9, 0, 0, 0), notes={"seedreel:state": "0" * 16})
    assert failure()[0]["changed"] == "motion"
    write("s/suite.toml", SUITE.replace('"ball"', '"elbow"'))
    assert 'pipes.joints is "ball" in the golden and "elbow" now' in failure()[1]
    Image.open(GOLDEN).save(GOLDEN)
    assert failure()[0]["changed"] == "unknown"


@pytest.mark.parametrize("spoil, status, cause", [
    (os.remove, "missing", "--update"),
    (lambda path: write(path, Path(path).read_bytes()[:900]), "damaged", "cut short"),
    (lambda path: Image.open(path).resize((48, 27)).save(path), "different", "expected 48x27, got 96x54"),
])
def test_a_bad_golden_fails_and_update_rewrites_only_it(suite, spoil, status, cause):
    good = Path(GOLDEN).read_bytes()
    subprocess.run(["optipng", "-quiet", "-force", "-i1", "s/golden/own/00000.png"], check=True)
    optimised = Path("s/golden/own/00000.png").read_bytes()
    spoil(GOLDEN)
    frame, message = failure()
    assert frame["status"] == status and cause in message
    run("check s/suite.toml --update")
    assert Path(GOLDEN).read_bytes() == good and Path("s/golden/own/00000.png").read_bytes() == optimised


def test_a_case_may_allow_a_tolerance(suite):
    retouch(GOLDEN, (3, 0, 0, 0), spots=[(1, 1), (2, 2)])
    for keys, status in (("tolerance = 3", 0), ("tolerance = 2", 1), ("max_pixels = 2", 0), ("max_pixels = 1", 1)):
        run("check", write("s/suite.toml", SUITE.replace("seed = 7", f"seed = 7\n{keys}")), status=status)


def test_a_filter_chooses_cases_and_must_match_one(suite):
    os.remove(GOLDEN)
    assert "1 passed, 0 failed" in run("check s/suite.toml --only 'o*'").err
    assert "no case matches" in refused("check s/suite.toml --only 'z*'")
    assert "no cases" in refused("check", write("empty.toml", "# nothing yet"))


def test_orphans_are_listed_and_only_they_are_pruned(suite):
    write("s/golden/notes.txt", "not a golden")
    write("s/other.toml", '[[case]]\nname = "theirs"\nscene = "pipes"')
    write("s/golden/theirs/00000.png", "another suite's")
    write("outside/a.png", "behind a link")
    os.symlink("../../outside", "s/golden/link")
    wanted = files()
    orphans = ["s/golden/gone/00000.png", "s/golden/own/00005.png"]
    for orphan in orphans:
        write(orphan, "old")
    assert data("check s/suite.toml --json")["orphans"] == orphans
    Path(GOLDEN).unlink()
    message = run("check s/suite.toml --update").err
    assert all(orphan in message for orphan in orphans) and "remove it with --prune" in message
    assert "1 passed, 0 failed, 1 updated" in message
    assert "--only" in refused("check s/suite.toml --prune --only own")
    run("check s/suite.toml --prune")
    assert files() == wanted


@pytest.mark.parametrize("name", ["..", "../x", "/tmp/x", "a/b", "a\\\\b", ".", "a\\nb", "OWN"])
def test_a_name_that_could_reach_another_folder_is_refused(suite, name):
    message = refused("check --update", write("s/suite.toml", SUITE.replace("pipes-late", name)))
    assert "cannot name a folder" in message or "already named" in message


def test_a_suites_mistakes_are_all_placed(suite):
    text = SUITE.replace("ball", "bal").replace("my scene.toml", "missing.toml")
    lines = refused("check", write("s/suite.toml", text)).splitlines()
    assert [line.split(": ")[0] for line in lines] == ["s/suite.toml:8:26", "s/suite.toml:12:9"]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.text += text


def test_reports_keep_an_awkward_name_as_text(suite):
    write("s/suite.toml", SUITE.replace('"pipes-late"', f"'{AWKWARD}'"))
    shutil.move("s/golden/pipes-late", f"s/golden/{AWKWARD}")
    retouch(f"s/golden/{AWKWARD}/00120.png", (40, 0, 0, 0))
    run("check s/suite.toml --report report --junit junit.xml", status=1)

    results = ElementTree.parse("junit.xml").find("testsuite")
    assert (results.get("tests"), results.get("failures")) == ("2", "1")
    assert results[0].get("name") == AWKWARD and "seedreel render" in results[0].find("failure").text

    shutil.move("report", "moved")
    page = Page(subprocess.check_output([*CHROMIUM, "--dump-dom", Path("moved/index.html").resolve().as_uri()],
                                        text=True, stderr=subprocess.DEVNULL, timeout=120))
    assert AWKWARD in page.text and "b" not in dict(page.tags)
    assert dict(page.tags)["input"]["type"] == "range"
    shown = {tag["alt"]: pixels(f"moved/{tag['src']}") for name, tag in page.tags if name == "img"}
    assert abs(shown["expected"] - shown["actual"]).sum() == 40 and shown["difference"][7, 5, 0] == 255
    assert "://" not in Path("moved/index.html").read_text()


def test_pruning_waits_for_a_neighbour_that_cannot_be_read(suite):
    write("s/other.toml", '[[case]]\nname = "theirs\n<<<<<<<')
    write("s/golden/theirs/00000.png", "another suite's")
    assert "other.toml" in refused("check s/suite.toml --prune")


def test_a_still_as_a_scene_is_checked_at_its_own_moment():
    run("render pipes --size 32x18 --at 3.21s -o still.png")
    suite = write("suite.toml", '[[case]]\nname = "a"\nscene = "still.png"')
    assert "--at 3.21s" in run("check", suite, status=1).err
    run("check --update", suite)
    run("compare still.png golden/a/00096.png")


def test_every_changed_key_is_named(suite):
    write("s/suite.toml", SUITE.replace('"ball"', '"elbow"').replace("seed = 7", "seed = 8"))
    assert all(key in failure()[1] for key in ("seed is 7 in the golden", 'pipes.joints is "ball" in the golden'))


@pytest.mark.parametrize("spoil, cure", [
    (lambda png: b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n", "git lfs pull"),
    (lambda png: png.replace(b"\r\n", b"\n"), ".gitattributes"),
    (lambda png: png.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"), ".gitattributes")])
def test_a_golden_that_git_spoilt_gets_the_cure(suite, spoil, cure):
    write(GOLDEN, spoil(Path(GOLDEN).read_bytes()))
    assert cure in failure()[1] and cure in refused("info", GOLDEN)


def test_a_filter_that_matches_nothing_is_named(suite):
    assert 'warning: no case matches "nosuch"' in run("check s/suite.toml --only own --only nosuch").err


@pytest.mark.parametrize("mistake", ["--only nosuch", "--jobs 0", "--no-such-flag", "missing.toml"])
def test_reports_do_not_outlive_their_results(suite, mistake):
    line = "check s/suite.toml --junit j.xml --report=r"
    write("r/notes.txt", "the user's own")
    before = files()
    retouch(GOLDEN, (9, 0, 0, 0))
    run(line, status=1)
    run(f"{line} --help")
    assert len(os.listdir("r")) == 5
    run(f"{line} {mistake}", status=2)
    assert files().keys() == before.keys()


def test_another_programs_reports_are_left(suite):
    write("j.xml", '<testsuites><testsuite name="pytest" tests="1"><testcase name="a"/></testsuite></testsuites>')
    write("r/index.html", "<title>Mine</title>")
    refused("check s/suite.toml --junit j.xml --report r --only nosuch")


THEIRS = "s/golden/theirs/00000.png"


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("other, case, link", [
    ("s/t.toml", 'scene = "golden/theirs/00000.png"', None),
    ("s/t.suite", 'name = "theirs"', None),
    ("t.toml", f'scene = "{THEIRS}"', None),
    ("far/away/t.toml", 'name = "theirs"', ("../../s/golden", "far/away/golden")),
    ("far/t.toml", 'name = "other"', ("../../s/golden/theirs", "far/golden/other")),
    ("far/t.toml", 'scene = "link.png"', (f"../{THEIRS}", "far/link.png")),
    ("s/golden/t.toml", 'scene = "theirs/00000.png"', None),
    ("far/t.toml", f'scene = "../{THEIRS}"\n<<<<<<<', None),
])
def test_pruning_spares_what_another_suite_needs(suite, other, case, link):
    write(THEIRS, "another suite's")
    write(other, f"[[case]]\n{case}")
    if link:
        Path(link[1]).parent.mkdir(parents=True, exist_ok=True)
        os.symlink(*link)
    os.mkdir(".git")
    wanted = files()
    write("s/golden/gone/00000.png", "nobody's")
    run("check s/suite.toml --prune")
    assert files() == wanted


def test_in_doubt_an_orphan_is_listed_and_left(suite):
    stray = write("s/golden/src/scene.png", "perhaps a scene")
    assert f"orphan {stray}, left because" in run("check s/suite.toml --prune").err
    os.rename("s/golden", "store")
    os.symlink("../store", "s/golden")
    write(THEIRS, "perhaps another project's")
    assert data("check s/suite.toml --prune --json")["orphans_in_doubt"] == [stray, THEIRS]
    assert Path(stray).exists() and Path(THEIRS).exists()


def test_a_case_whose_folder_is_a_link_keeps_its_goldens(suite):
    os.rename("s/golden/own", "s/golden/renamed")
    os.symlink("renamed", "s/golden/own")
    assert data("check s/suite.toml --prune --json")["orphans"] == []
