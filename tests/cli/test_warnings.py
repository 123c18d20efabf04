"""A key that does nothing, or far more than was meant, gets a warning; and an error blames the right thing."""

import pytest
from tools import ffmpeg, refused, run, saved, write

SHOT = {"scene": "worms", "duration": 1}
CARDS = "render worms-card --size 32x18 --frames 0 --table rows.csv -o '{row}.png' --print-joins"


def test_keys_that_the_edit_decides_are_named_in_a_shot():
    keys = {"audio": "a.wav", "sound.volume": 0.1, "stamp": True, "size": "64x64", "fps": 5, "repeat": 3, "at": 1,
            "video.rotate": 90, "bpm": 90, "background": "red"}
    inline = {"scene": {"kind": "worms", "size": "8x8"}}
    said = run("validate", saved({"bpm": 120, "background": "navy", "shots": [SHOT | {"set": keys}, inline]})).err
    assert all(f"warning: {key} is ignored in a shot" in said for key in keys) and said.count("warning") == 11


@pytest.mark.parametrize("scene, flags, warning", [
    ({"shots": [SHOT], "antialias": False}, "", "antialias is ignored on a scene with shots"),
    ({"shots": [SHOT, SHOT | {"transition_time": 0.5}]}, "", "shots.transition_time is ignored"),
    ({"shots": [SHOT, SHOT | {"transition": "fade", "angle": 10}]}, "", "shots.angle is ignored"),
    ({"kind": "worms", "layers": {"t": {"text": "Hello big world", "height": 0.15, "position": [0.02, 0.5]}}}, "",
     '"t" is so near the frame\'s edge'),
    ({"shots": [SHOT], "loop": True, "travel": True}, "", "travel is ignored on a scene with shots"),
    ({"shots": [SHOT], "layers": {"sky": {"panel": "navy", "z": -1}}}, "", '"sky" will lie in front of the shots'),
    ({"extends": "pipes-countdown"}, "--duration 10m", "repeat = 15, so the video will last 2 h 30 min"),
    ({"extends": "pipes-countdown", "duration": "30s"}, "", "the video will last 7 min 30 s"),
    ({"extends": "pipes-countdown"}, "--repeat 2", "starts at 5 min 00 s, but the video ends after 40 s"),
    ({"shots": [SHOT | {"set": {"layers.a.countdown": 9}}] * 2}, "", "but the shot ends after 1.0 s"),
    ({"extends": "lower-third"}, "--duration 3s", '--duration: warning: the layer "name" shows until 5.8 s'),
    ({"extends": "lower-third"}, "--duration 5.8s", None),
    ({"extends": "pipes-countdown"}, "--duration 10s --repeat 30", None),
    ({"kind": "worms", "loop": True, "duration": 1, "repeat": 3, "layers": {"a": {"countdown": 3}}}, "", None),
    ({"shots": [{"scene": "pipes-countdown", "duration": "5m"}], "layers": {"a": {"text": "A"}}}, "", None)])
def test_a_scene_warns_of_what_will_happen(scene, flags, warning):
    said = run(f"validate {flags}", saved(scene)).err
    assert warning in said if warning else "warning" not in said


def test_a_table_lists_the_rows_with_empty_cells():
    write("rows.csv", "name,layers.name.text,repeat\na,,2\nb,Bo,2\nc,,2\nd,,2\n")
    said = run(CARDS).err
    assert 'empty in rows 2, 4 and 5, so the built-in scene\'s text "Your name" will show' in said
    assert 'the column "repeat" sets no key' in said
    assert "Your name" not in run(f"{CARDS} --set layers.name.text=").err
    scene = saved({"extends": "worms-card", "columns": {"layers.name.text": "{layers.name.text}!"}})
    assert "empty in rows 2, 4 and 5, so layers.name.text is blank" in run(CARDS.replace("worms-card", scene)).err


def test_a_flag_that_every_row_overrides_is_named():
    write("rows.csv", "size,fps\n8x8,5\n16x16,\n")
    said = run(f"{CARDS} --fps 10").err
    assert "--size: warning: this is ignored" in said and "--fps:" not in said


@pytest.mark.parametrize("rows", ["1\n", "1\n2\n"])
def test_a_missing_output_is_not_blamed_on_a_row(rows):
    write("rows.csv", f"seed\n{rows}")
    assert "rows.csv" not in refused("render worms --table rows.csv").splitlines()[-1]


def test_a_wrong_flag_is_not_blamed_on_the_first_of_several_rows():
    write("rows.csv", "seed\n1\n2\n")
    assert refused("render worms --table rows.csv -o {seed}.avi").splitlines()[-1].startswith("{seed}.avi: error")


def test_a_built_in_scene_that_cannot_loop_blames_the_flag():
    assert refused("validate pipes-title --fps 29.97").startswith("--fps: error: cannot loop")


def test_a_mistake_that_scenes_share_is_printed_once():
    said = refused("validate pipes worms --seed x")
    assert said.count("error") == 1 and "pipes: not valid" in said and "worms: not valid" in said


def test_a_file_with_no_kind_may_be_meant_for_extending():
    assert "only for other scenes to extend" in refused("validate", saved({"layers": {"a": {"text": "A"}}}))


def test_an_error_in_a_pass_names_its_flag():
    assert refused("render worms --at 0 --pass id=-").startswith("--pass id=-: error")
    assert "number them with --pass id=" in refused("render worms --pass id=a.png")


@pytest.mark.parametrize("photo", ["photo.jpg", "photo.webp"])
def test_a_photo_as_a_shot_says_how_to_show_it(photo):
    ffmpeg(f"-f lavfi -i color=red:s=16x16 -frames:v 1 {photo}")
    advice = refused("validate", saved({"shots": [{"scene": photo}]})).split("image layer: ")[1]
    write("mended.toml", "[[shots]]\n" + advice.replace(" with ", "\n"))
    assert "warning" not in run("validate mended.toml").err


@pytest.mark.parametrize("users, offset, warns", [([1], 0, True), ([1], 4, False), ([0, 1], 0, False)])
def test_captions_that_no_shot_shows_are_named(users, offset, warns):
    ffmpeg("-f lavfi -i sine=d=6:r=8000 a.wav")
    write("a.srt", "1\n00:00:00,000 --> 00:00:01,000\nHello\n")
    captions = {"set": {"layers.c.captions": "a.srt", "layers.c.captions_offset": offset}}
    shots = [SHOT | {"duration": duration} | (captions if i in users else {}) for i, duration in enumerate([4, 2])]
    said = run("validate", saved({"audio": "a.wav", "shots": shots})).err
    assert ("no cue falls inside the shot: the first begins at 0 s, and the shot covers 4 s to 6 s" in said) == warns
    assert said.count("warning") == warns
