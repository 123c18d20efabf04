"""Studio light and the passes, held to an independent ray cast of the exported geometry."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from ray_cast import World
from tools import KINDS, data, ffmpeg, files, frames, out, pixels, refused, run

SIZE = 960, 540
SHOTS = {
    "wall": "pipes-studio --at 2.3s --set lens.vignette=0",
    "floor": "pipes-clay --at 3.1s --set lens.vignette=0",
    "classic": "pipes --at 0.8s --set pipes.fittings=0 --set pipes.grid_side=6 --set pipes.grid_depth=4",
    "flight": "pipes-dream --at 5s --set pipes.pipes_per_round=6",
}


def floats(path, layout="grayf32le"):
    planes = np.frombuffer(ffmpeg(f"-i {path} -f rawvideo -pix_fmt {layout} -"), "<f4").reshape(-1, *SIZE[::-1])
    return planes[0] if len(planes) == 1 else np.stack([planes[2], planes[0], planes[1]], -1)


def ids_in(path):
    assert Path(path).read_bytes()[24:26] == b"\x10\0", "16 bits of grey"
    return np.array(Image.open(path)).astype(int)


def world_and_pixels(shot, count):
    world = World(data(f"export {shot} --size 960x540"), *SIZE)
    chance = np.random.default_rng(1)
    return world, chance.integers(SIZE[0], size=count), chance.integers(SIZE[1], size=count)


@pytest.mark.slow(but_every=2)
@pytest.mark.parametrize("shot", SHOTS.values(), ids=SHOTS)
def test_ids_depths_and_normals_are_those_of_a_ray_cast(shot):
    run(f"render {shot} --size 960x540 --pass id=id.png --pass depth=depth.exr --pass normal=normal.exr")
    world, xs, ys = world_and_pixels(shot, 3000)
    ids, depths, normals, _ = world.look(xs, ys)
    agrees = ids_in("id.png")[ys, xs] == ids
    assert (ids > 0).sum() > 100 and (~agrees).sum() < 0.04 * (ids > 0).sum()
    # Flat faces cut a little inside a round pipe, which shows most at its outline.
    depth_errors = abs(floats("depth.exr")[ys, xs] - depths)
    assert np.quantile(depth_errors[agrees & (ids > 0)], 0.9) < 0.03 and depth_errors[agrees & (ids == 0)].max() < 1e-3
    own = floats("normal.exr", "gbrpf32le")[ys, xs]
    assert np.quantile(np.linalg.norm(own - normals, axis=1)[agrees & (ids > 0)], 0.9) < 0.1
    assert np.allclose(own[agrees & (ids == 0)], normals[agrees & (ids == 0)], atol=1e-4)
    assert np.allclose(np.linalg.norm(own[agrees & (depths > 0)], axis=1), 1, atol=1e-4)


@pytest.mark.slow(but_every=4)
@pytest.mark.parametrize("softness", [0, 0.2])
@pytest.mark.parametrize("shot", ["wall", "floor"])
def test_shadows_fall_where_a_ray_cast_puts_them(shot, softness):
    shot = f"{SHOTS[shot]} --set pipes.softness={softness}"
    world, xs, ys = world_and_pixels(shot, 1500)
    ids, _, _, points = world.look(xs, ys)
    light = world.light_reaching(points[ids == 0], softness)
    picture = frames(shot, "960x540")[0][ys, xs, 1][ids == 0]
    assert (light < 0.5).sum() > 25 and np.corrcoef(light, picture)[0, 1] > 0.88
    alpha = frames(f"{shot} --transparent", "960x540")[0][ys, xs][ids == 0]
    assert np.corrcoef(light, alpha[:, 3])[0, 1] < -0.88 and np.quantile(alpha[:, :3], 0.99) == 0


def test_pipes_shade_each_other_and_not_themselves():
    shot = "pipes-studio --at 6s --set pipes.colors=white --set pipes.finish=clay --set pipes.softness=0"
    world, xs, ys = world_and_pixels(shot, 2500)
    ids, _, normals, points = world.look(xs, ys)
    facing = (ids > 0) & (normals @ world.state["light"] > 0.75)
    light = world.light_reaching((points + 0.01 * normals)[facing], 0)
    level = frames(shot, "960x540")[0][ys, xs, 0][facing]
    assert (light == 0).sum() > 15 and np.quantile(level[light == 0], 0.85) < np.quantile(level[light == 1], 0.03)


def test_yellow_stays_yellow():
    picture = Image.fromarray(frames("pipes-studio --at 5s --set pipes.colors=#ffd200 --set pipes.backdrop=none "
                                     "--transparent", "480x270")[0].astype(np.uint8))
    hues = np.array(picture.convert("RGB").convert("HSV"))[np.array(picture)[:, :, 3] == 255, 0] * 360.0 / 255
    # Its own hue is 49 degrees. Shade may lean towards amber, but never towards olive.
    assert 36 < np.quantile(hues, 0.02) and np.quantile(hues, 0.98) < 52


@pytest.mark.parametrize("scene", ["pipes-studio", "pipes-neon", "pipes-copper"])
def test_the_regions_of_a_very_large_frame_show_no_seam(scene):
    # A region ends at 4,096 pixels, where this puts the busy middle of the picture.
    picture = frames(f"{scene} --at 6s --set pipes.grid=[14,8,3] --set pipes.zoom=4", "8192x128")[0]
    steps = abs(np.diff(picture[:, 4076:4116], axis=1)).mean((0, 2))
    assert 0 < steps[19] < 1.5 * max(*steps[16:19], *steps[20:23])


@pytest.mark.parametrize("kind", KINDS)
def test_ids_cover_what_is_drawn_and_ignore_the_lens(kind):
    scene = f"render {kind} --size 320x180 --at 3s --transparent"
    run(f"{scene} --set antialias=false -o picture.png --pass id=id.png")
    run(f"{scene} --stamp --set lens.shutter=360 --set lens.bloom=1 --pass id=blurred.png")
    ids = ids_in("id.png")
    assert np.array_equal(ids, ids_in("blurred.png"))
    assert np.mean((ids > 0) != (pixels("picture.png")[:, :, 3] > 127)) < 0.02
    owners = data(f"export {kind} --at 3s").get(kind)
    assert set(ids.flat) - {0} <= ({each["id"] for each in owners} if owners else {1, 2, 3, 4, 5, 10, 11, 12})


def test_a_worms_id_lies_along_its_joints():
    scene = "worms --size 640x360 --at 2s --set worms.count=3 --set worms.edges=clamp"
    run(f"render {scene} --pass id=id.png")
    ids = ids_in("id.png")
    for worm in data(f"export {scene}")["worms"]:
        found = [ids[int(180 - 180 * y), int(320 + 180 * x)] for x, y, _ in worm["joints"][5:-5]
                 if abs(x) < 1.77 and abs(y) < 1]
        assert np.median(found) == worm["id"]


def test_an_endless_pipe_keeps_its_id():
    states = [json.loads(line) for line in out("export pipes-endless --set loop=false --frames 0-90:15").splitlines()]
    for before, after in zip(states, states[1:]):
        owners = {tuple(cell): pipe["id"] for pipe in before["pipes"] for cell in pipe["cells"][5:]}
        assert all(owners.get(tuple(cell), pipe["id"]) == pipe["id"] for pipe in after["pipes"]
                   for cell in pipe["cells"])
        assert [pipe["id"] for pipe in after["pipes"]] == sorted(pipe["id"] for pipe in after["pipes"])


def test_passes_resume_and_shard_like_frames_and_hold_their_recipe():
    scene = ("render pipes-clay --size 96x54 --frames 50-57 -o {0}/rgb/ --pass id={0}/id/ --pass depth={0}/z/ "
             "--pass 'normal={0}/n{{seed}}_{{frame}}.exr'")
    run(scene.format("whole"))
    for shard in ("1/2", "2/2"):
        run(scene.format("parts") + f" --shard {shard} --jobs 1")
    os.truncate("parts/z/00052.exr", 900)
    os.remove("parts/id/00055.png")
    assert data(scene.format("parts") + " --resume --json")["frames"] == 2
    assert {name[5:]: content for name, content in files("whole").items()} == {
        name[5:]: content for name, content in files("parts").items()}
    assert "seed is 0 there" in refused(scene.format("parts").replace("{seed}", "0") + " --resume --seed 1")
    run("render whole/z/00052.exr --pass depth=again.exr")
    assert Path("again.exr").read_bytes() == Path("whole/z/00052.exr").read_bytes()


def test_a_wrong_pass_is_refused():
    for flags, words in (("worms --pass depth=z/", "flat"), ("pipes --pass depth=z.png", ".exr"),
                         ("pipes --pass dept=z/", "depth"), ("pipes --pass id", "NAME=PATH"),
                         ("pipes --at 1 -o a.exr", "--pass"), ("pipes -o a/ --pass id=a/", "collide")):
        assert words in refused(f"render {flags}")
