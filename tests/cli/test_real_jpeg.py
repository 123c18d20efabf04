"""JPEG files as phones, cameras and editors write them. Pillow gives the known answers."""

import io
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageOps
from tools import refused, run, write

PHOTO = Image.fromarray(np.random.default_rng(1).integers(0, 256, (48, 64, 3), np.uint8))


def jpeg(**options):
    PHOTO.save(file := io.BytesIO(), "JPEG", **options)
    return file.getvalue()


def inserted(whole, before, extra):
    return whole.replace(before, extra + before, 1)


def with_zero_last_coefficient(whole):
    at = whole.index(b"\xff\xda") + 12
    return whole[:at] + b"\0" + whole[at + 1:]


def is_read_as(content, clean):
    ImageOps.exif_transpose(Image.open(io.BytesIO(clean))).save("expected.png")
    return run("compare expected.png", write("a.jpg", content), status=None).returncode == 0


@pytest.mark.parametrize("odd", [
    with_zero_last_coefficient, lambda whole: inserted(whole, b"\xff\xdb", bytes(7)),
    lambda whole: inserted(whole, b"\xff\xda", bytes(range(200))), lambda whole: whole[:-2] + bytes(900) + whole[-2:],
    lambda whole: whole[:-2] + b"junk" + whole[-2:], lambda whole: whole[:-2], lambda whole: whole + b"a video" * 999,
    lambda whole: whole.replace(b"JFIF\0\1", b"JFIF\0\2")],
    ids=["scan header", "padding", "junk in the header", "zeros at the end", "junk at the end", "no end", "trailer",
         "version"])
def test_what_is_odd_but_harmless_changes_nothing(odd):
    assert odd(jpeg()) != jpeg() and is_read_as(odd(jpeg()), jpeg())


@pytest.mark.parametrize("flags", ["-sample 4x2", "-sample 1x4", "-sample 3x1", "-sample 2x2,2x1,1x1", "-progressive",
                                   "-arithmetic", "-restart 1", "-rgb", "-grayscale"])
def test_any_sampling_and_any_coding(flags):
    PHOTO.save("a.ppm")
    content = subprocess.check_output(["cjpeg", *flags.split(), "a.ppm"])
    assert is_read_as(content, content)


@pytest.mark.parametrize("extra", [b"\xff\xfe\0\6note", b"\xff\xe1\0\7http:", b"\xff\xed\0\4ps", b"\0\0"])
def test_exif_turns_it_whatever_comes_first(extra):
    exif = Image.Exif()
    exif[0x112] = 6
    assert is_read_as(inserted(jpeg(exif=exif), b"\xff\xe1", extra), jpeg(exif=exif))


@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize("loss", [lambda whole: whole[:-300], lambda whole: whole[:-300] + whole[-2:],
                                  lambda whole: whole[:whole.rindex(b"\xff\xc4")],
                                  lambda whole: whole[:-1200] + whole[-200:]],
                         ids=["end", "end, but marked", "last scan", "middle"])
def test_missing_data_is_refused(progressive, loss):
    write("a.jpg", loss(jpeg(progressive=progressive, quality=95)))
    assert "damaged" in refused("validate worms --set layers.a.image=a.jpg")
