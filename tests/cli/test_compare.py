import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from tools import data, pixels, refused, run, write

GREYS = np.arange(16 * 12, dtype=np.uint8).reshape(12, 16)


@pytest.fixture(autouse=True)
def plain():
    Image.fromarray(GREYS).convert("RGBA").save("plain.png")


def chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def deep_png(levels, size=(16, 12)):
    rows = b"".join(b"\0" + row.astype(">u2").tobytes() for row in levels)
    return write("deep.png", b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", *size, 16, 0, 0, 0, 0))
                 + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""))


@pytest.mark.parametrize("mode", ["L", "LA", "P", "RGB"])
def test_any_colour_type_and_any_packing_is_the_same_picture(mode):
    Image.fromarray(GREYS).convert(mode).save("other.png")
    run("compare plain.png other.png")
    subprocess.run(["optipng", "-quiet", "-force", "-nx", "-i1", "other.png"], check=True)
    run("compare other.png plain.png")


def test_transparency_in_a_palette_counts_but_the_colour_of_a_clear_pixel_does_not():
    Image.fromarray(GREYS).convert("P").save("keyed.png", transparency=5)
    assert data("compare plain.png keyed.png --json", status=1)["worst"]["levels"] == 255
    image = Image.open("plain.png")
    image.putpixel((5, 0), (200, 10, 10, 0))
    image.save("clear.png")
    run("compare clear.png keyed.png")


def test_sixteen_bits_are_compared_in_full():
    levels = GREYS.astype(int) * 257
    run("compare plain.png", deep_png(levels))
    levels[3, 4] += 1
    message = run("compare plain.png", deep_png(levels), status=1).err
    assert "(4, 3), by 1 level: expected #343434343434ffff, got #343534353435ffff" in message


def test_any_number_of_other_chunks():
    whole = Path("plain.png").read_bytes()
    extra = chunk(b"tEXt", b"Comment\0text") * 1001 + chunk(b"prVt", b"") * 1001
    run("compare plain.png", write("many.png", whole[:33] + extra + whole[33:-12] + extra + whole[-12:]))


def test_tolerance_max_pixels_and_the_diff():
    changed = GREYS.copy()
    changed[2, 3] += 2
    changed[5, 6] += 9
    Image.fromarray(changed).save("other.png")
    for flags, status in (("", 1), ("--tolerance 9", 0), ("--tolerance 8", 1), ("--max-pixels 2", 0),
                          ("--tolerance 2 --max-pixels 1 --diff diff.png", 0), ("--max-pixels 1", 1)):
        run(f"compare plain.png other.png {flags}", status=status)
    diff = pixels("diff.png")
    assert np.argwhere(diff[:, :, 0] != diff[:, :, 2]).tolist() == [[2, 3], [5, 6]] and diff[5, 6, 0] == 255


def test_another_size_is_a_difference():
    Image.fromarray(GREYS.T).save("other.png")
    assert "16x12, got 12x16" in run("compare plain.png other.png --tolerance 255 --diff d.png", status=1).err


def test_a_damaged_or_oversized_file_is_named():
    whole = Path("plain.png").read_bytes()
    for content, cause in ((whole[:60], "cut short"), (whole[:-4], "cut short"),
                           (b"plain text, not a picture" * 3, "not a PNG"),
                           (whole[:50] + bytes([whole[50] ^ 1]) + whole[51:], "damaged")):
        message = refused("compare plain.png", write("bad.png", content))
        assert message.startswith("bad.png: error") and cause in message
    assert "deep.png: error: this PNG is 90000x90000" in refused("compare plain.png", deep_png(GREYS, (90000, 90000)))
    assert "none.png" in refused("compare plain.png none.png")
