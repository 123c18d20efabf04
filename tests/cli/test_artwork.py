"""Images as a client sends them: SVG, WebP, CMYK and colour profiles; and how a photo is cropped."""

import base64
import io
import re
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from one_layer import area, drawn, extent, on_grey, scene_of
from PIL import Image, ImageCms, ImageOps
from tools import CHROMIUM, ROOT, out, pixels, refused, run, write

LOGO = (ROOT / "tests/fuzz/corpus/artwork/logo.svg").read_text()
ICC = Path("/usr/share/color/icc")


def photo(mode="RGB"):
    x, y = np.meshgrid(np.arange(64), np.arange(48))
    return Image.fromarray(np.dstack([4 * x, 5 * y, 255 - 2 * x - 2 * y]).astype(np.uint8)).convert(mode)


def as_shown(name, **keys):
    width, height = ImageOps.exif_transpose(Image.open(name)).size
    return drawn({"image": name} | keys, f"{width}x{height}")


def display_p3():
    """sRGB's profile with P3's primaries, adapted to D50."""
    profile = bytearray((ICC / "colord/sRGB.icc").read_bytes())
    for tag, xyz in {
        b"rXYZ": (0.5151, 0.2412, -0.0011),
        b"gXYZ": (0.2920, 0.6922, 0.0419),
        b"bXYZ": (0.1571, 0.0666, 0.7841),
    }.items():
        (at,) = struct.unpack_from(">I", profile, profile.index(tag, 128) + 4)
        struct.pack_into(">3i", profile, at + 8, *(round(65536 * value) for value in xyz))
    return bytes(profile)


@pytest.mark.parametrize(
    "name, mode, profile",
    [
        ("a.png", "RGB", None),
        ("a.jpg", "RGB", None),
        ("a.webp", "RGB", None),
        ("a.png", "RGBA", "colord/AdobeRGB1998.icc"),
        ("a.jpg", "RGB", "colord/ProPhotoRGB.icc"),
        ("a.jpg", "CMYK", "ghostscript/default_cmyk.icc"),
        ("a.png", "L", "ghostscript/sgray.icc"),
    ],
)
def test_a_profile_is_converted_as_pillow_does_or_ignored(name, mode, profile):
    icc = (ICC / profile).read_bytes() if profile else display_p3()
    photo(mode).save(name, icc_profile=icc)
    expected = ImageCms.profileToProfile(
        Image.open(name), io.BytesIO(icc), ImageCms.createProfile("sRGB"), ImageCms.Intent.RELATIVE_COLORIMETRIC, "RGB"
    )
    assert abs(as_shown(name)[:, :, :3] - np.array(expected)).max() <= 2
    assert abs(as_shown(name, profile="ignore") - pixels(name)).max() <= (mode == "CMYK")
    assert abs(pixels(name)[:, :, :3] - np.array(expected)).max() > 4


@pytest.mark.parametrize(
    "profile", ["colord/sRGB.icc", "ghostscript/srgb.icc", "damaged", "ghostscript/default_cmyk.icc"]
)
def test_srgb_and_a_profile_that_cannot_be_used_keep_the_pixels(profile):
    photo().save("a.png", icc_profile=b"junk" * 50 if profile == "damaged" else (ICC / profile).read_bytes())
    assert np.array_equal(as_shown("a.png"), pixels("a.png"))


def test_webp_in_each_form():
    clear = photo("RGBA")
    clear.putalpha(Image.linear_gradient("L").resize(clear.size).point(lambda level: max(level, 40)))
    turn = Image.Exif()
    turn[274] = 6
    clear.save("lossless.webp", lossless=True)
    clear.save("lossy.webp")
    photo().save("turned.webp", exif=turn)
    photo().save("moving.webp", save_all=True, append_images=[ImageOps.invert(photo())])
    for path in Path().glob("*.webp"):
        expected = np.array(ImageOps.exif_transpose(Image.open(path)).convert("RGBA")).astype(int)
        assert abs(on_grey(as_shown(path.name)) - on_grey(expected)).max() <= 1, path
    write("cut.webp", Path("lossy.webp").read_bytes()[:-40])
    assert "cut.webp: error: this WebP is damaged" in refused("validate", scene_of({"image": "cut.webp"}))


@pytest.mark.slow
def test_an_svg_matches_chromiums_picture_of_it():
    write("logo.svg", LOGO)
    write("page.html", '<body style="margin: 0; background: #808080"><img src="logo.svg" width=600 height=400>')
    subprocess.run(
        [*CHROMIUM, "--window-size=800,700", "--screenshot=theirs.png", "page.html"], check=True, timeout=120
    )
    Image.open("theirs.png").convert("RGB").crop((0, 0, 600, 400)).save("theirs.png")
    run("render --size 600x400 --at 0 -o ours.png", scene_of({"image": "logo.svg", "height": 1}, background="#808080"))
    report = subprocess.run(
        "ffmpeg -i ours.png -i theirs.png -lavfi ssim -f null -".split(), capture_output=True, text=True
    )
    assert float(re.search(r"All:(\S+)", report.stderr)[1]) >= 0.98


def svg(body, root='viewBox="0 0 4 2"', head=""):
    return write("a.svg", f'{head}<svg xmlns="http://www.w3.org/2000/svg" {root}>{body}</svg>')


def test_an_svg_is_sharp_at_any_size_and_has_its_own():
    picture = drawn({"image": svg('<rect x="1" width="2" height="1" fill="red"/>'), "height": 1})
    assert extent(picture) == (100, 0, 300, 100) and set(picture[:, :, 3].flat) == {0, 255}
    assert extent(drawn({"image": "a.svg", "height": 20, "scale": 20})) == (0, 0, 400, 100)
    assert extent(drawn({"image": svg('<rect width="99" height="99"/>', 'width="1in" height="20"')})) == (
        152,
        90,
        248,
        110,
    )


def test_an_svg_as_editors_save_it():
    buffer = io.BytesIO()
    Image.new("RGB", (4, 2), "lime").save(buffer, "PNG")
    body = (
        '<a href="page.html"><image width="4" height="2"'
        f' href="data:image/png;base64,{base64.b64encode(buffer.getvalue()).decode()}"/></a>'
    )
    head = (
        '\ufeff<?xml version="1.0"?>\r\n<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [<!ENTITY ns "x">]>'
    )
    assert drawn({"image": svg(body, head=head), "height": 1})[100, 200].tolist() == [0, 255, 0, 255]


def test_a_filtered_svg_serves_workers_and_a_mask():
    svg(
        '<filter id="f"><feGaussianBlur stdDeviation="0.1"/></filter><rect x="1" width="2" height="1"'
        ' filter="url(#f)"/>'
    )
    line = (
        "hash pipes-maze --size 64x36 --frames 90-99 --set pipes.avoid=a --set 'layers.a={image=\"a.svg\", height=0.5}'"
    )
    assert out(f"{line} --jobs 2") == out(f"{line} --jobs 1")


BOMB = "".join(f'<g id="g{n}">' + f'<use href="#g{n - 1}"/>' * 10 + "</g>" for n in range(1, 12))
SLOW = (
    '<filter id="f"><feTurbulence numOctaves="9" baseFrequency="9"/></filter>'
    + '<rect width="4" height="2" filter="url(#f)"/>' * 20000
)


@pytest.mark.slow(but_every=2)
@pytest.mark.parametrize(
    "arguments, message",
    [
        (["<g><text>Hi</text></g>"], "convert the text to outlines"),
        (['<image href="other.png"/>'], 'links to "other.png"'),
        (['<use xmlns:x="http://www.w3.org/1999/xlink" x:href="other.svg#a"/>'], "links to"),
        (["&e;", "", '<!DOCTYPE svg [<!ENTITY e SYSTEM "other.png">]>'], "declares an entity"),
        (["<g>"], "damaged or cut short"),
        (["<g/>", ""], "needs a viewBox"),
        (["<g/>" * 100_001], "limit of 100000 elements"),
        ([f'<rect id="g0" width="1" height="1"/>{BOMB}'], "this SVG"),
        ([SLOW], "limit of 3 seconds"),
    ],
    ids=range(9),
)
def test_an_svg_that_cannot_be_drawn_the_same_everywhere_is_refused(arguments, message):
    error = refused("validate", scene_of({"image": svg(*arguments)}))
    assert error.startswith("a.svg: error: ") and message in error


def test_an_svgs_style_opens_no_file():
    write("red.css", "rect { fill: red }")
    image = svg(f'<style>@import url("file://{Path.cwd()}/red.css");</style><rect width="4" height="2"/>')
    assert drawn({"image": image, "height": 1})[100, 200].tolist() == [0, 0, 0, 255]


def portrait():
    """Red, green and blue squares from the top."""
    Image.fromarray(np.repeat(np.eye(3, dtype=np.uint8) * 255, 60, axis=0)[:, None].repeat(60, axis=1)).save("tall.png")
    return {"image": "tall.png", "fit": "cover", "width": 0.5, "height": 0.5}


@pytest.mark.parametrize("size, box", [("400x200", (150, 50, 250, 150)), ("200x400", (50, 150, 150, 250))])
def test_a_cropped_photo_keeps_its_shape_in_any_frame(size, box):
    assert extent(drawn(portrait(), size)) == box
    assert area(drawn(portrait() | {"corner": 9}, size)) == pytest.approx(np.pi * 50**2, rel=0.002)


@pytest.mark.parametrize(
    "keys, channel",
    [
        ({}, 1),
        ({"focus": [0.5, 0]}, 0),
        ({"focus": [0, 1]}, 2),
        ({"anchor": "top"}, 0),
        ({"anchor": "top", "focus": [0.5, 0.5]}, 1),
    ],
)
def test_focus_or_else_the_anchor_says_what_a_crop_keeps(keys, channel):
    picture = drawn(portrait() | keys)
    assert picture[picture[:, :, 3] == 255][:, channel].mean() > 250


def test_a_width_alone_scales_an_image_and_a_height_alone_leaves_a_crop():
    portrait()
    assert extent(drawn({"image": "tall.png", "width": 0.1})) == (190, 70, 210, 130)
    assert extent(drawn({"image": "tall.png", "fit": "cover", "height": 0.1})) == (0, 0, 400, 200)
