"""Colour and orientation tags, HEIC, AVIF, GIF and the forms of EXR. Other programs write the files, or the tests
build them from their specifications."""

import ctypes
import io
import shlex
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from one_layer import drawn, on_grey, scene_of
from PIL import Image, ImageOps
from tools import data, ffmpeg, frames, out, pixels, refused, run, saved, write

ICC = Path("/usr/share/color/icc")
# sRGB's red in Display P3, and the colour #c8503c of Display P3 in sRGB, by the formulas of CSS Color 4.
P3_RED, P3_BRICK, SRGB_BRICK = (234, 51, 35), (200, 80, 60), (216, 69, 50)


def tool(line):
    subprocess.run(shlex.split(line), check=True, capture_output=True)


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def png(levels, before=b"", after=b"", depth=8):
    """`levels` is rows of grey levels or of RGB. The extra chunks go before and after the pixels."""
    levels = np.array(levels, f">u{depth // 8}")
    header = struct.pack(">IIBBBBB", levels.shape[1], len(levels), depth, 2 * (levels.ndim == 3), 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in levels))
    return write("a.png", b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + before + chunk(b"IDAT", rows) + after
                 + chunk(b"IEND", b""))


def shown(name, like, **keys):
    """The image as a layer, in a frame of the shape of the array `like`."""
    return drawn({"image": name, "anchor": "top-left", "position": [0, 0]} | keys, f"{len(like[0])}x{len(like)}")


def srgb_level(light):
    return 255 * np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)


def cicp(primaries, transfer, full_range=1):
    return chunk(b"cICP", bytes([primaries, transfer, 0, full_range]))


def gama(gamma):
    return chunk(b"gAMA", struct.pack(">I", round(100_000 * gamma)))


def chrm(*points):
    return chunk(b"cHRM", struct.pack(">8I", *(round(100_000 * value) for value in points)))


def iccp(profile):
    return chunk(b"iCCP", b"name\0\0" + zlib.compress(profile))


SRGB_POINTS = chrm(0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06)
P3_POINTS = chrm(0.3127, 0.329, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06)
SRGB_CHUNK = chunk(b"sRGB", b"\0")


@pytest.mark.parametrize("chunks, stored, expected", [
    (cicp(12, 13), [P3_RED, P3_BRICK], [(255, 0, 0), SRGB_BRICK]),
    (P3_POINTS, [P3_BRICK], [SRGB_BRICK]),
    (gama(1), [(128, 55, 0)], [(188, 128, 0)]),
    (cicp(1, 8), [(128, 55, 0)], [(188, 128, 0)]),
    (cicp(1, 13, full_range=0), [(16, 235, 126)], [(0, 255, 128)]),
    # ITU-R BT.2408 puts the reference white and an 18% grey card at 58% and 38% of PQ, and at 75% and 38% of HLG.
    # The card then shows 26 cd/m² of white's 203, which is level 100 in sRGB.
    (cicp(9, 16), [(148,) * 3, (97,) * 3, (255,) * 3], [(255,) * 3, (100,) * 3, (255,) * 3]),
    (cicp(9, 18), [(191,) * 3, (97,) * 3], [(255,) * 3, (101,) * 3]),
    (gama(1) + SRGB_CHUNK + cicp(12, 13), [P3_BRICK], [SRGB_BRICK]),
    (iccp((ICC / "colord/ProPhotoRGB.icc").read_bytes()) + cicp(12, 13), [P3_BRICK], [SRGB_BRICK]),
], ids=range(9))
def test_a_pngs_colour_tags_are_converted_or_ignored(chunks, stored, expected):
    assert abs(shown(png([stored], chunks), [stored])[0, :, :3] - expected).max() <= 1
    assert np.array_equal(shown("a.png", [stored], profile="ignore")[0, :, :3], stored)


@pytest.mark.parametrize("chunks", [
    gama(0.45455), gama(0.45455) + SRGB_POINTS, gama(1) + P3_POINTS + SRGB_CHUNK, cicp(1, 13), cicp(1, 1),
    cicp(200, 13), gama(0), chrm(*[0] * 8), gama(1)[:-1] + b"?",
    gama(1) + iccp((ICC / "colord/sRGB.icc").read_bytes())], ids=range(10))
def test_tags_that_mean_srgb_or_cannot_be_used_keep_the_pixels(chunks):
    levels = [[(level, 255 - level, level // 2) for level in range(256)]]
    assert np.array_equal(shown(png(levels, chunks), levels)[..., :3], levels)


@pytest.mark.parametrize("code", range(2, 9))
def test_a_png_is_turned_by_its_exif_chunk(code):
    exif = Image.Exif()
    exif[274] = code
    levels = np.arange(18).reshape(2, 3, 3) * 14
    tag = chunk(b"eXIf", exif.tobytes()[6:])
    upright = np.array(ImageOps.exif_transpose(Image.open(png(levels, tag))))
    # With 16 bits and a colour tag, the pixels are converted from the deep values, which must be turned too.
    png(levels * 257, tag + gama(1), depth=16)
    assert abs(shown("a.png", upright)[..., :3] - srgb_level(upright / 255)).max() <= 1


def test_tags_after_the_pixels_are_ignored_as_browsers_ignore_them():
    levels = [[(128, 55, 0)]]
    assert np.array_equal(shown(png(levels, after=gama(1)), levels)[..., :3], levels)


def linear_profile(is_grey):
    """Little CMS makes the profile, with sRGB's primaries."""
    cms, pointer = ctypes.CDLL("liblcms2.so.2"), ctypes.c_void_p
    cms.cmsBuildGamma.restype = cms.cmsCreateGrayProfile.restype = cms.cmsCreateRGBProfile.restype = pointer
    curve = pointer(cms.cmsBuildGamma(None, ctypes.c_double(1)))
    white = (ctypes.c_double * 3)(0.3127, 0.329, 1)
    primaries = (ctypes.c_double * 9)(0.64, 0.33, 1, 0.3, 0.6, 1, 0.15, 0.06, 1)
    profile = (cms.cmsCreateGrayProfile(white, curve) if is_grey
               else cms.cmsCreateRGBProfile(white, primaries, (pointer * 3)(curve, curve, curve)))
    size, buffer = ctypes.c_uint32(4096), ctypes.create_string_buffer(4096)
    cms.cmsSaveProfileToMem(pointer(profile), buffer, ctypes.byref(size))
    return buffer.raw[:size.value]


@pytest.mark.parametrize("is_grey", [True, False])
@pytest.mark.parametrize("depth", [8, 16])
def test_a_linear_profile_keeps_its_shadows(is_grey, depth):
    stored = np.arange(64) * (1 if depth == 8 else 40)
    expected = srgb_level(stored / (2**depth - 1))
    png([stored] if is_grey else np.dstack([stored] * 3), iccp(linear_profile(is_grey)), depth=depth)
    assert abs(shown("a.png", [stored])[0, :, :3] - expected[:, None]).max() <= 1


def photo(has_alpha=False):
    """A smooth picture with no symmetry, saved as photo.png."""
    x, y = np.meshgrid(np.arange(128), np.arange(64))
    planes = [2 * x, 4 * y, 255 - x - 2 * y] + [255 - x] * has_alpha
    Image.fromarray(np.dstack(planes).astype(np.uint8)).save("photo.png")
    return pixels("photo.png")


AVIFENC = "avifenc --speed 10 --min 0 --max 4 --minalpha 0 --maxalpha 0"


@pytest.mark.parametrize("line, has_alpha", [
    ("heif-enc -q 95 photo.png -o a.heic", False),
    ("heif-enc -q 95 photo.png -o a.heic", True),
    *((f"{AVIFENC} {flags} photo.png a.avif", has_alpha) for flags, has_alpha in [
        ("", True), ("--premultiply", True), ("--yuv 420 --range limited --cicp 1/13/1", False),
        ("--depth 10 --yuv 420", False), ("--depth 10 --range limited --cicp 1/13/9", True), ("--depth 12", False),
        ("--grid 2x1 --yuv 420", False), ("--grid 2x1 --depth 10 --range limited --cicp 1/13/1", True),
        ("--cicp 1/13/0", False), ("photo.png", False)])])
def test_heic_and_avif_in_each_form(line, has_alpha):
    expected = photo(has_alpha)
    tool(line)
    assert abs(on_grey(shown(line.split()[-1], expected)) - on_grey(expected)).max() <= 8


@pytest.mark.parametrize("flags, change", [
    ("--irot 1", np.rot90), ("--irot 3 --depth 10 --yuv 420", lambda image: np.rot90(image, 3)),
    ("--imir 1", np.fliplr), ("--imir 0", np.flipud), ("--crop 16,8,64,32", lambda image: image[8:40, 16:80])])
def test_a_heif_photo_is_turned_and_cropped_as_its_container_says(flags, change):
    expected = change(photo())
    tool(f"{AVIFENC} {flags} photo.png a.avif")
    assert abs(shown("a.avif", expected) - expected).max() <= 6


@pytest.mark.parametrize("line, stored, expected", [
    (f"{AVIFENC} --cicp 12/13/6 a.png a.avif", P3_BRICK, SRGB_BRICK),
    (f"{AVIFENC} --cicp 9/16/9 --depth 10 a.png a.avif", (97,) * 3, (100,) * 3),
    (f"{AVIFENC} --yuv 400 --range limited a.png a.avif", (40,) * 3, (40,) * 3),
    (f"{AVIFENC} --yuv 400 --range limited --depth 10 a.png a.avif", (40,) * 3, (40,) * 3),
    (f"{AVIFENC} --icc linear.icc a.png a.avif", (128, 55, 200), (188, 128, 229)),
    ("heif-enc -q 95 tagged.png -o a.heic", (128, 55, 200), (188, 128, 229))])
def test_a_heif_photo_is_converted_to_srgb(line, stored, expected):
    levels = np.full((64, 64, 3), stored, np.uint8)
    png(levels)
    write("linear.icc", linear_profile(is_grey=False))
    Image.fromarray(levels).save("tagged.png", icc_profile=linear_profile(is_grey=False))
    tool(line)
    assert abs(shown(line.split()[-1], levels)[..., :3] - expected).max() <= 3


def test_libheif_is_loaded_only_for_its_files_and_serves_workers():
    photo()
    tool("heif-enc photo.png -o a.heic")
    for name in ("photo.png", "a.heic"):
        log = run("validate", scene_of({"image": name}), env={"LD_DEBUG": "files"}).err
        assert ("libheif" in log) == (name == "a.heic")
    line = f"hash {scene_of({'image': 'a.heic'})} --frames 0-3"
    assert out(f"{line} --jobs 2") == out(f"{line} --jobs 1")


@pytest.mark.parametrize("options", [
    {"interlace": False}, {"interlace": True}, {"transparency": 3},
    {"save_all": True, "append_images": [Image.new("RGB", (128, 64), "red")]}], ids=range(4))
def test_a_gif_shows_its_first_frame(options):
    photo()
    Image.open("photo.png").quantize(16).save("a.gif", **options)
    expected = pixels("a.gif")
    assert np.array_equal(on_grey(shown("a.gif", expected)), on_grey(expected))


def test_a_gifs_canvas_is_clear_around_its_first_frame():
    buffer = io.BytesIO()
    Image.new("RGB", (2, 2), "red").save(buffer, "GIF")
    # The canvas's size follows the signature, and a frame's place and size follow its comma.
    whole = buffer.getvalue().replace(b"," + struct.pack("<4H", 0, 0, 2, 2), b"," + struct.pack("<4H", 3, 1, 2, 2))
    expected = np.zeros((4, 6))
    expected[1:3, 3:5] = 255
    picture = shown(write("a.gif", whole[:6] + struct.pack("<2H", 6, 4) + whole[10:]), expected)
    assert np.array_equal(picture[..., 3], expected)


@pytest.mark.parametrize("name, line", [
    ("a.heic", "heif-enc photo.png -o a.heic"), ("a.gif", "ffmpeg -i photo.png a.gif"),
    ("a.avif", f"{AVIFENC} photo.png a.avif")])
def test_an_image_that_is_cut_short_is_refused_by_name(name, line):
    photo()
    tool(line)
    whole = Path(name).read_bytes()
    for length in (40, -40):
        error = refused("validate", scene_of({"image": write(name, whole[:length])}))
        assert error.startswith(f"{name}: error: ") and "cut short" in error


@pytest.mark.parametrize("suffix, size", [("png", (3, 65_535)), ("png", (65_535, 3)), ("jpg", (8, 17_000)),
                                          ("bmp", (3, 65_535)), ("tiff", (65_535, 3))])
def test_a_whole_pages_screenshot_is_compared(suffix, size):
    page = Image.new("RGB", size, "white")
    for folder in ("old", "new"):
        Path(folder).mkdir()
        page.save(f"{folder}/a.{suffix}")
        page.putpixel((size[0] - 1, size[1] - 1), (0, 0, 0))
    pair = f"old/a.{suffix} new/a.{suffix}"
    worst = data(f"compare {pair} --json", status=1)["worst"]
    assert (worst["x"] + 1, worst["y"] + 1) == size
    run(f"compare {pair} --ignore {max(size[0] - 8, 0)},{max(size[1] - 8, 0)},8,8")
    run("compare old new --report report", status=1)
    assert Image.open("report/case0-difference.png").size == size


def test_a_layer_keeps_the_limit_of_a_frame_and_a_comparison_has_its_own():
    assert "limit of 16384" in refused("validate", scene_of({"image": png(np.zeros((16_385, 1)))}))
    assert "limit of 65535" in refused("compare a.png", png(np.zeros((65_536, 1))))


def test_a_lossy_webp_is_compared_as_libwebp_decodes_it():
    photo()
    Image.open("photo.png").save("a.webp", quality=20)
    Image.open("a.webp").save("a.png")
    run("compare a.png a.webp")


def exr(name, channels, attributes=None, corner=(0, 0), display=None):
    """Writes an uncompressed file of scanlines. A channel's array gives its type, and its subsampling if it is
    smaller than the largest."""
    def attribute(key, kind, value):
        return f"{key}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value

    channels = dict(sorted(channels.items()))
    height, width = max(values.shape for values in channels.values())
    window = struct.pack("<4i", *corner, corner[0] + width - 1, corner[1] + height - 1)
    types = {"uint32": 0, "float16": 1, "float32": 2}
    listed = b"".join(f"{key}\0".encode()
                      + struct.pack("<4i", types[values.dtype.name], 0, *[height // len(values)] * 2)
                      for key, values in channels.items())
    head = b"\x76\x2f\x31\x01\2\0\0\0" + b"".join(attribute(key, *value) for key, value in ({
        "channels": ("chlist", listed + b"\0"), "compression": ("compression", b"\0"), "dataWindow": ("box2i", window),
        "displayWindow": ("box2i", struct.pack("<4i", *display) if display else window),
        "lineOrder": ("lineOrder", b"\0"), "pixelAspectRatio": ("float", struct.pack("<f", 1)),
        "screenWindowCenter": ("v2f", bytes(8)), "screenWindowWidth": ("float", struct.pack("<f", 1)),
    } | (attributes or {})).items()) + b"\0"
    rows = []
    for y in range(height):
        row = b"".join(values[y * len(values) // height].tobytes() for values in channels.values()
                       if y % (height // len(values)) == 0)
        rows.append(struct.pack("<2i", corner[1] + y, len(row)) + row)
    offsets = len(head) + 8 * height + np.cumsum([0] + [len(row) for row in rows[:-1]])
    return write(name, head + offsets.astype("<u8").tobytes() + b"".join(rows))


# A warm sky over a blue ground, in values that halves and Radiance's RGBE both hold exactly.
SKY = np.repeat(np.float32([[[0.75, 0.375, 0.125]], [[0.125, 0.25, 0.5]]]), 16, axis=0).repeat(64, axis=1)


def rgb(picture, layer=""):
    return {layer + letter: np.float32(picture[..., index]) for index, letter in enumerate("RGB")}


def lit_by(name):
    """A white ball of clay that only the panorama lights."""
    ball = {"grid": [1, 1, 1], "radius": 0.4, "colors": "white", "lighting": "studio", "light_strength": 0, "hold": 9,
            "finish": "clay", "environment": name}
    return frames(f"{saved({'kind': 'pipes', 'pipes': ball})} --at 2s", "32x32")


@pytest.fixture(scope="module")
def plain_light(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("plain"))
        write("planes", SKY.transpose(2, 0, 1)[[1, 2, 0]].tobytes())
        ffmpeg("-f rawvideo -pix_fmt gbrpf32le -s 64x32 -i planes a.exr")
        light = lit_by("a.exr")
    assert light.max() > 150
    return light


def blenders_layers():
    exr("flat.exr", rgb(SKY, "ViewLayer.Combined.") | rgb(0 * SKY, "ViewLayer.AO."))
    tool("exrmaketiled -z dwaa flat.exr a.exr")


def second_part():
    tool(f"exrmultipart -combine -i {exr('n.exr', rgb(0 * SKY, 'normal.'))} {exr('c.exr', rgb(SKY))} -o a.exr")


def overscan():
    exr("a.exr", rgb(np.pad(SKY, ((3, 1), (2, 5), (0, 0)), constant_values=9)), corner=(8, -3), display=(10, 0, 73, 31))


def with_primaries(matrix, *points):
    exr("a.exr", rgb(SKY @ np.transpose(matrix)), {"chromaticities": ("chromaticities", struct.pack("<8f", *points))})


@pytest.mark.parametrize("save", [
    blenders_layers, second_part, overscan,
    lambda: exr("a.exr", rgb(SKY) | {"A": np.ones((32, 64), np.float16)}),
    lambda: tool(f"exr2aces {exr('plain.exr', rgb(SKY))} a.exr"),
    # This is the matrix to CIE XYZ from the sRGB standard.
    lambda: with_primaries([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]],
                           1, 0, 0, 1, 0, 0, 1 / 3, 1 / 3),
    lambda: with_primaries(np.eye(3), *[0] * 8)], ids=range(7))
def test_each_way_to_store_a_panorama_in_exr_gives_the_same_light(save, plain_light):
    save()
    assert abs(lit_by("a.exr") - plain_light).max() <= 2


@pytest.mark.parametrize("header, matrix", [
    ("EXPOSURE=8\nEXPOSURE= 5e-1", 4 * np.eye(3)), ("COLORCORR=2 1 0.5", np.diag([2, 1, 0.5])),
    ("EXPOSURE=0\n\tEXPOSURE=9\nPRIMARIES=0 0 0 0 0 0 0 0", np.eye(3)),
    # This is the matrix from BT.709 to BT.2020 in ITU-R BT.2087.
    ("PRIMARIES=.708 .292 .17 .797 .131 .046 .3127 .329",
     [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.088, 0.8956]])], ids=range(4))
def test_a_radiance_header_is_obeyed(header, matrix, plain_light):
    stored = SKY @ np.transpose(matrix)
    exponent = np.frexp(stored.max(axis=2, keepdims=True))[1]
    rgbe = np.dstack([np.round(stored * 256 / 2.0**exponent), exponent + 128]).astype(np.uint8)
    write("a.hdr", f"#?RADIANCE\n{header}\nFORMAT=32-bit_rle_rgbe\n\n-Y 32 +X 64\n".encode() + rgbe.tobytes())
    assert abs(lit_by("a.hdr") - plain_light).max() <= 1


@pytest.mark.parametrize("channels, cause", [
    (rgb(SKY, "diffuse.") | rgb(SKY, "specular."), "several layers"), ({"Y": np.ones((2, 4), np.uint32)}, "integers"),
    ({"Y": np.ones((1, 8193), np.float16)}, "limit of 8192x4096")])
def test_an_exr_that_is_no_panorama_is_refused_with_the_cause(channels, cause):
    assert cause in refused(f"validate pipes-studio --set pipes.environment={exr('a.exr', channels)}")


def test_an_exr_of_luminance_and_subsampled_chroma_has_its_colour():
    color = np.float32([0.75, 0.375, 0.125])
    luminance = color @ [0.2126, 0.7152, 0.0722]
    red, _, blue = (np.full((4, 8), value / luminance - 1, np.float16) for value in color)
    exr("a.exr", {"Y": np.full((8, 16), luminance, np.float16), "RY": red, "BY": blue})
    assert abs(lit_by("a.exr") - lit_by(exr("b.exr", rgb(np.tile(color, (8, 16, 1)))))).max() <= 1


def test_compare_reads_the_exr_files_that_a_panorama_may_be():
    blenders_layers()
    run(f"compare a.exr {exr('mixed.exr', rgb(SKY) | {'A': np.ones((32, 64), np.float16)})} --tolerance 1")
    run(f"compare a.exr {exr('dimmer.exr', rgb(SKY * 0.98))} --tolerance 1", status=1)
    # A folder that is compared with a video is read frame by frame.
    write("frames/0.exr", Path("mixed.exr").read_bytes())
    ffmpeg(f"-i {png(np.round(SKY * 255))} -c:v png a.mov")
    run("compare frames a.mov --tolerance 1")
