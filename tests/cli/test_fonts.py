"""Colour emoji, variable fonts and collections."""

import json
from pathlib import Path

import numpy as np
import pytest
from fontTools.colorLib.builder import buildCOLR, buildCPAL
from fontTools.ttLib import TTCollection, TTFont
from fontTools.varLib.instancer import instantiateVariableFont
from one_layer import EMOJI, area, drawn, extent, on_grey, scene_of
from PIL import Image, ImageDraw, ImageFont, PngImagePlugin
from tools import data, out, pixels, refused, run, write

OPEN_SANS = "/usr/share/fonts/truetype/open-sans/OpenSans-{}.ttf"
DEJAVU = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
INTER_FOLDER = Path("/usr/share/fonts/truetype/inter-vf")
# Its names in Debian 12 and 13.
(INTER,) = (str(path) for name in ("Inter-roman.var.ttf", "InterVariable.ttf") for path in INTER_FOLDER.glob(name))


def cropped(picture):
    left, top, right, bottom = extent(picture)
    return np.array(Image.fromarray(on_grey(picture[top:bottom, left:right]).astype(np.uint8)).resize((24, 24))).astype(
        int
    )


@pytest.mark.parametrize(
    "text",
    [
        "\U0001f389",
        "\U0001f1e7\U0001f1f7",
        "\U0001f44b\U0001f3ff",
        "\u2764\ufe0f",
        "1\ufe0f\u20e3",
        "\U0001f469\U0001f3fd\u200d\U0001f4bb",
    ],
    ids=ascii,
)
def test_an_emoji_is_the_one_that_pillow_draws(text):
    theirs = Image.new("RGBA", (400, 200))
    ImageDraw.Draw(theirs).text((50, 20), text, font=ImageFont.truetype(EMOJI, 109), embedded_color=True)
    theirs = np.array(theirs).astype(int)
    ours = drawn({"text": text, "font": [DEJAVU, EMOJI], "height": 109 / 200})
    assert area(ours) == pytest.approx(area(theirs), rel=0.03) and abs(cropped(ours) - cropped(theirs)).mean() < 8


def test_a_font_of_emoji_leaves_digits_and_spaces_to_the_next():
    assert area(drawn({"text": "1 2", "font": [EMOJI, "default"]})) == pytest.approx(
        area(drawn({"text": "1 2"})), rel=0.01
    )


def test_a_missing_emoji_says_what_to_install_and_what_to_write():
    error = refused("validate", scene_of({"text": "Ann \U0001f389"}))
    assert "fonts-noto-color-emoji" in error and f'font = ["default", "{EMOJI}"]' in error


def test_dejavu_draws_what_the_other_fonts_lack():
    text = {"text": "a \u266a \u2192 \u2103 \u2605"}
    assert np.array_equal(drawn(text), drawn(text | {"font": ["default", DEJAVU]}))


@pytest.mark.parametrize("emoji", ["\U0001f600", "\u26a1", "\u2764\ufe0f"], ids=ascii)
def test_dejavu_does_not_stand_in_for_colour_emoji(emoji):
    assert f'font = ["default", "{EMOJI}"]' in refused("validate", scene_of({"text": emoji}))


def test_the_advice_for_missing_glyphs_is_a_line_that_draws_all_of_the_text():
    text = {"text": "\u0e44\u0e17\u0e22 \u0915 \U0001f389", "font": OPEN_SANS.format("Bold")}
    fonts = json.loads(refused("validate", scene_of(text)).split("font = ")[1].splitlines()[0])
    assert fonts[0] == text["font"] and area(drawn(text | {"font": fonts})) > 0


def test_without_an_installed_font_the_advice_names_a_package():
    no_fonts = {"FONTCONFIG_FILE": str(Path(write("fonts.conf", "<fontconfig/>")).resolve())}
    assert "fonts-noto-cjk" in refused("validate", scene_of({"text": "\u4e2d"}), env=no_fonts)


def test_colr_layers_have_their_own_colours_or_the_texts():
    font = TTFont(OPEN_SANS.format("Semibold"))
    font["COLR"], font["CPAL"] = buildCOLR({"A": [("O", 0xFFFF), ("hyphen", 0)]}), buildCPAL([[(1, 0.2, 0, 1)]])
    font.save("color.ttf")
    picture = drawn({"text": "A", "font": "color.ttf", "color": "blue", "height": 0.5})
    assert {tuple(pixel) for pixel in picture[picture[:, :, 3] == 255]} >= {(255, 51, 0, 255), (0, 0, 255, 255)}


def test_a_weight_draws_the_instance_that_fonttools_makes():
    instantiateVariableFont(TTFont(INTER), {"wght": 850}).save("fixed.ttf")
    text = {"text": "Weight", "height": 0.4, "font": INTER}
    assert area(drawn(text | {"weight": 850})) == pytest.approx(area(drawn(text | {"font": "fixed.ttf"})), rel=0.005)
    assert np.array_equal(drawn(text | {"weight": "bold"}), drawn(text | {"weight": 700}))
    assert np.array_equal(drawn(text), drawn(text | {"weight": 400}))
    assert np.array_equal(drawn({"text": "Weight", "weight": 720}), drawn({"text": "Weight", "weight": "bold"}))
    assert "weight is ignored" in run("validate", scene_of(text | {"font": DEJAVU, "weight": 700})).err


def test_a_recipe_keeps_a_named_weight_and_an_old_one_leaves_the_font_alone():
    assets = f"--assets {INTER_FOLDER}"
    text = {"text": "Weight", "font": INTER}
    run("render --at 0 -o named.png", scene_of(text | {"weight": "semibold"}))
    run("render --at 0 -o plain.png", scene_of(text))
    assert (
        out(f"hash named.png {assets}")
        == out("hash --at 0", scene_of(text | {"weight": 600}))
        != out(f"hash plain.png {assets}")
    )

    picture, notes = Image.open("plain.png"), PngImagePlugin.PngInfo()
    for key, value in picture.text.items():
        notes.add_itxt(key, value.replace("[layers.it]\n", '[layers.it]\nweight = "semibold"\n'))
    picture.save("old.png", pnginfo=notes)
    assert data("info --json old.png")["layers"]["it"]["weight"] == "semibold"
    run(f"render old.png {assets} -o again.png")
    assert np.array_equal(pixels("again.png"), pixels("plain.png"))
    assert data("render --at 0 -o old.png --resume --json", scene_of(text))["frames"] == 0


def test_a_face_is_chosen_from_a_collection_by_name():
    collection = TTCollection()
    collection.fonts = [TTFont(OPEN_SANS.format("Bold")), TTFont(OPEN_SANS.format("Light")), TTFont(DEJAVU)]
    collection.save("all.ttc")
    for face, file in (("open sans light", OPEN_SANS.format("Light")), ("DejaVuSans", DEJAVU)):
        assert np.array_equal(
            drawn({"text": "Face", "font": "all.ttc", "face": face}), drawn({"text": "Face", "font": file})
        )
    error = refused("validate", scene_of({"text": "Face", "font": "all.ttc", "face": "Arial"}))
    assert 'no face is named "Arial"' in error and '"Open Sans Bold"' in error
