import numpy as np
import pytest
from tools import ROOT, data, frames


def cells(state):
    return [pipe["cells"] for pipe in state["pipes"]]


def test_classic_pipes_grow_end_stay_and_reset():
    small = "pipes-classic --set pipes.max_length=20 --set pipes.pipes_per_round=3"
    states = [data(f"export {small} --at {step}/40s") for step in (0, 19, 20, 59, 60)]
    assert [[len(pipe) for pipe in cells(state)] for state in states] == [[1], [20], [20, 1], [20] * 3, [1]]
    assert [state["round"] for state in states] == [0, 0, 0, 0, 1]
    assert all(states[3]["pipes"][0][field] == states[1]["pipes"][0][field] for field in ("color", "cells"))
    assert cells(states[4]) != cells(states[0]) and states[0]["grid"] == [79, 49, 29]
    assert len({pipe["color"] for pipe in states[3]["pipes"]}) == 3


@pytest.mark.parametrize("grid", ["1x1x1", "2x2x2", "40x3x1"])
def test_small_grids_draw(grid):
    assert frames(f"pipes --transparent --set pipes.grid={grid} --set pipes.zoom=1 --at 0.9s")[0, :, :, 3].any()


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("camera", ["front", "random", "orbit"])
def test_pixels_lie_where_the_exported_cells_say(camera):
    scene = f"pipes --at 3.04s --set pipes.camera={camera} --set pipes.joints=ball --set pipes.fittings=0"
    state = data(f"export {scene} --size 640x360")
    covered = frames(f"{scene} --transparent", "640x360")[0, :, :, 3]
    view = {key: np.array(value) for key, value in state["camera"].items()}
    y, x = np.mgrid[:360, :640] + 0.5
    inside = np.zeros(covered.shape, bool)
    near = inside.copy()
    for pipe in map(np.array, cells(state)):
        for point in np.concatenate([pipe, (pipe[1:] + pipe[:-1]) / 2]):
            offset = point - view["eye"]
            scale = view["focal_length"] / (offset @ view["forward"])
            away = np.hypot(x - 320 - offset @ view["right"] * scale, y - 180 + offset @ view["up"] * scale)
            inside |= away < 0.2 * scale - 1
            near |= away < (0.65 if (point == pipe[-1]).all() else 0.42) * scale + 1
    assert inside.sum() > 5000
    assert covered[inside].min() == 255, "a crack"
    assert covered[~near].max() == 0


def test_fov_is_the_angle_across_the_short_side():
    camera = data("export pipes --set pipes.camera=manual --set pipes.fov=90 --size 800x600")["camera"]
    assert camera["focal_length"] == pytest.approx(300)


@pytest.mark.slow(but_every=2)
@pytest.mark.parametrize("scene", ["pipes-fly", "pipes-endless"])
def test_nothing_pops(scene):
    shown = frames(f"{scene} --fps 240 --frames 1200-1320", "240x135")
    steps = abs(np.diff(shown, axis=0)).mean(axis=(1, 2, 3))
    assert 0 < steps.min() and (steps[1:] < 2 * steps[:-1] + 0.01).all()


def test_the_tip_grows_between_cells():
    scene = "pipes --set pipes.speed=1 --set pipes.concurrent=3 --set start=4s --duration 1s --transparent"
    growth = np.diff(frames(f"{scene} --fps 20", "640x360")[:, :, :, 3].sum(axis=(1, 2)))
    assert growth.min() > 0 and growth.max() < 0.15 * growth.sum()


def test_the_default_fills_the_frame_and_then_fades():
    shown = frames("pipes --transparent --fps 5")[:, :, :, 3].mean(axis=(1, 2)) / 255
    assert shown[0] > 0 and shown[30] > 0.5 and shown[-1] < shown[40] / 2


def test_the_look_moves_no_pipe():
    look = "--set pipes.colors=random --set pipes.joints=ball --set pipes.camera=orbit --set pipes.fittings=1"
    assert cells(data("export pipes --at 25s")) == cells(data(f"export pipes --at 25s {look}"))


def test_the_grid_follows_the_aspect_ratio():
    assert [data(f"export pipes --size {size}")["grid"] for size in ("4k", "90x160")] == [[21, 12, 12], [12, 21, 12]]


def test_a_dissolve_has_the_same_pattern_at_any_size():
    scene = f"{ROOT}/tests/goldens/close.toml --set pipes.transition=dissolve --transparent --at 4.4s"
    small, large = (frames(scene, size)[0, :, :, 3] for size in ("320x180", "960x540"))
    assert abs(small - large[1::3, 1::3]).sum() < 0.15 * small.sum()
