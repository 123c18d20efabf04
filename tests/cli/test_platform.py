import csv
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from tools import ROOT, data, frames, pixels, refused, run


@pytest.mark.parametrize("row", list(csv.DictReader((ROOT / "tests/reference/platform.csv").open())))
def test_classic_matches_flash(row):
    points = data(f"export platform-classic --seed {row['seed']} --set platform.column={row['column']}")["points"]
    assert points == [[1, 300]] + [[11 + 10 * i, 300 * int(row[f"row{i // 4 * 4}"]) / 255] for i in range(100)]


def test_the_line_lies_where_its_points_say():
    x, y = np.array(data("export platform-classic")["points"]).T
    run("render platform-classic -o line.png")
    ink = (255 - pixels("line.png")[:, 12:, 0]) / 255
    assert ink.shape == (700, 888) and ink.sum(axis=0).min() > 0.99
    middles = (ink * (np.arange(700) + 0.5)[:, None]).sum(axis=0) / ink.sum(axis=0)
    assert middles == pytest.approx(np.interp(np.arange(12, 900) + 0.5, x, y), abs=0.6)


def test_a_ridge_lies_where_its_points_say():
    scene = "platform-hills --set platform.layers=1 --at 3s"
    x, y = np.array(data(f"export {scene}")["ridges"][0])[1:-1].T
    sky = (255 - frames(f"{scene} --transparent", "1920x1080")[0, :, :, 3]).sum(axis=0) / 255
    assert np.interp(x, np.arange(1920) + 0.5, sky) == pytest.approx(y, abs=0.3)


def exported_map(flags):
    run(f"export platform {flags} -o level.tmj")
    level = json.loads(Path("level.tmj").read_text())
    layers = {layer["name"]: layer for layer in level["layers"]}
    return level, np.reshape(layers["ground"]["data"], (level["height"], level["width"])) != 0, layers


def has_route(level, solid, layers):
    """Searches the tiles that can be stood on, knowing only the map."""
    limits = {each["name"]: each["value"] for each in level["properties"]}
    spots = {each["name"]: (int(each["x"] // level["tilewidth"]), int(each["y"] // level["tileheight"]))
             for each in layers["markers"]["objects"]}
    floors = {(x, y + 1) for y, x in np.argwhere(solid[1:] & ~solid[:-1])}
    reached = [spots["spawn"]] if spots["spawn"] in floors else []
    for x, y in reached:
        for to_x in range(x + 1, x + limits["jump_gap"] + 2):
            for to_y in range(y - limits["jump_height"], level["height"]):
                clear = not solid[:min(y, to_y), x:to_x + 1].any() if (to_x, to_y) in floors else False
                if clear and (to_x, to_y) not in reached:
                    reached.append((to_x, to_y))
    return spots["goal"] in reached and spots["goal"][0] > 0.9 * level["width"]


@pytest.mark.slow(but_every=4)
@pytest.mark.parametrize("first", range(0, 200, 50))
def test_every_level_has_a_route(first):
    for seed in range(first, first + 50):
        limits = f"--set platform.jump_height={1 + seed % 5} --set platform.jump_gap={1 + seed % 7}"
        level, solid, layers = exported_map(f"--seed {seed} {limits if seed % 2 else ''}")
        assert has_route(level, solid, layers), seed
        assert not solid.any(axis=0).all(), "the level has no gap"
    solid[:, 100:110] = False
    assert not has_route(level, solid, layers), "the checker cannot fail"


def test_tiled_draws_the_same_ground_as_the_wide_picture():
    flags = "--seed 7 --set platform.length=120 --set platform.tile_size=40"
    _, solid, _ = exported_map(flags)
    subprocess.run(["tmxrasterizer", "--hide-layer", "markers", "level.tmj", "tiled.png"], check=True,
                   env=os.environ | {"QT_QPA_PLATFORM": "offscreen"})
    run(f"render platform {flags} --set platform.view=level --set platform.scenery=false"
        " --set platform.runner=false --transparent --at 0 -o ours.png")
    theirs, ours = (pixels(name)[:, :, 3] > 127 for name in ("tiled.png", "ours.png"))
    assert theirs.shape == ours.shape == (1080, 4800)
    assert (theirs[20::40, 20::40] == solid).all() and (ours[20::40, 20::40] == solid).all()
    # Ours has round corners.
    assert (theirs != ours).sum() < 0.003 * theirs.sum()


def test_the_scrolling_ground_and_runner_lie_where_the_state_says():
    scene = "platform --at 100.3s --set platform.scenery=false"
    state = data(f"export {scene}")
    bare, whole = (frames(f"{scene} --transparent --set platform.runner={shown}", "640x360")[0, :, :, 3]
                   for shown in ("false", "true"))
    for index, (bottom, top) in enumerate(state["columns"]):
        x = int((state["first_column"] + index + 0.5 - state["left"]) * 20)
        if 0 <= x < 640:
            assert list(bare[::-1, x][10::20] == 255) == [bottom <= row < top for row in range(18)]
    y, x = np.nonzero(whole != bare)
    assert x.mean() == pytest.approx((state["runner"][0] - state["left"]) * 20, abs=3)
    assert y.max() == pytest.approx(360 - state["runner"][1] * 20, abs=3)


def test_scrolling_is_finer_than_a_pixel():
    scene = "platform --set platform.scenery=false --set platform.runner=false --transparent --set platform.speed=60"
    edge = frames(f"{scene} --set start=30s --duration 0.3s")[:, -1, :, 3]
    assert 0 < abs(np.diff(edge, axis=0)).max(axis=1).min() and abs(np.diff(edge, axis=0)).max() < 60


def test_a_theme_never_moves_the_ground():
    maps = [exported_map(f"--set platform.theme={theme}")[1] for theme in ("meadow", "desert", "night")]
    assert np.array_equal(maps[0], maps[1]) and np.array_equal(maps[0], maps[2])


def test_only_tiles_have_a_level():
    assert '"tiles"' in refused("export platform-hills -o level.tmj")


def test_a_map_holds_its_seed_its_version_and_a_box_for_each_tile():
    run("export platform --seed 3 -o '{scene}{seed}.tmj'")
    level = json.loads(Path("platform3.tmj").read_text())
    assert {"name": "seed", "type": "string", "value": "3"} in level["properties"] and level["tiledversion"]
    boxes = {tile["id"] + 1: tile["objectgroup"]["objects"][0] for tile in level["tilesets"][0]["tiles"]}
    assert set(level["layers"][0]["data"]) == {0, *boxes}
    assert {(box["x"], box["y"], box["width"], box["height"]) for box in boxes.values()} == {(0, 0, 60, 60)}


def test_padding_repeats_each_tiles_edge_and_changes_nothing_in_tiled():
    for name, flag in (("plain", ""), ("padded", "--tile-padding 2")):
        run(f"export platform --set platform.length=30 {flag} -o {name}.tmj")
        subprocess.run(["tmxrasterizer", f"{name}.tmj", f"{name}.png"], check=True,
                       env=os.environ | {"QT_QPA_PLATFORM": "offscreen"})
    assert np.array_equal(pixels("plain.png"), pixels("padded.png"))
    tiles = [np.pad(tile, ((2, 2), (2, 2), (0, 0)), "edge") for tile in np.hsplit(pixels("plain-tiles.png"), 3)]
    assert np.array_equal(np.hstack(tiles), pixels("padded-tiles.png"))


@pytest.mark.parametrize("colors", [["#0b1f3a", "#ff4f79"], ["#264653", "#2a9d8f", "#e9c46a", "#f4a261", "#e76f51"]])
def test_a_theme_holds_the_colours_that_it_is_derived_from_in_any_order(colors):
    shown = frames(f"platform --at 5s --set platform.colors={','.join(colors)}", "640x360")
    assert (shown == frames(f"platform --at 5s --set platform.colors={','.join(colors[::-1])}", "640x360")).all()
    # The deep earth is the end of a gradient, just below the frame.
    for color in colors:
        assert abs(shown[0, :, :, :3] - list(bytes.fromhex(color[1:]))).max(axis=2).min() <= 5


@pytest.mark.parametrize("scene", ["platform", "platform-hills", "platform-night"])
def test_zoom_and_pan_show_a_part_of_a_larger_frame(scene):
    whole = frames(f"{scene} --at 3s", "640x360")[0]
    part = frames(f"{scene} --at 3s --set platform.zoom=2 --set platform.pan=[-240,90]", "320x180")[0]
    assert abs(part - whole[60:240, 80:400]).mean() < 0.2
