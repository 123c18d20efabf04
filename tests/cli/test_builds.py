"""Depfiles with real Make and Ninja, errors as JSON, and --keep-going."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from PIL import Image
from tools import PROGRAM, ROOT, data, pixels, refused, run, write

LOGO = "art #1/$5 logo.png"
TINY = "--size 32x18 --at 0"


def logo(color):
    Image.new("RGB", (8, 8), color).save(write(LOGO, b""))


@pytest.mark.parametrize("tool, name", [("make", "Makefile"), ("ninja", "build.ninja")])
def test_the_manuals_rule_rebuilds_only_after_a_nested_asset_changes(tool, name):
    write(name, re.search(rf"```{tool}\n(.*?)```", (ROOT / "app/manual/ci.md").read_text(), re.S)[1])
    write("intro.toml", 'size = "32x18"\n[[shots]]\nscene = "parts/one.toml"\nduration = "0.1s"')
    write("parts/one.toml", 'extends = "brand.toml"')
    write("parts/brand.toml", f'kind = "worms"\n[layers.logo]\nimage = "../{LOGO}"')

    def build():
        subprocess.run([tool], check=True, env=os.environ | {"PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}"})
        return Path("intro.mp4").stat().st_mtime_ns

    logo("red")
    first = build()
    assert build() == first
    logo("blue")
    second = build()
    assert second > first
    write("parts/one.toml", 'kind = "worms"')
    os.remove("parts/brand.toml")
    assert second < build() == build()


def test_a_depfile_names_every_output_and_input():
    logo("red")
    write("t.csv", f"name,layers.a.image\nx,{LOGO}\ny,{LOGO}\n")
    run("render worms --size 32x18 --frames 0-1 --table t.csv -o {name}/ --sheet s.png --depfile d")
    word = r"art\ \#1/$$5\ logo.png"
    assert Path("d").read_text() == f"x y s.png: \\\n  {word} \\\n  t.csv\n{word}:\nt.csv:\n"
    assert "input" in refused(f"render worms {TINY} --table t.csv -o {{name}}.png --depfile t.csv")
    assert "cannot name" in refused(f"render worms {TINY} -o 'a;b.png' --depfile d")
    assert "cannot name" in refused(f"render {TINY} -o a.png --depfile d", write("5%.toml", 'kind = "worms"'))


def test_a_failure_prints_its_errors_as_json():
    write("s.toml", 'kind = "worms"\n[worms]\n  cuont = 3\nspeed = "x"\n')
    for line in ("render s.toml -o x.png", "hash s.toml", "validate s.toml"):
        errors = data(f"{line} --json", status=2)["errors"]
        assert [(each["file"], each["line"], each["column"], each["key"]) for each in errors] == [
            ("s.toml", 3, 3, "worms.cuont"), ("s.toml", 4, 9, "worms.speed")]
    [error] = data("render --json --nonsense", status=2)["errors"]
    assert "no flag" in error["message"] and "file" not in error
    assert "cannot" in data(f"render worms {TINY} -o /proc/x.png --json", status=3)["errors"][0]["message"]


def test_keep_going_renders_the_good_rows_and_lists_every_bad_one():
    write("t.csv", "name,worms.count,layers.a.image\na,0,\nb,3,\nc,3,gone.png\nb,4,\ne,5,\nf,3,gone.png\n")
    line = f"render worms {TINY} --table t.csv -o out/{{name}}.png"
    refused(line)
    result = data(f"{line} --keep-going --manifest m.json --json", status=2)
    assert sorted((each["file"], each["row"]) for each in result["errors"]) == [("t.csv", row) for row in (2, 4, 5, 7)]
    assert sorted(os.listdir("out")) == ["b.png", "e.png"]
    run(f"render worms {TINY} --set worms.count=5 -o x.png")
    assert (pixels("x.png") == pixels("out/e.png")).all()
    assert "add --table" in refused(f"render worms {TINY} -o x.png --keep-going")
    refused(f"{line} --keep-going --set worms.speed=x")


def test_a_row_that_is_left_out_keeps_no_name_from_a_later_row():
    write("t.csv", "name,other\na,x\nb,x\nb,y\n")
    run(f"render worms {TINY} --table t.csv -o q{{name}}.png -o r{{other}}.png --keep-going", status=2)
    assert sorted(os.listdir()) == ["qa.png", "qb.png", "rx.png", "ry.png", "t.csv"]
