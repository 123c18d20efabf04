"""Overlays, entrances, layers that are placed beside each other, and lyrics that light up."""

from pathlib import Path

import numpy as np
import pytest
from one_layer import area, extent
from tools import data, frames, refused, run, saved, write

ENTRANCES = ["fade", "slide-up", "slide-down", "slide-left", "slide-right", "pop", "wipe", "type"]
NAME = {"text": "A name", "height": 0.2, "show": [1, 3]}


def overlay(layers, **keys):
    return saved({"kind": "blank", "background": "transparent", "fps": 10, "duration": 4, "layers": layers} | keys)


def still(layers, at=0):
    return frames(f"{overlay(layers)} --at {at}", "400x200")[0]


def test_a_blank_scene_is_only_its_background_also_as_a_shot():
    assert (frames("blank --at 0 --set background=#123456") == [0x12, 0x34, 0x56, 255]).all()
    shots = [{"scene": saved({"kind": "blank", "background": color}, f"{color}.toml"), "duration": 1}
             for color in ("red", "blue")]
    assert frames(saved({"fps": 1, "shots": shots}))[:, 0, 0, :3].tolist() == [[255, 0, 0], [0, 0, 255]]


@pytest.mark.parametrize("color, alpha", [("#ff000080", 128), ("#f004", 68), ("transparent", 0)])
def test_a_panels_colour_takes_alpha_and_its_stroke_stays_opaque(color, alpha):
    picture = still({"frame": {"panel": color, "box": [0.5, 0.5], "stroke": 0.03, "stroke_color": "white"}})
    assert picture[100, 200, 3] == alpha and picture[100, :, 3].max() == 255


def test_a_gradient_can_fade_out():
    alpha = still({"shade": {"panel": ["black", "transparent"], "box": [1, 1]}})[:, 200, 3]
    assert alpha.min() < 3 and alpha.max() > 252 and abs(np.diff(alpha)).max() < 4


@pytest.mark.parametrize("entrance", ENTRANCES)
def test_an_entrance_and_an_exit_change_only_their_own_frames(entrance):
    plain = frames(overlay({"name": NAME}))
    moves = {"enter": entrance, "exit": entrance, "enter_time": 0.5, "exit_time": 0.3}
    moving = frames(overlay({"name": NAME | moves}))
    # By frame 14, a wipe has only the text's empty margin left to cross.
    assert set(np.nonzero((plain != moving).any(axis=(1, 2, 3)))[0]) | {14} == {10, 11, 12, 13, 14, 28, 29}
    assert area(moving[11]) < area(moving[13]) and area(moving[29]) < area(moving[28])


@pytest.mark.parametrize("slide, direction", [("up", [-1, 0]), ("down", [1, 0]), ("left", [0, -1]), ("right", [0, 1])])
def test_a_slide_is_named_for_the_way_that_it_moves(slide, direction):
    layer = {"panel": "white", "box": [0.2, 0.2], "show": [1, 3], "enter": f"slide-{slide}", "exit": f"slide-{slide}"}
    shown = frames(overlay({"it": layer}) + " --frames 11,20,29", "400x200")
    centres = np.array([np.mean(np.nonzero(picture[:, :, 3]), axis=1) for picture in shown])
    assert np.sign(np.diff(centres, axis=0).round()).tolist() == [direction] * 2


def test_fade_with_an_entrance_is_refused():
    assert "layers.name.fade" in refused("validate", overlay({"name": NAME | {"enter": "pop", "fade": 0.2}}))


@pytest.mark.parametrize("side, near, far", [("below", 1, 3), ("above", 3, 1), ("right_of", 0, 2), ("left_of", 2, 0)])
@pytest.mark.parametrize("text", ["Ann", "A name that needs three lines"])
def test_layers_keep_their_gaps_along_a_chain_however_the_text_wraps(side, near, far, text):
    panel = {"box": [0.05, 0.05], "gap": 0.05}
    picture = still({"third": panel | {"panel": "blue", side: "second"},
                     "second": panel | {"panel": "lime", side: "first"},
                     "first": {"text": text, "height": 0.08, "box": [0.25, 0.5], "color": "red", "backing": "red"}})
    bounds = [extent(picture * (picture[:, :, channel:channel + 1] > 128)) for channel in range(3)]
    assert [abs(bounds[n + 1][near] - bounds[n][far]) for n in range(2)] == pytest.approx([10, 10], abs=1)


def test_a_cycle_or_an_unknown_neighbour_is_refused():
    assert "nobody" in refused("validate", overlay({"a": NAME | {"below": "nobody"}}))
    assert "below" in refused("validate", overlay({"a": NAME | {"below": "b"}, "b": NAME | {"below": "a"}}))


@pytest.mark.parametrize("name, text, lit", [
    ("a.lrc", "[00:00.00]<00:00.50>one <00:01.00>one <00:03.00>one\n[00:04.00]\n", [0, 1, 2, 2, 3]),
    ("a.vtt", "WEBVTT\n\n00:00.000 --> 00:04.000\none <00:01.000>one <00:03.000>one\n", [1, 1, 2, 2, 3]),
    ("a.srt", "1\n00:00:00,000 --> 00:00:04,000\none one one\n", [1, 1, 2, 2, 3])])
def test_each_word_lights_up_when_it_is_sung_and_the_text_stays_still(name, text, lit):
    layer = {"captions": write(name, text), "height": 0.2, "color": "white", "highlight": "red"}
    shown = frames(overlay({"words": layer}) + " --frames 3,8,18,25,38", "400x200")
    red = ((shown[..., 3] > 200) & (shown[..., 1] < 50)).sum(axis=(1, 2))
    assert (3 * red / red[-1]).round().tolist() == lit
    assert abs(shown[..., 3] - shown[0, ..., 3]).max() <= 1


def test_update_redoes_only_the_rows_whose_entrance_changed():
    line = "render lower-third --size 64x36 --at 0.4s --table t.csv -o {row}.png --update"
    write("t.csv", "layers.name.enter\nwipe\nfade\n")
    run(line)
    before = Path("1.png").stat().st_mtime_ns, Path("2.png").read_bytes()
    write("t.csv", "layers.name.enter\nwipe\npop\n")
    assert len(data(f"{line} --json")["redone"]) == 1
    assert Path("1.png").stat().st_mtime_ns == before[0] and Path("2.png").read_bytes() != before[1]


@pytest.mark.parametrize("key", ["enter", "exit"])
def test_resume_keeps_a_video_whose_entrance_or_exit_is_ignored(key):
    line = f"render {overlay({'name': {'text': 'A name', key: 'pop'}}, duration=0.2)} --size 64x36 -o a.mov"
    assert f"layers.name.{key} is ignored" in run(line).err
    assert data(f"{line} --resume --json")["kept"] == 2
