import json
import random

import numpy as np
import pytest
from tools import KINDS, data, frames, out, pixels, refused, run, write

RANGES = {
    "worms": {"speed": (0.0005, 0.004), "lateral_speed": (0, 0.001), "thickness": (0.005, 0.03), "zoom": (0.6, 2),
              "twistiness": (0.01, 0.04), "scale": (1, 2), "shadow": (0, 1), "segment_length": (0.01, 0.03)},
    "pipes": {"speed": (3, 12), "radius": (0.1, 0.4), "fog": (0, 1), "zoom": (0.7, 2), "yaw": (-60, 60),
              "pitch": (-40, 40), "distance": (4, 30), "fov": (20, 70), "fly_speed": (0.5, 4)},
    "platform": {"speed": (150, 600), "zoom": (0.5, 2), "drift": (0, 2)},
}
BASES = ["worms", "worms --set travel=true", "pipes", "pipes --set pipes.camera=manual", "pipes-endless", "pipes-fly",
         "platform --set travel=true", "platform-hills", "platform-classic --set platform.line_width=9"]


def keyframes(*tables):
    return "".join(f"[[keyframes]]\nat = {json.dumps(at)}\nease = {json.dumps(ease[0] if ease else 'linear')}\n"
                   f"set = {{ {values} }}\n" for at, values, *ease in tables)


def scene(base, *tables, top=""):
    return write("shot.toml", f'extends = "{base}"\n{top}\n{keyframes(*tables)}')


def random_scene(base, seed, eases):
    chance = random.Random(f"{base}{seed}")
    name, _, flags = base.partition(" ")
    kind = name.split("-")[0]
    tables = []
    for tenth in sorted(chance.sample(range(10, 50, 5), 3)):
        values = [f'"{kind}.{key}" = {chance.uniform(*RANGES[kind][key]):.4f}'
                  for key in chance.sample(sorted(RANGES[kind]), 2)]
        if kind != "platform" and chance.random() < 0.5:
            values.append(f'"{kind}.colors" = "{chance.choice(["ember", "moss", "gold"])}", background = "#402030"')
        tables.append((tenth / 10, ", ".join(values), chance.choice(eases)))
    return f"{scene(name, *tables)} {flags} --duration 6s --seed {seed}"


@pytest.mark.slow(but_every=4)
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("base", BASES)
def test_a_frame_alone_equals_the_full_run_at_any_rate(base, seed):
    shot = random_scene(base, seed, ["linear", "in", "step", [0.2, 0.9, 0.4, 1]]) + " --size 128x72"
    full = [line.split()[1:] for line in out(f"hash {shot} --fps 6 --jobs 1").splitlines()]
    for frame in (7, 20, 33):
        assert out(f"hash {shot} --fps 30 --frames {5 * frame}").split()[1:] == full[frame]


@pytest.mark.slow(but_every=4)
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("base", BASES)
def test_a_loop_with_keyframes_has_no_seam(base, seed):
    shot = random_scene(base, seed, ["linear", "out", "in-out"]) + " --loop"
    first, second = frames(f"{shot} --frames 0,1")
    last = frames(f"{shot} --at 5.9999s")[0]
    assert abs(last - first).mean() < 0.1 * abs(second - first).mean() + 0.002


def test_each_key_is_its_own_track_and_the_last_value_holds():
    shot = scene("pipes", (2, '"pipes.yaw" = 90'), (1, '"pipes.distance" = 10', "step"), (4, "pipes.yaw = 180"),
                 top='[pipes]\ncamera = "manual"\ndistance = 20\ntarget = [0, 0, 0]')
    eyes = [json.loads(line)["camera"]["eye"]
            for line in out(f"export {shot} --fps 2 --frames 0,1,2,4,8,19").splitlines()]
    angles, distances = np.radians([0, 22.5, 45, 90, 180, 180]), np.array([20, 20, 10, 10, 10, 10])
    assert np.allclose(eyes, np.transpose([distances * np.sin(angles), 0 * angles, distances * np.cos(angles)]))


def test_a_speed_is_integrated():
    shot = scene("platform", (0, '"platform.speed" = 0'), (4, '"platform.speed" = 600'),
                 (6, '"platform.speed" = 60', "step"))
    runs = [data(f"export {shot} --at {at}")["runner"][0] - 2.5 for at in (2, 4, 6, 9)]
    assert np.allclose(runs, [5, 20, 40, 43])


def test_a_loop_gets_a_closing_keyframe():
    shot = scene("pipes", (0, 'background = "black"'), (2, 'background = "white"'), top="loop = true")
    assert frames(f"{shot} --at 6s --set pipes.zoom=0.2")[0, 0, 0].tolist() == [0x63, 0x63, 0x63, 255]


def test_a_recipe_holds_the_resolved_scene():
    write("base/brand.toml", 'extends = "pipes-orbit"\nbpm = 100\n[pipes]\ncolors = ["red", "gold", "teal"]')
    shot = scene("base/brand.toml", ("4 beats", '"pipes.zoom" = 2', "out"), top='[pipes]\ncolors = ["blue"]')
    run(f"render {shot} --size 64x36 --at '3 beats' -o first.png")
    write("base/brand.toml", "gone")
    run("render first.png -o again.png")
    assert np.array_equal(pixels("first.png"), pixels("again.png"))
    text = out("info first.png")
    assert "extends" not in text and 'colors = ["#0000ff"]' in text and "radius = 0.33" in text and '"1.8s"' in text


def test_a_cycle_of_scenes_is_refused():
    write("a.toml", 'extends = "b.toml"')
    write("b.toml", '\nextends = "./a.toml"')
    assert "b.toml:2:11: error: this makes a cycle: a.toml extends b.toml" in refused("validate a.toml")


def test_the_beats_of_a_loop_stretch_to_whole_frames():
    # 16 beats are 226.77 frames.
    shot = scene("pipes", ("8 beats", 'background = "white"', "step"),
                 top='bpm = 127\nduration = "16 beats"\nloop = true')
    assert len(out(f"hash {shot} --state-only").splitlines()) == 227
    corners = frames(f"{shot} --frames 113,114 --set pipes.zoom=0.2")[:, 0, 0, 0]
    assert corners[0] < 50 and corners[1] > 250


@pytest.mark.parametrize("seconds", [3, 20])
def test_round_time_puts_each_clearing_on_its_cue(seconds):
    shot = f"pipes --set bpm=120 --set 'pipes.round_time={2 * seconds} beats' --duration 10m --fps 10"
    chosen = ",".join(str(10 * seconds * count + step) for count in (1, 2, 25) for step in (-1, 0))
    rounds = [json.loads(line)["round"] for line in out(f"export {shot} --frames {chosen}").splitlines()]
    assert rounds == [0, 1, 1, 2, 24, 25]


@pytest.mark.parametrize("base, tables, line, words", [
    ("pipes", [(2, '"pipes.zoom" = 2'), (1, '"pipes.zoom" = 3')], 8, "order of time"),
    ("pipes", [(2, '"pipes.zoom" = 2'), (2, '"pipes.zoom" = 3')], 8, "two keyframes at 2s"),
    ("pipes", [(2, '"pipes.zoom" = 9')], 6, "0.2 to 5"),
    ("pipes", [(2, '"pipes.fog" = 1', [0.3, 2.5, 0.6, 1])], 5, "overshoots"),
    ("pipes", [(2, '"pipes.fog" = 1', "bouncy")], 5, "in-out"),
    ("pipes", [(2, '"pipes.joints" = "ball"')], 6, "only numbers and colours"),
    ("pipes", [(2, "zoom = 2")], 6, '"pipes.zoom"'),
    ("pipes", [("2 beats", '"pipes.zoom" = 2')], 4, "bpm"),
    ("pipes", [(2, 'background = "transparent"')], 6, "alpha"),
    ("pipes-endless", [(40, '"pipes.zoom" = 2')], 4, "past the end of the loop"),
    ("platform", [(2, '"platform.range" = 2')], 3, "tiles style"),
    ("worms-ink", [(2, '"worms.twistiness" = 0.1')], None, "both events and keyframes"),
    ("worms", [(2, '"worms.count" = 10000, "worms.segments" = 2000'), (3, '"worms.count" = 1')], None,
     "past the limit"),
])
def test_a_wrong_keyframe_gets_a_located_message(base, tables, line, words):
    message = refused(f"render {scene(base, *tables)} -o shot.mp4")
    assert words in message and (line is None or f"shot.toml:{line}:" in message)


@pytest.mark.parametrize("kind", KINDS)
def test_export_prints_a_line_for_each_frame_of_a_stride(kind):
    lines = [json.loads(line) for line in out(f"export {kind} --frames 0-299:100").splitlines()]
    assert [line.pop("frame") for line in lines] == [0, 100, 200]
    assert lines[2].pop("time") == pytest.approx(20 / 3) and lines[2] == data(f"export {kind} --at 20/3s")


def test_a_strip_shows_each_chosen_frame_in_order():
    shot = scene("pipes", (1, 'background = "#ff0000"', "step"), (2, 'background = "#00ff00"', "step"),
                 (3, 'background = "#0000ff"', "step"), top="[pipes]\nzoom = 0.2")
    run(f"render {shot} --frames 30-119:30 --strip strip.png")
    strip = pixels("strip.png")[:, :, :3].reshape(-1, 3)
    places = [np.flatnonzero((strip == 255 * primary).all(axis=1)) for primary in np.eye(3)]
    assert min(map(len, places)) > 10_000 and places[0][0] < places[1][0] < places[2][0]
