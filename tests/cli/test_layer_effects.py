"""Rotation, stroke, backing and reveal; and scenes that build on others."""

import numpy as np
import pytest
from one_layer import EMOJI, SIZE, area, drawn, extent, on_grey, scene_of
from PIL import Image
from tools import ROOT, data, frames, out, refused, run, write

LOGO = str(ROOT / "tests/fuzz/corpus/artwork/logo.svg")
PANEL = {"panel": "white", "width": 0.5, "height": 0.2}
LAYERS = {
    "text": {"text": "Turn \U0001f389", "font": ["default", EMOJI], "height": 0.2, "backing": "navy", "corner": 0.03},
    "panel": PANEL | {"panel": ["red", "blue"], "corner": 0.04},
    "photo": {"image": "photo.png", "fit": "cover", "width": 0.6, "height": 0.4, "corner": 0.1},
    "svg": {"image": LOGO, "height": 0.4},
    "spectrum": {"spectrum": 8, "width": 0.8, "height": 0.5},
}


@pytest.fixture(autouse=True)
def with_a_photo(in_an_empty_folder):
    Image.effect_mandelbrot((300, 300), (-2, -1.5, 1, 1.5), 40).convert("RGB").save("photo.png")


@pytest.mark.parametrize("name", LAYERS)
def test_a_quarter_turn_is_the_picture_turned_clockwise(name):
    upright, turned = (
        on_grey(drawn(LAYERS[name] | {"stroke": 0.02, "rotation": angle}, "200x200")) for angle in (0, 90)
    )
    assert abs(turned - np.rot90(upright, -1)).mean() < 0.5 and abs(turned - upright).mean() > 2


def test_it_turns_about_its_anchor():
    assert extent(drawn(PANEL | {"anchor": "top-left", "rotation": 90})) == (160, 100, 200, 200)


@pytest.mark.parametrize("name", LAYERS)
def test_a_slow_turn_through_upright_does_not_shimmer_and_any_frame_is_the_same_alone(name):
    scene = scene_of(
        LAYERS[name] | {"stroke": 0.015, "rotation": -0.5},
        fps=10,
        duration=1.1,
        keyframes=[{"at": 1, "set": {"layers.it.rotation": 0.5}}],
    )
    shown = frames(scene, SIZE)
    assert np.ptp(area(shown)) < 0.004 * area(shown[0])
    steps = abs(np.diff(on_grey(shown), axis=0)).sum(axis=(1, 2, 3))
    assert steps.max() < 1.6 * steps.min()
    assert np.array_equal(frames(f"{scene} --frames 7", SIZE)[0], shown[7])


def test_a_stroke_lies_outside():
    picture = drawn(PANEL | {"stroke": 0.05, "stroke_color": "red"})
    assert extent(picture) == (140, 70, 260, 130) and area(picture) == 120 * 60
    assert (picture[80:120, 150:250] == 255).all() and picture[75, 200].tolist() == [255, 0, 0, 255]
    disc = write(
        "disc.svg", '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 4"><circle cx="2" cy="2" r="1"/></svg>'
    )
    assert area(drawn({"image": disc, "height": 1, "stroke": 0.05})) == pytest.approx(np.pi * 60**2, rel=0.003)

    bare, stroked = (drawn({"text": "I", "height": 0.6, "stroke": width}) for width in (0, 0.04))
    left, top, right, bottom = extent(bare)
    assert (stroked[bare[:, :, 3] == 255] == 255).all()
    assert area(stroked) - area(bare) == pytest.approx(16 * (right - left + bottom - top) + np.pi * 64, rel=0.02)


def test_a_backing_surrounds_the_text_and_moves_nothing():
    text = {"text": "Backed", "height": 0.2}
    tight, loose = (
        drawn(text | {"backing": "blue", "padding": padding, "backing_opacity": 0.6}) for padding in (0, 0.05)
    )
    assert np.subtract(extent(loose), extent(tight)).tolist() == [-10, -10, 10, 10]
    assert loose[extent(loose)[1] + 3, 200].tolist() == [0, 0, 255, 153]
    assert (loose[drawn(text)[:, :, 3] == 255] == 255).all()
    assert area(drawn({"text": "", "backing": "blue"})) == 0


@pytest.mark.parametrize(
    "unit, reveal, letters",
    [("letter", 0, 0), ("letter", 1 / 6, 1), ("letter", 0.75, 4.5), ("word", 0.5, 2), ("word", 0.75, 4)],
)
def test_a_text_comes_in_by_letters_or_words_and_stays_in_place(unit, reveal, letters):
    text = {"text": "HH HHHH", "height": 0.25}
    whole, part = drawn(text), drawn(text | {"reveal": reveal, "reveal_by": unit})
    assert area(part) == pytest.approx(area(whole) * letters / 6, rel=0.01) and (part[:, :, 3] <= whole[:, :, 3]).all()
    assert letters == 0 or extent(part)[0] == extent(whole)[0]


def test_anything_else_is_wiped_in_from_its_own_left():
    assert extent(drawn(PANEL | {"reveal": 0.3})) == (150, 80, 180, 120)
    assert extent(drawn(PANEL | {"reveal": 0.3, "rotation": 90})) == (180, 50, 220, 80)


def test_a_brand_file_lies_over_any_scene_and_later_entries_win():
    write(
        "brand.toml",
        'seed = 5\nfps = 24\n[layers.mark]\npanel = "red"\n[pipes]\ncolors = "ember"\n[worms]\ncount = 3\n',
    )
    write("late.toml", "seed = 6\n")
    for kind, key in (("pipes", "pipes.colors=ember"), ("worms", "worms.count=3")):
        write("both.toml", f'extends = ["{kind}", "brand.toml", "late.toml"]\nfps = 12\n')
        flags = f"--seed 6 --fps 12 --set {key} --set layers.mark.panel=red"
        assert (
            data("render both.toml --dry-run --json --size 16x16 -o a.mp4")["scene"]
            == data(f"render {kind} {flags} --dry-run --json --size 16x16 -o a.mp4")["scene"]
        )
    assert "cycle" in refused("validate", write("late.toml", 'extends = ["pipes", "both.toml"]\n'))


@pytest.mark.parametrize("scene, layer", [("worms-card", "role"), ("worms-pulse", "title"), ("pipes-title", "title")])
def test_a_false_layer_goes_with_all_that_refers_to_it(scene, layer):
    write("less.toml", f'extends = "{scene}"\nlayers.{layer} = false\n')
    for name, line in (("a", "less.toml"), ("b", f"{scene} --set layers.{layer}=false")):
        run(f"render {line} --size 32x18 --at 1s -o {name}.png")
    assert out("info a.png") == out("info b.png") and f"layers.{layer}" not in out("info a.png")
    assert ("layers.name.opacity" in out("info a.png")) == (scene == "worms-card")


def test_pipes_avoid_each_layer_of_a_list():
    boxes = " ".join(
        f"--set 'layers.{name}={{panel=\"red\", opacity=0, reveal=0, box=[0.2, 0.4], position=[{x}, 0.5]}}'"
        for name, x in (("a", 0.25), ("b", 0.75))
    )
    line = f"pipes --set pipes.camera=front --transparent --at 6s {boxes} --set"
    for avoid, clear in (('["a", "b"]', [True, True]), ("a", [True, False])):
        alpha = frames(f"{line} 'pipes.avoid={avoid}'")[0, 27:63, :, 3]
        assert [not alpha[:, x - 16:x + 16].any() for x in (40, 120)] == clear
