import subprocess
from pathlib import Path

import numpy as np
import pytest
from tools import KINDS, ROOT, SCENES, data, frames, out, pixels, run, write

PINNED = dict(line.split("\t") for line in (ROOT / "tests/goldens/hashes.tsv").read_text().splitlines())


@pytest.mark.parametrize("arguments", PINNED)
def test_released_pixels_stay(arguments):
    assert " ".join(out(f"hash {arguments}").split()) == PINNED[arguments]


def test_every_built_in_scene_is_pinned():
    assert {arguments.split()[0] for arguments in PINNED} == set(SCENES)


def test_every_choice_of_every_key_is_pinned():
    schema = data("schema")["properties"]
    choices = {f"{kind}.{name}={choice}" for kind in KINDS for name, key in schema[kind]["properties"].items()
               if name not in ("avoid", "fill")
               for choice in key.get("enum", key.get("examples", ["true", "false"] * (key.get("type") == "boolean")))}
    assert len(choices) > 50 and choices <= {word for arguments in PINNED for word in arguments.split()}


@pytest.mark.slow(but_every=7)
@pytest.mark.parametrize("scene", [*SCENES, "pipes --transparent", "pipes --set antialias=false"])
def test_a_subset_or_a_single_frame_equals_the_full_run(scene):
    # Pipes fade and begin again within these 14 seconds.
    scene += " --set pipes.speed=200" * (scene == "pipes-classic")
    # Keyframes are set for their scene's own length.
    rates = {"pipes-intro": "5", "pipes-clay": "6", "worms-card": "12", "shots-intro": "7", "platform-day": "2"}
    rate = rates.get(scene, "5 --duration 14s")
    scene += f" --size 200x112 --fps {rate}"
    full = out(f"hash {scene} --frames 0-69 --jobs 1").splitlines()
    for chosen in ([3, 4, 20, 47, 48, 49, 55, 69], [48], [66]):
        assert out(f"hash {scene} --frames {','.join(map(str, chosen))}").splitlines() == [full[n] for n in chosen]


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("scene", [*KINDS, "worms --transparent --set worms.count=3", "pipes --set antialias=false"])
def test_small_tiles_step_by_step_equal_one_large_tile_from_nothing(scene):
    # With raster threads, the frame is one tile.
    scene += " --size 1001x561 --fps 2 --duration 12s"
    stepped = out(f"hash {scene} --jobs 2", env={"LP_NUM_THREADS": "0"}).splitlines()
    for frame in (3, 13, 19, 23):
        assert out(f"hash {scene} --frames {frame}", env={"LP_NUM_THREADS": "2"}).splitlines() == [stepped[frame]]


@pytest.mark.slow
def test_hashes_are_the_same_when_workers_take_turns():
    scene = "hash pipes --size 320x240 --fps 200 --duration 11s --frames 1-2051"
    alone = out(f"{scene} --jobs 1")
    assert len(alone.splitlines()) == 2051
    assert out(f"{scene} --jobs 2") == alone == out(f"{scene} --jobs 3")


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("kind", KINDS)
def test_png_files_are_the_same_for_any_jobs_and_any_subset(kind):
    scene = f"render {kind} --size 150x100 --fps 4 --duration 12s"
    for name, flags in (("one", "--jobs 1"), ("many", "--jobs 7"), ("few", "--frames 2,38-41")):
        run(f"{scene} {flags} -o {name}/")
    assert len(list(Path("many").iterdir())) == 48 and len(list(Path("few").iterdir())) == 5
    for path in [*Path("many").iterdir(), *Path("few").iterdir()]:
        assert path.read_bytes() == Path("one", path.name).read_bytes()
    assert np.array_equal([pixels(path) for path in sorted(Path("many").iterdir())], frames(scene[7:], "150x100"))


@pytest.mark.parametrize("kind", KINDS)
def test_the_frame_at_two_seconds_is_the_same_at_any_rate(kind):
    choices = ["--fps 24 --frames 48", "--fps 30 --frames 60", "--fps 60 --frames 120", "--at 2s",
               "--set start=1.5s --frames 15", "--duration 1s --at 2s"]
    assert len({out(f"hash {kind} --size 160x90 {choice}").split(maxsplit=1)[1] for choice in choices}) == 1


@pytest.mark.slow(but_every=2)
@pytest.mark.no_shader_cache
@pytest.mark.parametrize("flags, env", [
    ("--gl egl", {}),
    ("", {"GALLIUM_OVERRIDE_CPU_CAPS": "sse2"}),
    ("", {"GALLIUM_DRIVER": "zink", "LP_PERF": "no_tex,no_depth,no_blend", "DRAW_USE_LLVM": "0"}),
    ("--gl egl", {"LP_NO_RAST": "1", "GALLIUM_NOOP": "1", "MESA_LOADER_DRIVER_OVERRIDE": "zink"}),
    ("", {"MESA_GL_VERSION_OVERRIDE": "2.1", "MESA_EXTENSION_OVERRIDE": "-GL_ARB_copy_image"}),
    ("", {"LC_ALL": "de_DE.UTF-8", "LANG": "tr_TR.UTF-8", "TZ": "Asia/Tokyo"}),
])
def test_the_back_end_the_cpu_and_the_environment_change_nothing(flags, env):
    for kind in KINDS:
        scene = f"hash {kind} --size 160x90 --frames 100,101"
        assert out(f"{scene} {flags}", env=env, launcher=["env", "-u", "HOME"]) == out(scene)


@pytest.mark.no_shader_cache
@pytest.mark.parametrize("backend", ["auto", "egl"])
def test_mesas_settings_in_the_home_folder_change_nothing(backend):
    write(".drirc", '<driconf><device><application name="all"><option name="force_glsl_version" value="130"/>'
                    "</application></device></driconf>")
    scene = f"hash pipes --size 160x90 --at 3s --gl {backend}"
    assert out(scene, env={"HOME": str(Path.cwd())}) == out(scene)


def test_xxhsum_confirms_the_pixel_hash():
    scene = "worms --size 33x21 --transparent --at 1s"
    write("frame", run(f"render {scene} -o - --raw").stdout)
    frame, state, picture = out(f"hash {scene}").split()
    assert picture in subprocess.check_output(["xxhsum", "-H3", "frame"], text=True)
    assert out(f"hash {scene} --state-only").split() == [frame, state] and frame == "30"


def test_state_tells_motion_from_drawing():
    plain, recoloured, moved = (out(f"hash worms --size 64x36 --at 1s {flags}").split()
                                for flags in ("", "--set worms.colors=red", "--set worms.speed=0.002"))
    assert plain[1] == recoloured[1] != moved[1] and plain[2] != recoloured[2]


@pytest.mark.parametrize("scene", ["worms --set worms.shadow=0", "pipes --set pipes.fog=0", "platform-classic"])
def test_transparency_laid_over_a_colour_equals_drawing_on_it(scene):
    clear, solid = (frames(f"{scene} --at 4s --set background={back}")[0] for back in ("transparent", "#20c060"))
    alpha = clear[:, :, 3:] / 255
    assert abs(clear[:, :, :3] * alpha + [0x20, 0xc0, 0x60] * (1 - alpha) - solid[:, :, :3]).max() < 3
