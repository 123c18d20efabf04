import csv
import itertools
from fractions import Fraction

import numpy as np
import pytest
from tools import ROOT, data, frames, out, write

PRESSES = ("--set 'worms.events=[{at=0.5, keys=\"QQEERTYW\"}, {at=1.5, keys=\"AAAADFGHSS\"},"
           " {at=2, keys=\"qqq\"}]'")


def worms(line):
    return [np.array(worm["joints"]) for worm in data(f"export {line}")["worms"]]


@pytest.mark.parametrize("name, flags", [("worms.csv", ""), ("worms-keys.csv", PRESSES)])
def test_classic_matches_the_libnoise_example(name, flags):
    rows = list(csv.DictReader((ROOT / "tests/reference" / name).open()))
    assert len(rows) > 100
    for tick, group in itertools.groupby(rows, lambda row: row["tick"]):
        state = worms(f"worms-classic --at {tick}/60s {flags}")
        for row in group:
            expected = [float(row[key]) for key in ("x", "y", "half_width")]
            assert state[int(row["worm"])][int(row["joint"])] == pytest.approx(expected, abs=1e-9, rel=0)


def test_seeds_share_no_worm_and_a_new_worm_moves_no_other():
    write("plain.toml", 'kind = "worms"')
    heads = [{tuple(worm[0]) for worm in worms(f"plain.toml --seed {seed}")} for seed in (1, 2, 65537)]
    assert len(set.union(*heads)) == 3 * 32
    for scene in ("plain.toml", "worms"):
        few, more = (worms(f"{scene} --at 3s --set worms.count={count}") for count in (5, 6))
        assert np.array_equal(few, more[:5])


def test_times_between_ticks_are_interpolated():
    before, between, after = (worms(f"worms-classic --at {Fraction(n, 120)}s")[0][0] for n in (60, 61, 62))
    assert between == pytest.approx((before + after) / 2, abs=1e-15)


def test_a_ramp_runs_evenly_from_the_old_value_to_the_new():
    ramp = "--set worms.thickness=0.01 --set 'worms.events=[{at=1, over=2, set={thickness=0.03}}]'"
    widths = [worms(f"worms-classic {ramp} --at {at}")[0][28][2] for at in (0.5, 1, 1.5, 2.005, 3, 4)]
    assert widths == pytest.approx([0.01, 0.01, 0.015, 0.02005, 0.03, 0.03])


def test_presses_stop_at_their_limits():
    presses = "--set 'worms.events=[{at=0, keys=\"" + "T" * 30 + "A" * 50 + "\"}]'"
    state = worms(f"worms-classic {presses}")
    assert len(state) == 1 and state[0][28][2] == 16 / 256


@pytest.mark.parametrize("edges", ["clamp", "wrap"])
def test_heads_stay_in_the_view(edges):
    heads = np.array([worm[0] for worm in worms(f"worms-classic --size 200x100 --at 5m --set worms.edges={edges}")])
    assert (abs(heads[:, 0]) <= 2).all() and (abs(heads[:, 1]) <= 1).all()
    assert (abs(heads[:, :2]) == [2, 1]).any() == (edges == "clamp")


@pytest.mark.parametrize("edges", ["clamp", "wrap"])
def test_pixels_lie_where_the_exported_joints_say(edges):
    scene = f"worms-classic --at 4s --set worms.edges={edges} --set worms.count=12"
    covered = frames(f"{scene} --transparent", "640x640")[0, :, :, 3]
    centres = np.arange(640) + 0.5
    outside = np.full(covered.shape, np.inf)
    for worm in worms(scene):
        for joint in np.concatenate([worm, (worm[1:] + worm[:-1]) / 2]):
            dx, dy = centres - 320 * (1 + joint[0]), centres - 320 * (1 - joint[1])
            if edges == "wrap":
                dx, dy = (dx + 320) % 640 - 320, (dy + 320) % 640 - 320
            # Only the pixels near a joint can be within 2 of its edge.
            columns, rows = (np.flatnonzero(abs(along) < 320 * joint[2] + 3) for along in (dx, dy))
            near = np.ix_(rows, columns)
            outside[near] = np.minimum(outside[near], np.hypot(dx[columns], dy[rows, None]) - 320 * joint[2])
    assert (outside < -1.5).sum() > 5000
    assert covered[outside < -1.5].min() >= 240, "a hole or a fold"
    assert covered[outside > 2].max() == 0, "a spike"


@pytest.mark.parametrize("size", ["320x180", "180x320"])
@pytest.mark.parametrize("at", ["0", "10m"])
def test_the_default_fills_the_frame_evenly(size, at):
    covered = frames(f"worms --transparent --at {at}", size)[0, :, :, 3]
    ninths = [part.mean() for band in np.array_split(covered, 3) for part in np.array_split(band, 3, axis=1)]
    assert min(ninths) > 0.5 * covered.mean() > 15


def test_white_worms_on_transparency_leave_no_trace_on_white():
    frame = frames("worms --at 3s --transparent --set worms.colors=white --set worms.style=flat", "640x360")[0]
    alpha = frame[:, :, 3:] / 255
    assert ((alpha > 0) & (alpha < 1)).sum() > 5000
    assert (np.round(frame[:, :, :3] * alpha + 255 * (1 - alpha)) == 255).all()


def test_a_shadow_darkens_other_worms_but_adds_nothing_to_transparency():
    shaded, plain = (frames(f"worms --at 3s --transparent --set worms.shadow={dark}")[0] for dark in (1, 0.001))
    assert (shaded[:, :, 3] == plain[:, :, 3]).all()
    assert shaded[:, :, :3].sum() < plain[:, :, :3].sum()


def test_a_small_render_shows_the_same_motion():
    assert len({out(f"hash worms --state-only --at 9s --size {size}") for size in ("16x9", "4k")}) == 1


def test_zoom_and_pan_show_a_part_of_a_larger_frame():
    whole = frames("worms --at 3s", "640x360")[0]
    part = frames("worms --at 3s --set worms.zoom=2 --set worms.pan=[-0.5,0.25]", "320x180")[0]
    assert abs(part - whole[45:225, 70:390]).mean() < 0.2
