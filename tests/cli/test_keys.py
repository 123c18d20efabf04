import functools
import re
import tomllib

import jsonschema
import pytest
from tools import KINDS, ROOT, SCENES, data, out, refused, run, write

SCHEMA = data("schema")
# These need layers, sound, a video or a table, and are tested with them.
ELSEWHERE = ["layers", "audio", "react", "pipes.avoid", "pipes.fill", "video", "sound", "shots", "columns", "repeat"]
TABLES = [*KINDS, "blank", "lens"]
TOP = {name: key for name, key in SCHEMA["properties"].items() if name not in [*TABLES, "format", "kind", "extends"]}
KEYS = TOP | {f"{kind}.{name}": key for kind in TABLES
              for name, key in SCHEMA["properties"][kind]["properties"].items()}
KEYS = {name: key for name, key in KEYS.items() if name not in ELSEWHERE}

OTHER_VALUES = {
    "seed": 1, "size": "90x90", "fps": 4, "duration": "20s", "start": "1s", "background": "red", "at": "1s",
    "worms.colors": "ember", "worms.events": '[{at=1, keys="T"}]', "worms.roam": 1,
    "pipes.grid": "[5, 5, 5]", "pipes.colors": '["red", "#00f"]', "pipes.hold": 0, "pipes.transition_time": 2,
    "pipes.orbit_time": 9, "platform.column": 77, "platform.color": "red", "platform.drift": 3,
    "platform.jump_height": 1, "bpm": 90, "keyframes": '[{at=1, set={"worms.zoom"=2}}]', "worms.pan": "[1, 0]",
    "pipes.round_time": 3, "pipes.distance": 9, "pipes.target": "[1, 2, 3]", "pipes.yaw": 20, "pipes.pitch": 20,
    "pipes.light": "[1, 1, 1]", "lens.focus": 9, "lens.aperture": 0.05, "lens.shutter": 180,
    "pipes.environment": "gallery", "pipes.environment_turn": 90, "pipes.roll": 20, "pipes.finish": "metal",
    "pipes.corridor": 3, "platform.pan": "[100, 0]", "platform.colors": '["navy", "gold"]',
    "first_beat": "0.2s", "worms.finish": "metal", "worms.environment": "gallery", "worms.environment_turn": 90,
    "worms.light": "[1, 1, 1]", "worms.tilt": 20, "platform.sun_position": "[0.2, 0.2]", "platform.stars": 1,
    "platform.clouds": 9,
} | {name: "#f0f" for name in KEYS if name.endswith("_color")}
# What else it takes for a key to show.
SETTINGS = {
    "worms.rings": "--set worms.scale=8", "bpm": "--set bpm=60 --set 'start=3 beats'", "travel": "--loop",
    "pipes.corridor": "--set pipes.grid_depth=20", "pipes.finish": "--set pipes.lighting=studio",
    "lens.focus": "--set lens.aperture=0.05", "lens.shutter_samples": "--set lens.shutter=180",
    "stamp": "--size 160x90", "lens.highlights": "--set lens.aperture=0.05",
    "pipes.environment_turn": "--set pipes.lighting=studio --set pipes.environment=gallery",
    "pipes.environment_strength": "--set pipes.lighting=studio --set pipes.environment=gallery",
    "first_beat": """--set bpm=60 --set 'react=[{key="worms.zoom", to="beat", amount=1}]'""",
    "worms.flow_scale": "--set worms.flow=1",
    "worms.environment_turn": "--set worms.style=solid --set worms.environment=gallery",
    "worms.environment_strength": "--set worms.style=solid --set worms.environment=gallery",
    "pipes.bolt_color": "--set pipes.fittings=1", "pipes.valve_color": "--set pipes.fittings=1",
} | {f"platform.{part}_color": "--set platform.length=16 --set platform.tile_size=120"
     for part in ("flag", "check", "pole", "finial")}


def scene_for(name):
    """A scene that uses the key."""
    kind = name.split(".")[0].replace("lens", "pipes") if "." in name else "worms"
    condition = re.search(r'when (\w+) is "(\w+)"', KEYS[name]["description"])
    write(f"{kind}.toml", f'kind = "{kind}"\nsize = "96x54"\nfps = 2\nduration = 12\n')
    scene = f"{kind}.toml {SETTINGS.get(name, '')}"
    return scene + (f" --set {kind}.{condition[1]}={condition[2]}" if condition else "")


@functools.cache
def unchanged(scene):
    """The hashes before a key is set. Most keys start from the same few scenes."""
    return run(f"hash {scene}").stdout


def other_values(name):
    key = KEYS[name]
    if name in OTHER_VALUES:
        return [OTHER_VALUES[name]]
    if "enum" in key:
        return [choice for choice in key["enum"] if choice != key["default"]]
    if key["type"] == "boolean":
        return [not key["default"]]
    return [max(key["default"] // 2, 2) if "integer" in key["type"] else key["default"] / 2 or 0.5]


@pytest.mark.slow(but_every=2)
@pytest.mark.parametrize("name", KEYS)
def test_every_key_changes_the_state_or_the_pixels(name):
    scene = scene_for(name)
    results = [run(f"hash {scene} --set", f"{name}={value}") for value in other_values(name)]
    assert len({unchanged(scene), *(result.stdout for result in results)}) == len(results) + 1
    assert all("warning" not in result.err for result in results)


def ends(name):
    special = {"size": ["1x1", "16384x1", "1x16384"], "start": [0, "86388s"], "duration": ["0.001ms", "24h"],
               "pipes.grid": ["1x1x1", "256x256x256"], "platform.column": [0, 99],
               "pipes.transition_time": ["0.001ms", "24h"], "pipes.orbit_time": ["0.001ms", "24h"]}
    return special.get(name, [KEYS[name][end] for end in ("minimum", "maximum") if end in KEYS[name]])


@pytest.mark.slow(but_every=7)
@pytest.mark.parametrize("name", [name for name in KEYS if ends(name)])
def test_every_key_renders_at_each_end_of_its_range(name):
    few = "--set worms.count=1" if name in ("start", "duration", "at") else ""
    for value in ends(name):
        moment = "" if name == "at" else "--at 1s"
        run(f"render {scene_for(name)} {few} --set {name}={value} {moment} -o end.png")


@pytest.mark.slow(but_every=7)
@pytest.mark.parametrize("name", [name for name in KEYS if "." in name and re.search(
    r"applies only when (?!there|flow)", KEYS[name]["description"])])
def test_a_key_that_would_be_ignored_is_reported(name):
    kind = name.split(".")[0]
    chooser, uses = re.search(r"applies only when (\w+) is (.*)\.$", KEYS[name]["description"]).groups()
    unused = next(choice for choice in KEYS[f"{kind}.{chooser}"].get("enum", ["4x4x4"]) if choice not in uses)
    scene = f"{scene_for(name)} --set {kind}.{chooser}={unused}"
    result = run(f"hash {scene} --set", f"{name}={other_values(name)[0]}")
    assert f"warning: {name} is ignored" in result.err and result.stdout == unchanged(scene)


def test_flow_scale_without_flow_is_reported():
    assert "worms.flow_scale is ignored" in run("validate worms --set worms.flow_scale=2").err


def is_number(key):
    return "minimum" in key and key.get("default") != "auto"


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("name", [name for name, key in KEYS.items() if key.get("x-keyframes") == "yes"])
def test_halfway_along_a_linear_track_is_the_frame_of_that_value(name):
    key = KEYS[name]
    if name.endswith(("color", "colors", "background")):
        ends = ['"black"', '"white"', '"#636363"']
    elif name.endswith(("pan", "position", "target", ".light")):
        ends = [f"[{x}, 1{', 2' * name.endswith(('target', 'light'))}]" for x in (0.1, 0.7, 0.4)]
    elif name in ("platform.stars", "platform.clouds"):
        ends = [0.5, 1, 0.75]
    elif is_number(key):
        low, step = (key["default"], 1) if "integer" in key["type"] else (round(key["default"], 3) or 0.5, 0.002)
        ends = [round(low + step * count, 3) for count in (0, 2, 1)]
    else:
        ends = [10, 15, 12.5]
    if name == "platform.colors":
        ends = ['["navy", "gold"]'] * 3
    scene = f"{scene_for(name)} --at 4s" + " --set platform.style=hills" * (name == "platform.range")
    if name in ("worms.scale", "worms.variety", "worms.roam", "worms.count"):
        # These also steer where the worms have got to.
        scene += " --set worms.speed=0"
    track = f'keyframes=[{{at=0, set={{"{name}"={ends[0]}}}}}, {{at=8, set={{"{name}"={ends[1]}}}}}]'
    assert out(f"hash {scene} --set", track).split()[2] == out(f"hash {scene} --set", f"{name}={ends[2]}").split()[2]


def test_every_other_number_says_why_it_cannot_be_keyframed():
    for name in (name for name, key in KEYS.items() if "minimum" in key and "x-keyframes" not in key):
        message = refused(f"validate {scene_for(name)} --set", f'keyframes=[{{at=1, set={{"{name}"=2}}}}]')
        assert f"{name} cannot be keyframed, since" in message and "only numbers" not in message


@pytest.mark.slow(but_every=5)
@pytest.mark.parametrize("scene", SCENES)
def test_init_prints_the_same_scene_with_every_key(scene):
    text = out(f"init {scene}")
    for document in (text, (ROOT / f"scenes/{scene}.toml").read_text()):
        jsonschema.validate(tomllib.loads(document), SCHEMA)
    own = SCHEMA["properties"].get(tomllib.loads(text).get("kind"), {}).get("properties", [])
    shown = re.findall(r"^(?:# )?(?:\[\[\w+\.|\[+)?(\w+)(?: = |\])", text, re.M)
    assert {*TOP, *own} <= set(shown)
    copy = run("hash --size 64x36 --at 3s", write("copy.toml", text))
    assert copy.stdout == run(f"hash {scene} --size 64x36 --at 3s").stdout
    assert "warning" not in re.sub("warning: .* since there is no sound", "", copy.err)


@pytest.mark.parametrize("document", [{}, {"kind": "worms", "worms": {"cuont": 1}}, {"kind": "pipes", "fps": 999}])
def test_the_schema_refuses_wrong_scenes(document):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(document, SCHEMA)


def test_list_names_the_files_in_scenes():
    assert [line.split()[0] for line in out("list").splitlines()] == SCENES
    assert [scene["name"] for scene in data("list --json")["scenes"]] == SCENES
