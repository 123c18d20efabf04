import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from tools import data, ffmpeg, files, pixels, refused, run, write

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


def test_an_ignored_area_and_a_percentage():
    changed = GREYS.copy()
    changed[2:4, 3:6] += 50
    changed[9, 9] += 50
    Image.fromarray(changed).save("other.png")
    for flags, status in (("--ignore 3,2,3,2", 1), ("--ignore 3,2,3,2 --ignore 9,9,1,1", 0), ("--max-pixels 3.7%", 0),
                          ("--ignore 3,2,2,2 --ignore 9,9,99,99", 1), ("--max-pixels 3.6%", 1),
                          ("--ignore 0,0,16,6 --max-pixels 1%", 1), ("--ignore 0,0,16,6 --max-pixels 1.1%", 0)):
        run(f"compare plain.png other.png {flags}", status=status)
    psnr = data("compare plain.png other.png --ignore 0,0,16,6 --min-psnr 1 --json")["psnr"]
    assert psnr == pytest.approx(10 * np.log10(255**2 / (50**2 / 96)))
    for flags, words in (("--ignore 0,0,16,12", "nothing of it"), ("--ignore 1,2,3", "X,Y,W,H"),
                         ("--ignore 1,2,0,3", "--ignore"), ("--max-pixels 101%", "100")):
        assert words in refused(f"compare plain.png other.png {flags}")


def test_screenshots_go_from_failing_through_an_update_to_passing():
    for name, levels in (("old/same.png", GREYS), ("new/same.png", GREYS + 1), ("old/home.png", GREYS),
                         ("new/home.png", GREYS.T), ("new/menu/open.bmp", GREYS), ("new/broken.png", GREYS)):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(levels).save(name)
    write("old/broken.png", "")
    line = "compare old new --tolerance 1"
    assert data(f"{line} --json", status=1)["failed"] == 3
    before, same = files("new"), Path("old/same.png").read_bytes()
    assert run(f"{line} --update").err.count("updated old/") == 3
    assert data(f"{line} --json")["passed"] == 4
    assert files("new") == before and Path("old/same.png").read_bytes() == same
    assert Path("old/home.png").read_bytes() == before["new/home.png"]
    run("compare first new --update")
    run("compare first new")


def test_an_update_deletes_nothing_and_copies_no_damage():
    whole = Path("plain.png").read_bytes()
    for name in ("old/gone.png", "old/a.png", "new/a.png"):
        write(name, whole)
    assert "old/gone.png: warning" in run("compare old new --update").err
    write("new/a.png", whole[:60])
    run("compare old new --update", status=1)
    assert files("old") == {"old/gone.png": whole, "old/a.png": whole}


def test_one_picture_is_updated_and_videos_and_scenes_are_not():
    Image.fromarray(GREYS.T).save("other.png")
    for name in ("plain.png", "new/one.png"):
        run(f"compare {name} other.png --update")
        assert Path(name).read_bytes() == Path("other.png").read_bytes()
    run("render worms --size 16x12 --duration 0.1s -o a.mp4 -o b.mp4 -o f/ -o f/in/ -o '{frame}.jpg'")
    for pair in ("a.mp4 b.mp4", "f a.mp4", "a.mp4 f", "new.mp4 f", "f worms", "worms f", "plain.png 0.jpg", "f/in f"):
        assert "--update" in refused(f"compare {pair} --update")


def test_the_report_rings_one_pixel():
    levels = np.full((1080, 1920), 99, np.uint8)
    Image.fromarray(levels).save("a.png")
    levels[700, 300] += 1
    Image.fromarray(levels).save("b.png")
    run("compare a.png b.png --report report", status=1)
    as_shown = np.array(Image.open("report/case0-difference.png").reduce(6)).astype(int)
    marked = np.argwhere(as_shown[..., 2] > 128) * 6
    assert len(marked) > 30 and np.abs(marked.mean(0) - (700, 300)).max() < 6


@pytest.mark.parametrize("name, layout", [("a.tiff", "gray16le"), ("a.pgm", "gray16be"), ("a.dpx", "rgb48le")])
def test_other_formats_are_compared_at_their_own_depth(name, layout):
    levels = GREYS.astype(int) * 257
    for folder in ("old", "new"):
        Path(folder).mkdir()
        write("raw", np.repeat(levels, 3 if "rgb" in layout else 1).astype(f"{'<>'['be' in layout]}u2").tobytes())
        ffmpeg(f"-f rawvideo -s 16x12 -pix_fmt {layout} -i raw {folder}/{name}")
        levels[3, 4] += 1
    run(f"compare plain.png old/{name}")
    run(f"compare old/{name} new/{name}", status=1)
    assert data("compare old new --json", status=1)["cases"][0]["frames"][0]["comparison"]["differing_pixels"] == 1
    run("compare old new --tolerance 1")


def test_floats_are_compared_beyond_white():
    for folder, seed in (("a", 1), ("same", 1), ("b", 2)):
        run(f"render pipes --size 64x36 --frames 90 --seed {seed} --pass depth={folder}/")
    for suffix in ("", "/00090.exr"):
        run(f"compare a{suffix} same{suffix}")
        run(f"compare a{suffix} b{suffix}", status=1)
        run(f"compare a{suffix} b{suffix} --min-psnr 30", status=1)
    for name, value in (("c", 7), ("d", 7.03)):
        write("raw", np.full(64, value, "<f4").tobytes())
        ffmpeg(f"-f rawvideo -s 8x8 -pix_fmt grayf32le -i raw -format float {name}.exr")
    for flags, status in (("--tolerance 7", 1), ("--tolerance 8", 0), ("--tolerance 7 --diff d.png", 1)):
        run(f"compare c.exr d.exr {flags}", status=status)
    for name, value in (("e", 7), ("f", 9)):
        write("raw", np.array([value] + [0] * 63, "<f4").tobytes())
        ffmpeg(f"-f rawvideo -s 8x8 -pix_fmt grayf32le -i raw -format float {name}.exr")
    run("compare e.exr f.exr --antialiasing", status=1)
