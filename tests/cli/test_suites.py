"""Suites with defaults, seeds and shards, and the report of many failures."""

import re
from pathlib import Path

import pytest
from PIL import Image
from tools import data, out, pixels, refused, run, write

SUITE = """
[defaults]
scene = "worms"
size = "48x27"
seeds = "1-4"
set = { "worms.count" = 5, background = "navy" }
[[case]]
name = "a-{seed:02}"
[[case]]
name = "b-{seed}"
seeds = "8,9"
frames = "1s"
set = { size = "32x18", worms.count = 2 }
[[case]]
name = "c"
seed = 77
"""
NAMES = ["a-01", "a-02", "a-03", "a-04", "b-8", "b-9", "c"]


def test_a_case_takes_the_defaults_that_it_does_not_override():
    run("check --update", write("s.toml", SUITE))
    for golden, flags in (("a-03/00000", "--seed 3 --size 48x27 --set worms.count=5 --frames 0"),
                          ("b-9/00030", "--seed 9 --size 32x18 --set worms.count=2 --frames 30"),
                          ("c/00000", "--seed 77 --size 48x27 --set worms.count=5 --frames 0")):
        run(f"render worms --set background=navy {flags} -o x.png")
        assert (pixels(f"golden/{golden}.png") == pixels("x.png")).all()
    other = write("other.toml", '[[case]]\nname = "d"\nscene = "worms"\nsize = "16x16"')
    assert data(f"check {other} --update --prune --json")["orphans"] == []
    shard = data("check s.toml --shard 2/3 --json")
    assert [case["name"] for case in shard["cases"]] == ["a-02", "b-8"] and shard["orphans"] == []
    assert data("check s.toml --shard 9/9 --json")["cases"] == []
    assert "shard 9/9: 0 passed" in run("check s.toml --shard 9/9").err


@pytest.mark.parametrize("count", [1, 2, 3, 9])
def test_shards_cover_each_case_once_and_evenly(count):
    write("s.toml", SUITE)
    shards = [out(f"check s.toml --list --shard {number}/{count}").split() for number in range(1, count + 1)]
    assert sorted(sum(shards, [])) == NAMES and max(map(len, shards)) - min(map(len, shards)) <= 1
    assert not Path("golden").exists()


def test_a_list_respects_a_filter():
    assert data("check --list --only 'a-*' --shard 2/2 --json", write("s.toml", SUITE)) == {"cases": ["a-02", "a-04"]}


@pytest.mark.parametrize("old, new, flags, words", [
    ("a-{seed:02}", "a", "", "needs {seed}"), ("seed = 77", "seed = 7\nseeds = 8", "", "give one of them"),
    ('"1-4"', '"1-99999"', "", "limit of 10000"), ('size = "48', 'sise = "48', "", 'unknown key "defaults.sise"'),
    ("b-{seed}", "a-{seed:02}", "--shard 0/2", "--shard"), ("", "", "--shard 1/2 --prune", "whole suite"),
    ("", "", "--list --update", "runs no case")])
def test_a_mistake_is_named_once(old, new, flags, words):
    assert refused(f"check {flags}", write("s.toml", SUITE.replace(old, new))).count(words) == 1


def test_the_report_groups_failures_by_cause_with_the_worst_first():
    for number in range(7):
        picture = Image.new("L", (96, 64), 100)
        picture.save(write(f"old/{number}.png", b""))
        picture.paste(110 + number, (2, 2, 9, 9)) if number < 5 else picture.paste(200 + number, (70, 40, 90, 60))
        picture.save(write(f"new/{number}.png", b""))
    run("compare old new --report r", status=1)
    page = Path("r/index.html").read_text()
    assert re.findall(r"<h2>(\d failures|\d)|<(details)", page) == [
        (name, "") if name else ("", "details")
        for name in ("2 failures", "6", "5", "5 failures", "4", "3", "2", "", "1", "0")]
    assert page.count("<img") == page.count('loading="lazy"') > 0
