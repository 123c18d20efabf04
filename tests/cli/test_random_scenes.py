"""The central promise: a frame depends on the scene, the seed and the time, and on nothing that was drawn before."""

import random
import shutil

import pytest
from tools import ROOT, out, run, saved, write

KIND_KEYS = {
    "worms": {"count": [3, 12], "style": ["glossy", "glow", "silk", "solid", "solid"], "flow": [0, 0, 0.6, 1]},
    "pipes": {"camera": ["fixed", "orbit"], "lighting": ["classic", "studio", "studio"], "cycle": ["rounds", "endless"],
              "backdrop": ["none", "wall", "floor"], "speed": [20, 200], "fittings": [0, 0.5],
              "ends": ["ball", "round", "flat"]},
    "platform": {"style": ["tiles", "hills", "line"], "sun_position": ["auto", [0.3, 0.4]], "sun_size": [1, 2],
                 "clouds": [0, 8], "cloud_style": ["round", "soft", "wisps"], "mist": [0, 0.7], "rim_light": [0, 1]},
    "blank": {},
}
ENTRANCES = ["fade", "slide-up", "slide-left", "pop", "wipe", "type"]
LENS = {"bloom": 1, "aperture": 0.03, "vignette": 0.6, "dither": 1, "shutter": 180}


def random_layer(chance):
    layer = chance.choice([{"text": "Hi there", "height": 0.2}, {"image": "a.png", "height": 0.3},
                           {"captions": "a.lrc", "highlight": "gold", "height": 0.2}, {"track": True, "height": 0.2},
                           {"panel": chance.choice(["navy", "#00008080"]), "box": [0.4, 0.3],
                            "blur": chance.choice([0, 0.03]), "opacity": 0.5}])
    if chance.random() < 0.4:
        layer |= {"show": [1, 5], "enter": chance.choice(ENTRANCES), "exit": chance.choice(ENTRANCES), "enter_time": 1}
    return layer | {"position": [chance.random(), chance.random()], "z": chance.choice([-1, 1]),
                    "shadow": chance.choice([0, 1])}


def random_scene(chance):
    kind = chance.choice(["worms", "worms", "pipes", "pipes", "pipes", "platform", "platform", "blank"])
    layers = {name: random_layer(chance) for name in "abc"[:chance.randint(1, 3)]}
    if "b" in layers and chance.random() < 0.5:
        layers["b"][chance.choice(["below", "above", "left_of", "right_of"])] = "a"
    scene = {"kind": kind, "seed": chance.randrange(1000), "size": "200x112", "fps": 4, "duration": 6,
             "loop": chance.random() < 0.3, "stamp": chance.random() < 0.3, "layers": layers,
             "background": chance.choice(["auto", "auto", "transparent"]),
             "lens": {key: value for key, value in LENS.items() if chance.random() < 0.25} | {"shutter_samples": 2},
             kind: {key: chance.choice(values) for key, values in KIND_KEYS[kind].items()}}
    scene["supersample"] = chance.choice([1, 1, 1, 2])
    if any("track" in layer for layer in layers.values()):
        scene["audio"] = [str(ROOT / "tests/fuzz/corpus/sound" / name) for name in ("beat.flac", "beat.mp3")]
    if chance.random() < 0.3:
        scene |= {"bpm": 100, "react": [{"key": "layers.a.rotation", "to": "beat", "amount": 20}]}
    targets = {f"{kind}.zoom": 1.5, "layers.a.position": [0.5, 0.5], "layers.a.z": -layers["a"]["z"],
               "layers.a.opacity": 0, "layers.a.scale": 2}
    targets |= {f"lens.{key}": LENS[key] * chance.randint(0, 1) for key in LENS}
    scene["keyframes"] = [{"at": chance.randint(1, 5), "ease": chance.choice(["linear", "step"]),
                           "set": {key: targets[key]}} for key in chance.sample(sorted(targets), 3)]
    return scene


@pytest.mark.slow(but_every=10)
@pytest.mark.parametrize("seed", range(40))
def test_a_frame_is_the_same_alone_in_a_run_and_with_any_workers(seed):
    shutil.copy(ROOT / "tests/fuzz/corpus/picture/a.png", ".")
    write("a.lrc", "[00:00.50]One two three\n[00:03.00]Four five\n[00:05.50]\n")
    chance = random.Random(seed)
    while run("validate", saved(random_scene(chance)), status=None).returncode != 0:
        pass
    whole = out("hash scene.toml --jobs 1").splitlines()
    assert len(whole) == 24 and out("hash scene.toml --jobs 3").splitlines() == whole
    assert out("hash scene.toml --frames 1-23:3 --jobs 1").splitlines() == whole[1::3]
    for frame in chance.sample(range(24), 2):
        assert out(f"hash scene.toml --frames {frame}").splitlines() == [whole[frame]]
