"""Holds this seedreel to the files and answers of every release, as scripts/record-release kept them."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from releases import RECORDS, each
from tools import ROOT, data, decode, ffmpeg, files, out, pixels, run

pytestmark = pytest.mark.no_shader_cache

each_release = pytest.mark.parametrize("release", RECORDS)


@pytest.fixture(autouse=True)
def among_the_releases_files(in_an_empty_folder, release):
    shutil.copytree(ROOT / "tests/releases" / release, ".", dirs_exist_ok=True)


def lost(shape, value, path="$"):
    """The fields of `shape` that `value` lacks, or holds with another type."""
    if isinstance(shape, dict) and isinstance(value, dict):
        return [field for key in shape for field in lost(shape[key], value.get(key, ...), f"{path}.{key}")]
    if isinstance(shape, list) and isinstance(value, list) and len(value) >= len(shape):
        return lost(shape[0], value[0], f"{path}[0]") if shape else []
    types = {bool: "boolean", str: "string", int: "number", float: "number", type(None): "null"}
    return [] if shape == types.get(type(value)) else [path]


def holds(new, old):
    """Whether `new` has all that `old` has. It may have more fields, and more items at the end of a list."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], old[key]) for key in old)
    if isinstance(old, list):
        return len(new) >= len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.slow(but_every=5)
@each("hashes")
def test_stored_scenes_and_recipes_draw_the_same_pixels(release, line):
    result = run(f"{line} --progress none")
    assert result.stdout.decode() == RECORDS[release]["hashes"][line] and result.err == ""


@pytest.mark.slow(but_every=2)
@each("answers")
def test_scripts_get_the_same_status_and_fields(release, line):
    answer = RECORDS[release]["answers"][line]
    assert lost(answer["shape"], data(line, status=answer["status"])) == []


@each("flags")
def test_every_flag_stays(release, line):
    flags = RECORDS[release]["flags"][line]
    assert "--help" in flags and set(flags) <= set(re.findall(r"--?[a-z][a-z-]*", out(f"{line} --help")))


@each("renders")
def test_resume_keeps_finished_outputs(release, line):
    before = files()
    result = data(f"render {line} --resume --json")
    assert result["frames"] == 0 < result["kept"]
    after = files()
    assert holds(json.loads(after.pop("manifest.json")), json.loads(before.pop("manifest.json")))
    assert after == before


@each_release
def test_stills_are_drawn_again_from_their_recipes(release):
    for still in Path("stills").iterdir():
        run("render -o again.png", still)
        assert np.array_equal(pixels("again.png"), pixels(still))


@each_release
def test_goldens_pass_and_only_a_real_change_of_recipe_is_blamed(release):
    assert "3 passed, 0 failed" in run("check suite.toml").err
    changed = data("check changed.toml --json", status=1)["cases"][0]["frames"][0]
    assert changed["changed"] == "recipe" and re.findall(r"\S+ is \S+ in the golden", changed["message"]) == [
        'pipes.joints is "ball" in the golden']


@each_release
def test_segments_are_joined(release):
    run("join whole.mp4")
    assert np.array_equal(decode("whole.mp4"), decode("videos/a.mp4"))
    assert out("hash whole.mp4") == RECORDS[release]["hashes"]["hash videos/a.mp4"]


@pytest.mark.slow(but_every=5)
@each_release
@pytest.mark.parametrize("steps", [["--resume"], ["--shard 2/2", "join"]], ids=["resume", "shard"])
def test_a_half_finished_video_is_finished(release, steps):
    for step in steps:
        result = data("join half.mp4 --json" if step == "join" else
                      f"render {RECORDS[release]['film']} {step} -o half.mp4 --json")
        assert result["frames"] == (36 if step == "join" else 18)
    # The encoder may be of another version.
    assert abs(decode("half.mp4") - decode("videos/a.mp4")).mean() < 3 and not Path("half.mp4.parts").exists()


@each("sound_films")
def test_segments_are_joined_and_finished_with_their_sound(release, line):
    assert data(f"render {line} --resume -o half.mov --json")["kept"] == 12
    Path("full/beat.mp3").unlink()
    run("join whole.mov")
    heard = [ffmpeg(f"-i {video} -f s32le -") for video in ("full/sound.mov", "whole.mov", "half.mov")]
    assert any(heard[0]) and heard[0] == heard[1] == heard[2]
    assert np.array_equal(decode("whole.mov"), decode("full/sound.mov"))


@pytest.mark.parametrize("release", [name for name in RECORDS if (ROOT / "tests/releases" / name / "full").exists()])
def test_passes_are_drawn_again_from_their_recipes(release):
    run("render full/z.exr --pass id=id.png --pass depth=z.exr --pass normal=n.exr")
    for name in ("id.png", "z.exr", "n.exr"):
        assert ffmpeg(f"-i {name} -f rawvideo -") == ffmpeg(f"-i full/{name} -f rawvideo -")


@each_release
def test_a_level_keeps_its_fields_and_its_tiles(release):
    old, tiles = json.loads(Path("level.tmj").read_text()), pixels("level-tiles.png")
    run("export platform --seed 3 --set platform.length=16 -o level.tmj")
    assert holds(json.loads(Path("level.tmj").read_text()), old) and np.array_equal(pixels("level-tiles.png"), tiles)


@pytest.mark.parametrize("release", ["1.1.0"])
def test_copied_segments_are_joined(release):
    run("join repeated.mp4")
    assert np.array_equal(decode("repeated.mp4"), decode("videos/repeated.mp4"))
