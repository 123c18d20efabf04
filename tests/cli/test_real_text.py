"""Text as people type and paste it. FreeType and Raqm, through Pillow, give the known answers."""

import numpy as np
import pytest
from fontTools.colorLib.builder import buildCOLR, buildCPAL
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables._g_l_y_f import Glyph
from PIL import ImageFont
from tools import ffmpeg, frames, pixels, refused, run, write

DEJAVU = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
OPEN_SANS = "/usr/share/fonts/truetype/open-sans/OpenSans-Semibold.ttf"
NOTO = "/usr/share/fonts/truetype/noto/NotoSans{}-Regular.ttf"
EM = 36


def scene(text, keys=""):
    escaped = "".join(f"\\U{ord(character):08x}" for character in text)
    return write("scene.toml", 'kind = "platform"\nbackground = "black"\n[platform]\nstyle = "line"\npan = [0, 2000]\n'
                 f'[layers.t]\ntext = "{escaped}"\nheight = 0.2\nposition = [0.05, 0]\nanchor = "top-left"\n{keys}')


def ink(text, keys=""):
    return frames(f"{scene(text, keys)} --frames 0", "480x180")[0, ..., 0]


def width(picture):
    columns = np.flatnonzero((picture > 60).any(0))
    return columns[-1] + 1 - columns[0]


@pytest.mark.parametrize("text, font, gaps", [
    ("office", OPEN_SANS, 5), ("aq\u0301a", DEJAVU, 2), ("\u05e9\u05b8\u05dc\u05d5\u05b9\u05dd", DEJAVU, 3),
    ("\u0e19\u0e49\u0e33\u0e14\u0e35", NOTO.format("Thai"), 1), ("\u0633\u0644\u0627\u0645", DEJAVU, 0),
    ("\u0939\u093f\u0928\u094d\u0926\u0940", NOTO.format("Devanagari"), 1), ("a\u200bb\u00adc", OPEN_SANS, 2)])
def test_tracking_goes_between_whole_letters(text, font, gaps):
    near, far = (width(ink(text, f'font = "{font}"\ntracking = {ems}')) for ems in (0.25, 0.75))
    assert abs(far - near - gaps * EM / 2) <= 1


def test_a_tracked_text_has_no_ligatures_and_keeps_its_accents_on():
    left, _, right, _ = ImageFont.truetype(OPEN_SANS, EM * 20).getmask("office", features=["-liga"]).getbbox()
    assert abs(width(ink("office", "tracking = 0.5")) - (right - left) / 20 - 2.5 * EM) <= 1.5
    assert np.array_equal(*(ink("q\u0301", f'font = "{DEJAVU}"\ntracking = {ems}') for ems in (0, 0.5)))


@pytest.mark.parametrize("pasted, plain", [*((f"a{end}b", "a\nb") for end in "\v\f\x85\u2028\u2029"),
                                           ("a\u2010b", "a-b"), ("a\u2011b", "a-b"), ("a\u00adb", "ab")])
def test_pasted_characters_look_like_the_plain_ones(pasted, plain):
    assert np.array_equal(ink(pasted), ink(plain))


@pytest.mark.parametrize("text, lines, box", [
    ("Oh bonjour !", "Oh\nbonjour !", 0.4), ("well\u2010known", "well-\nknown", 0.3),
    ("Donau\u00addampfer", "Donau-\ndampfer", 0.4), ("an e\u2011mail", "an\ne-mail", 0.27)])
def test_lines_break_where_a_typesetter_would(text, lines, box):
    assert np.array_equal(ink(text, f"box = [{box}, 0.9]"), ink(lines))


def test_a_font_is_chosen_for_each_cluster_and_what_is_invisible_is_never_blamed():
    both, second = (ink("x\u0304", f"font = {fonts}") for fonts in (f'["default", "{DEJAVU}"]', f'"{DEJAVU}"'))
    # The first font's capitals place the line, so the two may differ in height alone.
    assert np.abs(both.sum(0) - second.sum(0)).max() < 20 < both.sum(0).max()
    assert "U+1DC0" in refused("validate", scene("x\u1dc0"))
    assert "U+20E3" in refused("validate", scene("1\ufe0f\u20e3"))


def test_a_glyph_in_a_colour_format_that_cannot_be_drawn_falls_through_or_is_refused():
    font = TTFont(OPEN_SANS)
    font["glyf"]["A"] = Glyph()
    painted = {"Format": 10, "Glyph": "O", "Paint": {"Format": 2, "PaletteIndex": 0, "Alpha": 1}}
    font["COLR"], font["CPAL"] = buildCOLR({"A": painted}, version=1), buildCPAL([[(1, 0, 0, 1)]])
    font.save("color.ttf")
    assert "colour that cannot be drawn" in refused("validate", scene("B A", 'font = "color.ttf"'))
    assert np.array_equal(ink("A", 'font = ["color.ttf", "default"]'), ink("A"))


def test_a_sheet_is_labelled_in_the_scenes_fonts():
    for name, words in (("a", "\u05d0\u05d1"), ("b", "\u05d2\u05d3")):
        keys = f'font = "{DEJAVU}"\nopacity = 0'
        run(f"render {scene('a', keys)} --size 320x180 --at 0 --vary layers.t.text={words},Bo --sheet {name}.png")
    assert not np.array_equal(pixels("a.png"), pixels("b.png"))


def test_each_part_of_a_long_recipe_is_whole_utf8():
    line = "render pipes --size 16x16 --at 3s --pass depth=z.exr --set"
    run(line, "layers.t.text=a" + "\u0416\u20ac" * 400)
    whole = open("z.exr", "rb").read()
    parts = [part.split(b"\0string\0", 1)[1] for part in whole.split(b"seedreel:recipe:")[1:]]
    assert len(parts) > 8 and all(part[4:4 + int.from_bytes(part[:4], "little")].decode() for part in parts)
    assert "\u0416\u20ac" * 400 in run("info z.exr").stdout.decode() and ffmpeg("-i z.exr -f rawvideo -")


@pytest.mark.parametrize("flags, words", [
    ("worms-card --set layers.name.opacity=0.5", "layers.name.opacity is never shown with this value"),
    (f"worms-card --set layers.role.font={DEJAVU} --set layers.role.weight=bold", "layers.role.weight is ignored"),
    ("worms --set 'layers.a={image=\"a.png\", fit=\"cover\", height=0.3}'", "layers.a.height is ignored")])
def test_a_key_with_no_effect_gets_a_warning(flags, words):
    ffmpeg("-f lavfi -i testsrc -frames:v 1 a.png")
    assert words in run(f"validate {flags}").err and "warning" not in run(f"validate {flags.split()[0]}").err


def test_a_fonts_name_is_told_from_its_file():
    assert "fc-match -f '%{file}' 'Inter Bold'" in refused("validate", scene("a", 'font = "Inter Bold"'))
