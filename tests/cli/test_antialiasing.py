"""`compare --antialiasing`, on pictures that Pillow draws eight times as large and then averages."""

import pytest
from PIL import Image, ImageDraw, ImageFont
from tools import refused, run

FONT = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"


def page(name, x=0, y=0, text="Invoice 1038", panel=(40, 90, 200), ink=(20, 20, 20), speck=False):
    picture = Image.new("RGB", (1280, 640), "white")
    draw = ImageDraw.Draw(picture)
    draw.rounded_rectangle((80 + x, 80 + y, 639 + x, 319 + y), 60, panel)
    draw.ellipse((800 + x, 80 + y, 1100 + x, 380 + y), outline="red", width=12)
    draw.text((80 + x, 420 + y), text, ink, ImageFont.truetype(FONT, 112))
    picture = picture.reduce(8)
    if speck:
        picture.putpixel((150, 70), (255, 243, 255))
    picture.save(name)
    return name


@pytest.mark.parametrize("change, status", [
    ({"x": 2}, 0), ({"y": 2}, 0), ({"x": -2, "y": 2}, 0), ({"x": 8}, 1), ({"y": 8}, 1), ({"text": "Invoice 1088"}, 1),
    ({"panel": (40, 102, 200)}, 1), ({"ink": (70, 20, 20)}, 1), ({"speck": True}, 1)], ids=str)
def test_only_smoothing_passes(change, status):
    pictures = page("a.png"), page("b.png", **change)
    run("compare", *pictures, status=1)
    run("compare --antialiasing", *pictures, status=status)


def test_it_is_for_pixels_of_pictures():
    assert "--min-psnr" in refused("compare --antialiasing --min-psnr 30", page("a.png"), "a.png")
    assert "two pictures" in refused("compare --antialiasing worms a.png")
