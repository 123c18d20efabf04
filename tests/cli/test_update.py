"""What `--update` keeps is what a fresh run would make, and no output is ever an input."""

import copy
import random
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image
from tools import (ROOT, data, ffmpeg, files, measures_memory, peak_memory, refused, run, saved, start, wait_until,
                   write)

SCHEMA = data("schema")["properties"]
LAYERS = {"card": {"panel": "navy", "height": 0.5}, "title": {"text": "Hi there", "height": 0.4},
          "logo": {"image": "a.png", "height": 0.3}}
OUTPUTS = "-o out/f/ -o 'out/{frame}.jpg' -o out/a.mp4 --pass id=out/id/ --segment 0.5"


def random_scene(chance):
    kind = chance.choice(["worms", "pipes", "platform"])
    return {"kind": kind, "size": "64x36", "fps": 2, "duration": 2, "start": 3, "stamp": chance.random() < 0.5,
            "audio": "beat.flac", "layers": copy.deepcopy(LAYERS), "lens": {}, kind: {},
            "keyframes": [{"at": 4, "set": {"layers.title.opacity": 0.5}}]}


def change_a_key(table, keys, chance):
    name, key = chance.choice([(name, key) for name, key in keys.items()
                               if "enum" in key or type(key.get("default")) in (bool, int, float)])
    old = table.get(name, key.get("default"))
    if "enum" in key:
        table[name] = chance.choice([word for word in key["enum"] if word != old])
    else:
        table[name] = not old if isinstance(old, bool) else old + 1 if "integer" in key["type"] else old / 2 or 0.05


CHANGES = {
    "duration": lambda scene, chance: scene.update(duration=3),
    "order": lambda scene, chance: scene.update(layers=dict(reversed(scene["layers"].items()))),
    "no layer": lambda scene, chance: scene["layers"].pop("card"),
    "keyframe": lambda scene, chance: scene["keyframes"][0].update(at=5),
    "asset": lambda scene, chance: ffmpeg("-f lavfi -i testsrc -frames:v 1 a.png"),
    "top": lambda scene, chance: change_a_key(
        scene, {key: SCHEMA[key] for key in ("seed", "stamp", "antialias")}, chance),
    "kind": lambda scene, chance: change_a_key(scene[scene["kind"]], SCHEMA[scene["kind"]]["properties"], chance),
    "lens": lambda scene, chance: change_a_key(scene["lens"], SCHEMA["lens"]["properties"], chance),
    "layer": lambda scene, chance: change_a_key(scene["layers"][chance.choice(list(LAYERS))],
                                                SCHEMA["layers"]["additionalProperties"]["properties"], chance),
}


@pytest.fixture
def assets():
    for name in ("picture/a.png", "sound/beat.flac"):
        shutil.copy(ROOT / "tests/fuzz/corpus" / name, ".")


@pytest.mark.slow(but_every=5)
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("change", CHANGES)
def test_after_any_one_change_an_update_equals_a_fresh_run(assets, change, seed):
    chance = random.Random(f"{change} {seed}")
    first = random_scene(chance) | {"stamp": seed % 2 == 0}
    run(f"render {saved(first)} {OUTPUTS}")
    for _ in range(20):
        scene = copy.deepcopy(first)
        CHANGES[change](scene, chance)
        if run("validate", saved(scene), status=None).returncode == 0:
            break
    run(f"render scene.toml {OUTPUTS} --update")
    updated = files("out")
    shutil.rmtree("out")
    run(f"render scene.toml {OUTPUTS}")
    assert [name for name, content in files("out").items() if updated[name] != content] == []


def test_a_new_order_of_layers_is_a_change_of_recipe(assets):
    scene = random_scene(random.Random(1))
    write("suite.toml", '[[case]]\nname = "a"\nscene = "scene.toml"\nset = { stamp = false }')
    line = f"render {saved(scene)} -o a.mp4 --segment 1"
    run(f"{line} --shard 1/2")
    run("check suite.toml --update")
    CHANGES["order"](scene, None)
    saved(scene)
    assert data("check suite.toml --json", status=1)["cases"][0]["frames"][0]["changed"] == "recipe"
    assert 'the layers\' order is ["card", "title", "logo"] there' in refused(f"{line} --resume")
    for shard in (2, 1):
        run(f"{line} --shard {shard}/2 --update")
    run("join a.mp4")


@pytest.mark.parametrize("stamp, kept", [("", 30), ("--stamp", 0)])
def test_a_longer_run_keeps_its_frames_unless_they_show_its_length(stamp, kept):
    line = f"render worms {stamp} --size 160x90 -o f/"
    run(f"{line} --duration 1s")
    assert data(f"{line} --duration 2s --update --dry-run --json")["kept"] == kept
    assert data(f"{line} --duration 2s --update --json")["kept"] == kept
    assert data("info f/00003.png --json")["duration"] == "2s"


def test_an_update_names_what_it_redid():
    line = "render worms-card --size 64x36 --at 2s --table rows.csv -o '{name}.png' --update"
    write("rows.csv", "name,layers.name.text\na,Ann\nb,Bo\n")
    run(line)
    write("rows.csv", "name,layers.name.text\na,Ann\nb,Bob\nc,Cy\n")
    assert "# kept: 1 of them, which leaves 2 to draw" in run(f"{line} --dry-run").stdout.decode()
    assert run(line).err.splitlines()[1:3] == [
        'redid b.png, whose recipe changed: layers.name.text is "Bo" there and "Bob" here', "made c.png"]


@pytest.mark.parametrize("line", [
    "compare s.toml v.mp4 --junit a.png", "compare v.mp4 s.toml --junit link.xml", "verify f --junit f/00001.png",
    "verify f --junit f/00009.png", "compare f g --junit g/00001.png", "compare f v.mp4 --junit new/../v.mp4",
    "compare a.png f/00000.png --diff a.png", "compare a.png r/case0-actual.png --report r",
    "check suite.toml --junit a.png", "check suite.toml --junit s.toml",
    "render s.toml --audio v.mp4.parts/sound -o v.mp4", "render - --manifest s.toml -o new.mp4",
    "render worms --table - --manifest s.toml -o 'new{row}.mp4'", "export - -o link.json",
    "render s.toml --set layers.a.image=f/00001.png -o f/", "render s.toml --at 0 --pass id=a.png",
    "render s.toml --duration 4h --set layers.a.image=g/300000.png -o 'g/{frame}.png'"])
def test_no_output_is_an_input(assets, line):
    write("s.toml", 'kind = "worms"\nsize = "64x36"\nduration = 0.1\nstamp = true\n[layers.a]\nimage = "a.png"')
    write("suite.toml", '[[case]]\nname = "a"\nscene = "s.toml"')
    run("render s.toml -o v.mp4 -o f/ -o g/")
    for name, source in (("v.mp4.parts/sound", "beat.flac"), ("r/case0-actual.png", "a.png"),
                         ("g/300000.png", "a.png")):
        write(name, Path(source).read_bytes())
    Path("link.xml").symlink_to("a.png")
    Path("link.json").symlink_to("s.toml")
    if "--table" in line:
        write("s.toml", "seed\n1\n")
    with open("s.toml") as stdin:
        message = refused(line, stdin=stdin)
    assert "also an input" in message or "being tested" in message


def test_an_earlier_reports_picture_can_be_compared_and_stays(assets):
    ffmpeg("-i a.png -vf hflip b.png")
    run("compare a.png b.png --report r", status=1)
    assert "also an input" in run("compare r/case0-actual.png a.png --report r", status=2).err
    assert [path.name for path in Path("r").iterdir()] == ["case0-actual.png"]


def test_colours_and_a_pass_cannot_share_a_folder():
    first = start("render worms --size 64x36 --duration 1h -o d/")
    wait_until(Path("d/000000.png").exists, first)
    assert "another run" in run("render worms --size 64x36 --duration 1h --frames 0 --pass id=d/", status=3).err
    first.terminate()
    first.communicate()


@pytest.mark.slow
def test_a_recipe_that_is_longer_than_any_scene_file_is_read_back():
    keys = ",".join(f'{name}="red"' for name in ("color", "shadow_color")) + ",offset=[0,0],opacity=1,z=0,scale=1"
    name = "a_layer_with_a_long_name"
    write("s.toml", f'kind = "worms"\nsize = "16x16"\nduration = 0.1\nlayers.{name}.text = "a"\nkeyframes = [\n'
          + "".join(f"{{at={n},set={{layers={{{name}={{{keys}}}}}}}}},\n" for n in range(4096)) + "]")
    line = "render s.toml -o a.mp4 -o a.webm -o '{frame}.png' -o '{frame}.jpg'"
    run(line)
    assert data(f"{line} --resume --json")["frames"] == 0
    assert Path("s.toml").stat().st_size < 2**20 < len(run("info a.mp4").stdout)
    assert run("hash a.webm").stdout == run("hash s.toml").stdout


@pytest.mark.slow
@measures_memory
def test_rows_share_their_sound():
    ffmpeg("-f lavfi -i anoisesrc=d=240:r=8000 long.flac")
    write("rows.csv", "start\n" + "".join(f"{row}\n" for row in range(1000)))
    assert peak_memory("render worms-pulse --audio long.flac --table rows.csv -o '{row}.mp4' --print-joins") < 150e6


def test_a_low_limit_on_processes_is_named():
    if subprocess.run(["setpriv", "--reuid=54321", "true"], capture_output=True).returncode != 0:
        pytest.skip("this needs root, to become a user who has no other processes")
    Path().chmod(0o777)
    launcher = ["setpriv", "--reuid=54321", "--inh-caps=+dac_override", "--ambient-caps=+dac_override",
                "prlimit", "--nproc=6"]
    # x264 never frees an encoder that failed to start.
    no_leak_check = {"ASAN_OPTIONS": "detect_leaks=0"}
    result = run("render worms --size 640x360 -o a.mp4", launcher=launcher, env=no_leak_check, status=3)
    assert "ulimit -u" in result.err


def test_only_a_file_that_was_there_is_listed_as_redone():
    line = "render worms --size 32x18 --at 1s -o a.png --update --json"
    assert data(line)["redone"] == []
    assert data(f"{line} -o b.png --seed 2")["redone"] == [{"path": "a.png", "cause": "seed is 0 there and 2 here"}]


@pytest.mark.parametrize("link, target", [("one", "two"), ("two", "one")])
def test_compare_refuses_to_update_a_golden_that_is_linked_to_one_that_passes(link, target):
    for name, colour in {f"expected/{target}": "blue", "actual/one": "blue", "actual/two": "green"}.items():
        Path(name).parent.mkdir(exist_ok=True)
        Image.new("RGB", (4, 4), colour).save(f"{name}.png")
    Path(f"expected/{link}.png").symlink_to(f"{target}.png")
    assert "replace the link with a copy" in refused("compare expected actual --update")
    shutil.copy("actual/two.png", "actual/one.png")
    run("compare expected actual --update")
    run("compare expected actual")


def test_check_does_not_update_through_a_link_to_another_golden():
    write("suite.toml", "".join(f'[[case]]\nname = "{seed}"\nscene = "worms"\nsize = "32x18"\nseed = {seed}\n'
                                for seed in (1, 2)))
    run("check suite.toml --update")
    shutil.rmtree("golden/2")
    Path("golden/2").symlink_to("1")
    before = files()
    assert "replace the link with a copy" in run("check suite.toml --update", status=1).err and files() == before


def test_a_golden_that_an_update_must_leave_does_not_count_as_passed():
    for name in ("expected/a.png", "expected/gone.png", "actual/a.png"):
        write(name, (ROOT / "tests/fuzz/corpus/picture/a.png").read_bytes())
    assert "1 passed, 0 failed, 1 left" in run("compare expected actual --update").err
    assert data("compare expected actual --update --json")["passed"] == 1
