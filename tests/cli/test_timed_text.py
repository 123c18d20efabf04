"""Captions, countdowns, `show`, and texts from a table's columns. Each is held equal to a plain text."""

import functools

import numpy as np
import pytest
from tools import data, ffmpeg, frames, measures_memory, out, peak_memory, refused, run, saved, write

BARE = {"kind": "worms", "size": "160x90", "layers": {"back": {"panel": "black"}}}


def with_layer(layer, name="scene.toml", **keys):
    return saved(BARE | keys | {"layers": BARE["layers"] | {"words": {"height": 0.15} | layer}}, name)


def pictures(line):
    return [row.split()[2] for row in out(f"hash {line}").splitlines()]


@functools.cache
def plain(text):
    return pictures(with_layer({"text": text}, "plain.toml") + " --at 0")[0]


def each_second(layer, seconds, **keys):
    return pictures(with_layer(layer, fps=1, duration=seconds, **keys))


SRT = "1\n00:00:01,000 --> 00:00:02,000\nCafé one\n\n2\n00:00:03,000 --> 00:00:04,000\nA & B\nbelow\n"
FILES = {
    "srt": SRT,
    "windows": "\ufeff" + SRT.replace("\n", "\r\n") + "\r\n\r\n",
    "old mac": SRT.replace("\n", "\r"),
    "points, no numbers, out of order": "0:00:03.0 --> 0:00:04.0\nA & B\nbelow\n\n0:00:01.0-->0:00:02.0\nCafé one",
    "no blank lines": SRT.replace("\n\n", "\n"),
    "styled": SRT.replace("Café", '{\\an8}<font color="red"><i>Café</i></font>').replace("&", "&amp;"),
    "overlapping": SRT.replace("\nbelow", "\n\n3\n00:00:03,000 --> 00:00:04,000\nbelow"),
    "vtt": (
        "WEBVTT\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nNOTE not\nshown\n\nfirst\n00:01.000 --> 00:02.000"
        " line:0\n<v Ann><c.loud>Caf&#233;</c> <00:01.500>one\n\n00:00:03.000 --> 00:00:04.000\nA &amp; B\nbelow\n"
    ),
    "lrc": (
        "[ar:A band]\n[offset:+500]\n[00:01.50]Café <00:02.00>one\n[00:02.50][00:04.50]\n[00:03.50]A &"
        " B\n[00:03.50]below\n"
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_captions_as_tools_save_them(name):
    expected = [plain(text) for text in ("", "Café one", "", "A & B\nbelow", "")]
    assert each_second({"captions": write("cues.txt", FILES[name])}, 5) == expected


def test_captions_count_from_frame_0_and_move_with_the_sound():
    ffmpeg("-f lavfi -i sine=d=6 tone.wav")
    layer, expected = {"captions": write("a.srt", SRT)}, [plain(""), plain("Café one"), plain("A & B\nbelow")]
    assert each_second(layer, 2, start=7) == expected[:2]
    assert each_second(layer, 2, audio="tone.wav", sound={"start": 2}) == expected[::2]


@pytest.mark.parametrize(
    "text, message",
    [
        (SRT.encode("latin-1"), "a.srt:3: error: this is not UTF-8"),
        (SRT.encode("utf-16"), "a.srt:1: error: this is not UTF-8"),
        (SRT.replace("below", "\u4e2d"), "a.srt:6: error:"),
        ("1\n00:00:0x,000 --> 00:00:02,000\nOne\n", "a.srt:2: error: expected two times"),
        ("WEBVTT\n", "no cue"),
        ("".join(f"[{n // 60}:{n % 60}]a\n" for n in range(100_001)), "limit of 100000"),
    ],
    ids=range(6),
)
def test_all_cues_are_checked_before_drawing(text, message):
    assert message in refused("render --frames 0 -o a.png", with_layer({"captions": write("a.srt", text)}))


VTT = "WEBVTT\n\n00:01.000 --> 00:02.000\n"


@pytest.mark.parametrize(
    "text, shown",
    [
        (VTT + "Caf&eacute; &frac12; &#150; &copy 1", "Café ½ – © 1"),
        (VTT + "<foo>Hi</foo> <c.a\n>C:\\New {\\a}", "Hi C:\\New {\\a}"),
        (VTT + "<ruby>A<rt>b</ruby> <ruby>C<rt>d</rt></ruby>", "A C"),
        (VTT + " \nAfter a line of spaces", "After a line of spaces"),
        ("1\n00:00:01,000 --> 00:00:02,000\n&Eacute; Q&notes; <3 <sigh> <x>a</x>\\Nb", "É Q&notes; <3 <sigh> a\nb"),
        ("1\n00:00:00,1000 --> 00:00:01,1000\nCarried", "Carried"),
        ("1\n00:00:00,9000 --> 00:00:01,1000\nDecimals", "Decimals"),
        ("[00:01.00][00:01.00]One [00:01.50]two [x2][00:01.90]\n[00:02.00]", "One two [x2]"),
    ],
    ids=range(8),
)
def test_a_cue_has_the_words_and_times_that_a_player_shows(text, shown):
    assert each_second({"captions": write("a.txt", text)}, 3) == [plain(""), plain(shown), plain("")]


@pytest.mark.parametrize(
    "text, first, warning",
    [
        ("1\n-00:00:00,500 --> 00:00:02,000\nCafé one\n", "Café one", "a.txt:2: warning: this cue begins before 0"),
        (SRT.replace("00:00:03,000", "00:00:0x,000"), "", "a.txt:6: warning: expected two times"),
        (SRT.replace("00:00:04", "00:00:02"), "", "a.txt:6: warning: this cue ends before it begins"),
        ("A title\n\n" + SRT, "", "a.txt:1: warning: this text comes before"),
        (VTT + "Café one\n\nLost its times\n", "", "a.txt:6: warning: expected two times"),
        (VTT + "Café one <3 you", "", "a.txt:3: warning: in WebVTT"),
        ("By a lyrics site\n[00:01.00]Café one\n", "", "a.txt:1: warning: expected a time"),
    ],
    ids=range(7),
)
def test_a_bad_line_is_skipped_or_clamped_with_a_warning(text, first, warning):
    assert each_second({"captions": write("a.txt", text)}, 2) == [plain(first), plain("Café one")]
    assert warning in run("validate scene.toml").err


def test_captions_that_never_show_get_a_warning_with_the_offset_that_mends_them():
    layer = {"captions": write("a.srt", SRT.replace("00:00:", "01:00:"))}
    assert 'captions_offset = "-1h"' in run("validate", with_layer(layer)).err
    assert each_second(layer | {"captions_offset": "-1h"}, 2) == [plain(""), plain("Café one")]
    assert "warning" not in run("render scene.toml --at 1 -o a.png").err
    assert pictures("a.png") == [plain("Café one")]
    assert each_second({"captions": write("a.srt", SRT), "captions_offset": -1}, 1) == [plain("Café one")]


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16"])
def test_captions_are_read_in_the_encoding_that_the_layer_names(encoding):
    layer = {"captions": write("a.srt", SRT.encode(encoding))}
    assert each_second(layer | {"encoding": encoding}, 2) == [plain(""), plain("Café one")]
    assert "this file is not in ascii" in refused("validate", with_layer(layer | {"encoding": "ascii"}))
    assert 'no encoding is named "x"' in refused("validate", with_layer(layer | {"encoding": "x"}))


@pytest.mark.slow
@measures_memory
def test_many_cues_take_little_memory():
    def peak(count):
        write("a.lrc", "".join(f"[{n // 60}:{n % 60}]Line {n}\n" for n in range(count)))
        return peak_memory("hash --jobs 1 " + with_layer({"captions": "a.lrc"}, fps=1, duration=300))

    assert peak(10_000) < peak(2) + 10e6


def test_a_recipe_names_its_captions_and_update_sees_them_change():
    scene = with_layer({"captions": write("a.srt", SRT)}, fps=1, duration=2)
    run(f"render {scene} -o a.mp4")
    assert pictures("a.mp4") == pictures(scene)
    write("a.srt", SRT.replace("one", "two"))
    assert "a.srt" in refused("hash a.mp4")
    assert data(f"render {scene} -o a.mp4 --update --json")["frames"] == 2


def test_show_and_fade():
    layer = {"panel": "#c8c8c8", "height": 1, "show": ["1s", "3s"], "fade": "0.5s"}
    shown = frames(with_layer(layer, fps=4, duration=3.5, start=9))[:, 45, 80, 0]
    assert shown.tolist() == [0] * 5 + [100] + [200] * 5 + [100, 0, 0]


def test_each_cue_fades():
    shown = frames(with_layer({"captions": write("a.srt", SRT), "fade": 0.5, "height": 0.3}, fps=4, duration=2))
    assert shown[4:, :, :, 0].max(axis=(1, 2)).tolist() == [0, 128, 255, 128]


@pytest.mark.parametrize(
    "length, at, text",
    [
        ("5m", 0, "5:00"),
        ("5m", 0.9, "5:00"),
        ("5m", 1, "4:59"),
        ("1h", 0, "1:00:00"),
        ("1h", 1, "59:59"),
        ("5s", 4.5, "0:01"),
        ("5s", 5, "0:00"),
        ("5s", 99, "0:00"),
    ],
)
def test_a_countdown_rounds_up_and_stays_at_zero(length, at, text):
    expected = plain(f"Back in {text}")
    assert pictures(with_layer({"countdown": length, "text": "Back in {countdown}"}, start=3) + f" --at {at}") == [
        expected
    ]


def test_a_countdowns_digits_do_not_jiggle_in_a_font_whose_own_differ_in_width():
    from fontTools.ttLib import TTFont

    font = TTFont("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
    font["hmtx"]["one"] = (700, 0)
    font.save("narrow.ttf")
    shown = frames(
        with_layer({"countdown": "12s", "text": "HHH {countdown} HHH", "font": "narrow.ttf"}, fps=1, duration=12)
    )
    assert all(np.array_equal(frame[:, :50], shown[0, :, :50]) for frame in shown) and shown[0, :, :50, 0].any()


def test_braces_mean_nothing_in_other_layers():
    assert plain("{countdown}") not in (plain(""), plain("0:00"))
    assert "put {countdown} in it" in refused("validate", with_layer({"countdown": 5, "text": "Back in"}))


def test_a_text_is_keyframed_in_steps():
    expected = [plain(text) for text in ("One", "One", "Two", "Two")]
    assert each_second({"text": "One"}, 4, keyframes=[{"at": 2, "set": {"layers.words.text": "Two"}}]) == expected


def test_columns_fill_any_key_from_plain_headers():
    expected = [plain("Welcome, Ann! {x}"), plain("Welcome, {Bo}! {x}")]
    write("guests.csv", "First name,Lucky number,repeat,sound\nAnn,7,no,loud\n{Bo},8,yes,soft\n")
    scene = with_layer(
        {"text": "x"}, columns={"layers.words.text": "Welcome, {First name}! {{x}}", "seed": "{lucky number}"}
    )
    run(f"render {scene} --table guests.csv --at 0 -o '{{repeat}}-{{sound}}.png'")
    assert pictures("no-loud.png") + pictures("yes-soft.png") == expected
    assert data("info --json yes-soft.png")["seed"] == 8
    write("guests.csv", "Frist name,Lucky number\nAnn,7\n")
    assert 'no column "first name"' in refused(f"render {scene} --table guests.csv --at 0 -o '{{row}}.png'")


def test_empty_cells_and_headers_that_are_keys_by_chance_get_a_warning():
    blank = plain("")
    scene = with_layer({"text": "x"}, columns={"layers.words.text": "Hi, {Name}!", "layers.back.panel": "{Colour}"})
    write("guests.csv", "Name,Colour,Duration\n,,30 min\n")
    warnings = run(f"render {scene} --table guests.csv --at 0 -o a.png").err
    assert pictures("a.png") == [blank]
    for words in (
        "layers.words.text is blank",
        "panel keeps the scene's own value",
        '"Duration" sets the key duration',
    ):
        assert words in warnings
