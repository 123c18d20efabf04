"""Outputs that an earlier release made wrongly are made again, and all others are kept."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from releases import RECORDS, each
from tools import ROOT, data, ffmpeg, pixels, probe, refused, run


@pytest.fixture(autouse=True)
def among_the_releases_files(in_an_empty_folder, release):
    for folder in ("hard", "full"):
        shutil.copytree(ROOT / "tests/releases" / release / folder, folder)


def looks_and_sound(path):
    """What a viewer gets. Lossy frames are rounded, since the encoder may be of another version."""
    if path.endswith(".png"):
        return pixels(path)
    facts = probe(path)
    is_bottom_first = facts["streams"][0].get("field_order") == "bb"
    colours = np.frombuffer(ffmpeg(f"-i {path} -an -vf scale=8:8:flags=area -pix_fmt yuv444p -f rawvideo -"), np.uint8)
    sound = np.frombuffer(ffmpeg(f"-i {path} -vn -f u8 -") if len(facts["streams"]) > 1 else b"", np.uint8)
    return np.concatenate([[is_bottom_first], colours / 3, sound / 2])


def are_alike(one, other):
    return abs(looks_and_sound(one) - looks_and_sound(other)).max() < 1


@each("hard_renders")
def test_update_redoes_an_output_exactly_if_this_version_makes_it_differently(release, line):
    output = line.split()[-1]
    old = shutil.copy(output, f"old{Path(output).suffix}")
    result = run(f"render {line} --update")
    if f"kept {output}" in result.err:
        assert Path(output).read_bytes() == Path(old).read_bytes()
        run(f"render {line}")
        assert are_alike(old, output)
    else:
        assert f"redid {output}, since an earlier version" in result.err and not are_alike(old, output)
        assert data(f"render {line} --update --json")["frames"] == 0


@pytest.mark.parametrize("release", ["1.1.0"])
class TestTheSvgThatVersion110DrewBlack:
    FILM = RECORDS["1.1.0"]["hard_films"][0]

    def centres(self, video):
        red = np.frombuffer(ffmpeg(f"-i {video} -pix_fmt rgb24 -f rawvideo -"), np.uint8).reshape(-1, 36, 64, 3)
        return (red[:, 18, 32, 0] > 200).tolist()

    def test_resume_makes_old_segments_and_frames_again(self, release):
        result = run(f"render {self.FILM} --resume -o hard/half.mp4")
        assert self.centres("hard/half.mp4") == [True] * 12 and "since an earlier version" in result.err
        run(f"render {self.FILM} --frames 0 --resume -o hard/var.png")
        assert pixels("hard/var.png")[18, 32].tolist() == [255, 0, 0, 255]

    def test_join_refuses_a_mix_of_old_and_corrected_segments(self, release):
        run(f"render {self.FILM} --shard 2/2 -o hard/half.mp4")
        error = refused("join hard/half.mp4")
        assert error.count("an earlier version made this segment wrongly") == 2 and "00001.segment" in error
        run(f"render {self.FILM} --shard 1/2 --resume -o hard/half.mp4")
        run("join hard/half.mp4")
        assert self.centres("hard/half.mp4") == [True] * 12

    def test_old_segments_alone_are_joined_into_a_video_that_update_redoes(self, release):
        run("join hard/whole.mp4")
        assert self.centres("hard/whole.mp4") == [False] * 12
        run(f"render {self.FILM} --update -o hard/whole.mp4")
        assert self.centres("hard/whole.mp4") == [True] * 12

    def test_check_blames_the_correction(self, release):
        assert "the golden is out of date: an earlier version" in run("check hard/suite.toml", status=1).err
        run("check hard/suite.toml --update")
        assert Image.open("hard/golden/var/00100.png").text["seedreel:revision"] == "1"

    def test_each_type_of_new_output_is_kept(self, release):
        line = (f"render {self.FILM.replace('worms', 'pipes')} --frames 0 --set pipes.camera=front "
                "--set pipes.avoid=a --update --json -o a.png -o a.jpg -o a.webm -o a.mov "
                "--pass id=id.png --pass depth=z.exr")
        assert data(line)["redone"] == [] and data(line)["frames"] == 0
