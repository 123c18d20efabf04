"""Other programs read the exports that hold art: assimp the glTF, and Tiled the map with scenery."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from tools import data, pixels, refused, run


def counts_by_assimp(path):
    report = subprocess.check_output(["assimp", "info", path, "-r"], text=True)
    return {name: int(count) for name, count in re.findall(r"^(\w+): +(\d+)$", report, re.M)}


@pytest.mark.parametrize("scene", ["pipes --at 2s", "worms --set worms.style=solid --set worms.count=3"])
def test_assimp_reads_the_meshes_the_materials_and_the_camera(scene):
    run(f"export {scene} -o a.glb")
    counts = counts_by_assimp("a.glb")
    assert counts["Cameras"] == 1 and counts["Meshes"] >= 3 and counts["Materials"] >= 3 and counts["Faces"] > 500


@pytest.mark.parametrize("scene", ["worms", "platform"])
def test_a_flat_scene_has_no_meshes_to_export(scene):
    assert "solid" in refused(f"export {scene} -o a.glb")


@pytest.mark.parametrize("ends, first_joint", [("ball", True), ("round", False), ("flat", False)])
def test_only_ball_ends_are_listed_as_balls(ends, first_joint):
    for pipe in data(f"export pipes --at 1s --set pipes.ends={ends}")["pipes"]:
        balls = [joint["cell"] for joint in pipe["joints"] if joint["type"] == "ball"]
        assert (pipe["cells"][0] in balls) == first_joint


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("scene", ["platform", "platform-night", "platform-canyon"])
def test_tiled_draws_a_map_with_scenery_as_the_level_view_does(scene):
    scene += " --seed 7 --set loop=false --set platform.length=60 --set platform.tile_size=20 --set lens={}"
    run(f"export {scene} --scenery -o art.tmj")
    subprocess.run(["tmxrasterizer", "--hide-layer", "markers", "art.tmj", "tiled.png"], check=True,
                   env=os.environ | {"QT_QPA_PLATFORM": "offscreen"})
    run(f"render {scene} --set platform.view=level --set platform.runner=false --at 0 -o ours.png")
    theirs, ours = pixels("tiled.png"), pixels("ours.png")
    assert theirs.shape == ours.shape
    difference = abs(theirs - ours).max(axis=2)
    assert difference.mean() < 1.5 and (difference > 24).mean() < 0.005

    run(f"export {scene} -o plain.tmj")
    art, plain = ({layer["name"]: layer for layer in json.loads(Path(name).read_text())["layers"]}
                  for name in ("art.tmj", "plain.tmj"))
    assert list(map(bool, art["ground"]["data"])) == list(map(bool, plain["ground"]["data"]))
    assert art["markers"]["objects"] == plain["markers"]["objects"]
    assert any(layer.get("parallaxx", 1) < 1 for layer in art.values())


def test_only_a_map_takes_scenery():
    assert ".tmj" in refused("export platform --scenery -o a.json")
