"""The flags for trying things out: --watch, frames as times, --set in lists, init --short and list --sheet."""

import os
import signal
from pathlib import Path

import pytest
from PIL import Image
from tools import SCENES, data, out, pixels, probe, refused, run, start, write


def read_until(process, words):
    for line in process.stderr:
        if words in line.decode():
            return
    pytest.fail(f"it ended before it printed {words}")


def save_by_renaming(name, text):
    os.replace(write("saving", text), name)


@pytest.fixture
def watch():
    started = []

    def begin(line):
        started.append(start(f"render s.toml --size 32x18 --watch {line}"))
        return started[0]

    yield begin
    for process in started:
        process.kill()
        process.wait()


def test_watch_survives_a_typo_a_rename_and_a_file_that_comes_later(watch):
    write("s.toml", "kind = worms")
    process = watch("--at 0 -o x.png")
    read_until(process, "needs quotes")
    save_by_renaming("s.toml", 'kind = "worms"\n[layers.a]\nimage = "a.png"\nfit = "cover"')
    read_until(process, "does not exist")
    for color in ((255, 0, 0), (0, 0, 255)):
        Image.new("RGB", (32, 18), color).save("b.png")
        os.replace("b.png", "a.png")
        read_until(process, "wrote x.png")
        assert tuple(pixels("x.png")[9, 16, :3]) == color
    process.send_signal(signal.SIGTERM)
    assert process.wait() == 143


def test_a_change_cancels_a_render_and_the_output_stays_whole(watch):
    write("s.toml", 'kind = "worms"\nduration = "0.1s"')
    process = watch("-o x.mp4 --progress json")
    read_until(process, '"done":3')
    while not Path("x.mp4").exists():
        assert process.poll() is None
    write("s.toml", 'kind = "worms"\nduration = "20h"')
    read_until(process, '"total":2160000')
    assert len(probe("x.mp4")["frames"]) == 3
    write("s.toml", 'kind = "worms"\nduration = "0.2s"')
    while len(probe("x.mp4")["frames"]) != 6:
        assert process.poll() is None


@pytest.mark.parametrize("line, words", [("- -o x.png", "only once"), ("worms -o -", "must be files"),
                                         ("worms -o x.mp4 --dry-run", "draws nothing"), ("worms", "say where")])
def test_watch_refuses_what_cannot_be_repeated(line, words):
    assert words in refused(f"render {line} --watch")


@pytest.mark.parametrize("times, numbers", [
    ("1s-1.2s", range(30, 36)), ("0-100ms,7", [0, 1, 2, 7]), ("1.01s", [30]), ("0s-1s:10", [0, 10, 20]),
    ("1sec-1.1sec", [30, 31, 32]), ("0.1min", [180]),
    ("1.01s-1.1s", [31, 32]), ("1 beat-2beats:14 --set bpm=120", [15, 29]), ("9.9s-10s", [297, 298, 299])])
def test_frames_take_times(times, numbers):
    frames, _, flags = times.partition(" --")
    lines = out(f"hash worms --size 16x16 {'--' * bool(flags)}{flags} --frames", frames).splitlines()
    assert [int(line.split()[0]) for line in lines] == list(numbers)


@pytest.mark.parametrize("times, words", [("2-4s", "both ends a unit"), ("2s-2s", "no frame"),
                                          ("9s-11s", "past the end")])
def test_wrong_times_are_refused(times, words):
    assert words in refused(f"hash worms --frames {times}")


def test_set_reaches_into_lists():
    write("s.toml", """shots = [{ scene = "worms", duration = "1s" },
                                { scene = "worms", duration = "1s", set = { "worms.count" = 3 } }]""")
    line = "render s.toml --size 16x16 --set shots.2.duration=3s --set shots.2.set.worms.count=9 -o x.png --at 0"
    shots = data(f"{line} --dry-run --json")["scene"]["shots"]
    assert [shot["duration"] for shot in shots] == ["1s", "3s"] and shots[1]["scene"]["worms"]["count"] == 9
    for number in ("0", "3", "last"):
        assert "a list of 2 items, numbered from 1" in refused(f"validate s.toml --set shots.{number}.duration=3s")


@pytest.mark.parametrize("name", ["pipes-studio", "shots-intro", "worms-card"])
def test_a_short_scene_is_the_same_scene(name):
    write("s.toml", out(f"init {name} --short --seed 5"))
    assert len({out(f"hash {scene} --size 48x27 --at 1s") for scene in ("s.toml", f"{name} --seed 5")}) == 1


def test_a_short_scene_keeps_the_moment_of_its_still():
    assert 'at = "2s"' in out("init lower-third --short")


def test_a_short_scene_has_no_default():
    keys = out("init pipes --short --fps 30 --seed 5").split("\n", 1)[1]
    assert keys.split() == 'format = 1 kind = "pipes" seed = 5'.split()


@pytest.mark.slow
def test_the_sheet_of_scenes_has_a_picture_and_a_name_for_each():
    run("list --sheet s.png")
    sheet = pixels("s.png")[8:, 8:, :3]
    cells = [sheet[top:top + 210, left:left + 320] for top in range(0, len(sheet), 210)
             for left in range(0, sheet.shape[1], 328)]
    assert [cell[182:].max() > 200 for cell in cells].count(True) == len(SCENES)
    assert [cell[:180].std(axis=(0, 1)).max() > 1 for cell in cells].count(True) == len(set(SCENES) - {"blank"})
    assert ".png" in refused("list --sheet s.jpg")
