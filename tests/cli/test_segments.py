"""Segments stay near the length that was asked for, and their cost grows with the video alone."""

import resource
from pathlib import Path

import pytest
from tools import data, files, measures_memory, refused, run, saved, write

LOOP = "render worms --set worms.count=1 --size 32x32 --fps 10 --loop --repeat 3 --segment 1s"


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("frames, segments", [(101, 10), (2 * 53, 11), (29, 3)])
def test_a_loop_with_no_handy_divisor_gets_segments_of_about_that_length(frames, segments):
    line = f"{LOOP} --duration {frames / 10}"
    assert data(f"{line} -o whole.mp4 --json")["copied"] == 2 * frames
    for shard in ("2/2", "1/2"):
        run(f"{line} --shard {shard} -o parts.mp4")
    assert len(files("parts.mp4.parts")) == 3 * segments
    assert data("join parts.mp4 --json")["frames"] == 3 * frames
    assert Path("parts.mp4").read_bytes() == Path("whole.mp4").read_bytes()
    assert data(f"{line} -o whole.mp4 --resume --json")["frames"] == 0


def test_a_long_recipe_is_stored_once_beside_the_segments():
    shots = [{"scene": "worms", "duration": 1, "set": {"seed": seed, "worms.count": 1}} for seed in range(40)]
    line = f"render {saved({'size': '16x16', 'fps': 1, 'shots': shots})} --segment 4s --shard 1/1 -o a.mp4"
    run(line)
    (recipe,) = Path("a.mp4.parts").glob("recipe-*.toml")
    assert sum(map(len, files("a.mp4.parts").values())) < 2 * recipe.stat().st_size
    recipe.unlink()
    assert recipe.name in refused("join a.mp4")
    assert data(f"{line} --resume --json")["kept"] == 40
    run("join a.mp4")
    assert len(data("info a.mp4 --json")["shots"]) == 40 and not Path("a.mp4.parts").exists()


@measures_memory
def test_many_rows_fit_the_address_space_that_one_does():
    write("rows.csv", "layers.t.text\n" + "".join(f"Guest {number}\n" for number in range(24)))
    run("render worms --set worms.count=1 --size 64x36 --frames 0 --table rows.csv -o {row}.mp4 --jobs 1",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30)))
    assert len(list(Path().glob("*.mp4"))) == 24
