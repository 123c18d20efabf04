"""Shared pictures and copied segments change no byte. A row that is rendered alone shares nothing."""

import json
import random
import signal
from pathlib import Path

import numpy as np
import pytest
from tools import data, decode, ffmpeg, frames, pixels, probe, refused, run, saved, start, wait_until, write

SMALL = {"size": "96x56", "fps": 4, "duration": 2}
SCENES = [
    {"extends": "pipes-studio"},
    {"extends": "worms"},
    {"extends": "platform-dusk"},
    {"extends": "pipes-maze", "pipes": {"avoid": "words"}},
    {"extends": "pipes-maze", "pipes": {"fill": "box"}},
    {"extends": "pipes-backlit", "lens": {"shutter": 180, "shutter_samples": 2}},
    {"shots": [{"scene": "worms-spectrum", "duration": 1}, {"scene": "pipes", "duration": 1, "transition": "fade"}]},
]
EXTRAS = [
    {},
    {"lens": {"shutter": 300, "shutter_samples": 3, "bloom": 1}},
    {"background": "transparent"},
    {"react": [{"key": "layers.words.height", "amount": 0.1}]},
    {"react": [{"key": "lens.vignette", "amount": 0.5}]},
    {"keyframes": [{"at": 1, "set": {"layers.words.z": -1}}]},
]
COLUMNS = {
    "layers.words.text": ["Ann", "Bo and Cy", "D"],
    "layers.box.width": [0.9, 1.4],
    "layers.box.z": [0, 1, -1],
    "audio": ["a.wav", "b.wav"],
    "stamp": ["true", "false"],
    "video.interlace": ["none", "tff"],
    "seed": [1, 2],
    "at": [0.5, 1],
    "lens.exposure": [0, 1],
}
LAYERS = {
    "box": {"panel": "navy", "opacity": 0.4, "blur": 0.02, "width": 1, "height": 0.8},
    "words": {"text": "x", "height": 0.2},
}


@pytest.fixture
def sounds():
    ffmpeg("-f lavfi -i 'aevalsrc=sin(900*t)*abs(sin(2.3*t)):d=9' a.wav")
    ffmpeg("-f lavfi -i 'aevalsrc=sin(500*t)*abs(cos(1.1*t)):d=9' b.wav")


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.slow(but_every=14)
@pytest.mark.parametrize("seed", range(14))
def test_a_tables_rows_are_what_they_would_be_alone(seed, sounds):
    chance = random.Random(seed)
    keys = SCENES[seed % len(SCENES)] | chance.choice(EXTRAS) | SMALL | {"layers": LAYERS, "audio": "a.wav", "at": 1}
    columns = ["layers.words.text", *chance.sample(list(COLUMNS)[1:], 2)]
    if "background" in keys:
        columns = [name for name in columns if name != "video.interlace"]
    rows = [f"{row}," + ",".join(str(chance.choice(COLUMNS[name])) for name in columns) for row in range(5)]
    video = "webm" if "background" in keys else "mp4"

    def render(folder, some, flags=""):
        write("rows.csv", "\n".join([",".join(["name", *columns]), *some]))
        run(
            f"render {saved(keys)} --table rows.csv --segment 1s {flags} -o '{folder}/{{name}}.{video}' "
            f"-o '{folder}/{{name}}/' -o '{folder}/{{name}}.png'"
        )

    for row in rows:
        render("alone", [row])
    render("shared", rows, f"--jobs {chance.choice([1, 2, 7])}")
    assert contents("shared") == contents("alone")
    for path in chance.sample(sorted(contents("shared")), 15):
        Path("shared", path).unlink()
    render("shared", rows, "--resume")
    assert contents("shared") == contents("alone")


@pytest.mark.slow(but_every=2)
@pytest.mark.parametrize(
    "flags, pictures",
    [
        ("", 8),
        ("--set pipes.avoid=t", 24),
        ("--set layers.t.z=-1", 24),
        ("--seeds 1,2", 16),
        ("--vary audio=a.wav,b.wav", 8),
        ("--vary audio=a.wav,b.wav --set 'react=[{key=\"pipes.radius\", amount=0.1}]'", 16),
    ],
)
def test_the_dry_run_and_the_report_know_what_is_shared(flags, pictures, sounds):
    line = (
        f"render pipes-maze --size 96x54 --fps 4 --duration 2 --set layers.t.text=x --vary layers.t.text=a,b,c {flags} "
        "-o '{row}-{seed}.mp4' --json"
    )
    assert data(f"{line} --dry-run")["pictures"] == data(line)["pictures"] == pictures


LOOP = {"kind": "worms", "size": "96x54", "fps": 10, "duration": 2.4, "loop": True, "repeat": 5, "start": 0.7}
CLOCK = {"countdown": 4, "height": 0.4}
REPEATS = [
    # What is added, and the pictures and the frames that are then drawn of 120.
    ({}, 24, 24),
    ({"layers": {"a": CLOCK}}, 24, 64),
    (
        {
            "layers": {"a": {"panel": "red", "opacity": 0.5, "show": [9.7, 20]}},
            "lens": {"shutter": 360, "shutter_samples": 2},
        },
        24,
        48,
    ),
    ({"layers": {"a": {"captions": "a.lrc", "height": 0.3}}}, 24, 32),
    ({"stamp": True}, 24, 120),
    ({"layers": {"a": {"spectrum": 9}}, "audio": "a.wav"}, 24, 120),
    ({"layers": {"a": CLOCK}, "audio": "a.wav", "react": [{"key": "layers.a.scale", "amount": 1}]}, 24, 120),
    ({"layers": {"a": CLOCK | {"z": -1}}}, 64, 64),
    ({"audio": "a.wav", "react": [{"key": "worms.thickness", "amount": 0.05}]}, 120, 120),
]


@pytest.mark.slow(but_every=12)
@pytest.mark.parametrize("keys, pictures, drawn", REPEATS, ids=range(len(REPEATS)))
def test_a_repeated_loop_draws_only_what_differs(keys, pictures, drawn, sounds):
    write("a.lrc", "[00:05.00]Words\n[00:05.50]\n")
    scene = saved(LOOP | keys)
    line = f"render {scene} --segment 0.9s --json"
    guess, result = data(f"{line} -o a.mov --dry-run"), run(f"{line} -o a.mov --progress json")
    for report in (guess, json.loads(result.stdout)):
        assert (report["frames"], report["pictures"], report["copied"]) == (120, pictures, 120 - drawn)
    assert json.loads(result.err.splitlines()[-1])["total"] == drawn

    # Frames with gaps between them share nothing, nor does a stream. In ProRes each frame stands alone.
    whole = decode("a.mov")
    for first in (0, 1):
        assert data(f"{line} --frames {first}-119:2 -o half.mov")["pictures"] == 60
        assert np.array_equal(decode("half.mov"), whole[first::2])
    run(f"render {scene} -o f/")
    assert np.array_equal([pixels(path) for path in sorted(Path("f").iterdir())], frames(scene, "96x54"))
    for shard in ("3/3", "1/3", "2/3"):
        run(f"{line} -o b.mov --shard {shard} --jobs 7")
    run("join b.mov")
    assert Path("b.mov").read_bytes() == Path("a.mov").read_bytes()


@pytest.mark.slow(but_every=4)
@pytest.mark.parametrize("name, loop", [("a.mp4", 2.3), ("a.webm", 0.7), ("a.mp4 --codec h265", 3), ("a.mp4", 0.1)])
def test_copied_segments_play_and_seek_evenly(name, loop):
    run(f"render worms --size 128x72 --fps 10 --duration {loop} --loop --repeat 30 --segment 1s -o {name}")
    name, lap = name.split()[0], round(10 * loop)
    times = [float(frame["pts_time"]) for frame in probe(name)["frames"]]
    assert times == pytest.approx(np.arange(30 * lap) / 10, abs=1e-3)
    shown = np.frombuffer(ffmpeg(f"-i {name} -f rawvideo -"), np.uint8).reshape(30, lap, -1)
    assert (shown[20:] == shown[:10]).all()
    sought = ffmpeg(f"-ss {(27 * lap + lap // 2) / 10 - 0.01} -i {name} -frames 1 -f rawvideo -")
    assert sought == shown[27, lap // 2].tobytes()


def test_a_copy_whose_original_is_missing_cannot_be_joined():
    line = f"render {saved(LOOP)} -o a.mp4 --shard"
    run(f"{line} 2/2")
    assert "00000.segment: error: this segment is missing" in refused("join a.mp4")


@pytest.mark.slow
def test_a_killed_run_that_shares_resumes_to_the_same_bytes():
    scene = saved(LOOP | {"size": "320x180", "duration": 12, "repeat": 3, "layers": {"a": CLOCK | {"countdown": 20}}})
    line = f"render {scene} --vary layers.a.color=red,lime --segment 1s -o"
    run(line, "whole/{row}.mp4")
    process = start(line, "cut/{row}.mp4")
    wait_until(lambda: Path("cut/2.mp4.parts/00014.segment").exists(), process)
    process.send_signal(signal.SIGKILL)
    process.wait()
    assert "kept" in run(line, "cut/{row}.mp4", "--resume").err
    assert contents("cut") == contents("whole")
