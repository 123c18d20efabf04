"""FFmpeg's psnr and ssim filters give the known answers."""

import os
import re
import shutil
import subprocess
import xml.etree.ElementTree as ET
from pathlib import Path

import pytest
from tools import CHROMIUM, data, ffmpeg, out, refused, run, write, write_turned

SCENE = "worms --size 322x182 --duration 0.5s"


@pytest.fixture(autouse=True)
def source():
    run(f"render {SCENE} -o source.mp4 -o frames/")


def measured_by_ffmpeg(name, expected, actual):
    """For each frame, and overall. Its vector code for SSIM is wrong at some widths.

    From version 7 it converts a tagged input to match an untagged one, so both lose their tag.
    """
    graph = f"[0]setparams=colorspace=unknown[a];[1]setparams=colorspace=unknown[b];[a][b]{name}=f=stats.txt"
    log = subprocess.run(["ffmpeg", "-cpuflags", "0", "-i", actual, "-i", expected, "-lavfi", graph, "-f", "null", "-"],
                         capture_output=True, text=True, check=True).stderr
    each = re.findall(r"(?:psnr_avg|All):(\S+)", Path("stats.txt").read_text())
    return [float(word) for word in each], float(re.search(r"(?:average|All):(\S+)", log)[1])


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("layout", ["yuv420p", "yuv444p", "yuv422p10le", "gray", "gbrp"])
def test_psnr_and_ssim_agree_with_ffmpeg(layout):
    ffmpeg(f"-i source.mp4 -pix_fmt {layout} -c:v ffv1 a.mkv")
    ffmpeg("-i source.mp4 -crf 36 rough.mp4")
    ffmpeg(f"-i rough.mp4 -pix_fmt {layout} -c:v ffv1 b.mkv")
    result = data("compare a.mkv b.mkv --json", status=1)
    for name, tolerance in (("psnr", 0.01), ("ssim", 0.0002)):
        each, overall = measured_by_ffmpeg(name, "a.mkv", "b.mkv")
        assert [frame[name] for frame in result["frames"]] == pytest.approx(each, abs=tolerance) and len(each) == 15
        assert result[name] == pytest.approx(overall, abs=tolerance)


def test_pictures_are_measured_alike():
    ffmpeg("-i frames/00003.png -vf gblur=1 soft.png")
    result = data("compare frames/00003.png soft.png --min-psnr 20 --json")
    for name, tolerance in (("psnr", 0.01), ("ssim", 0.0002)):
        assert result[name] == pytest.approx(measured_by_ffmpeg(name, "frames/00003.png", "soft.png")[1], abs=tolerance)
    run("compare frames/00003.png soft.png --min-ssim 0.999 --report report", status=1)
    assert len(list(Path("report").glob("*.png"))) == 3


def test_the_test_is_exact_unless_a_minimum_takes_its_place():
    ffmpeg("-i source.mp4 -c:v ffv1 same.mkv")
    assert out("compare source.mp4 same.mkv").splitlines() == [f"{n} inf 1.000000" for n in range(15)]
    assert data("compare source.mp4 same.mkv --json")["psnr"] is None
    ffmpeg("-i source.mp4 -vf \"gblur=2:enable='eq(n,9)'\" -crf 20 lossy.mp4")
    assert "--min-psnr" in run("compare source.mp4 lossy.mp4", status=1).err
    run("compare source.mp4 lossy.mp4 --min-psnr 20 --min-ssim 0.5")
    for minimum in ("--min-psnr 30", "--min-ssim 0.95"):
        result = data(f"compare source.mp4 lossy.mp4 {minimum} --json", status=1)
        assert [frame["frame"] for frame in result["frames"] if not frame["passed"]] == [9]
        assert result["worst"]["frame"] == 9 and result["psnr"] > 30
    assert "one kind" in refused("compare source.mp4 lossy.mp4 --min-psnr 30 --tolerance 2")


def test_unequal_counts_other_sizes_and_cut_files_fail():
    ffmpeg("-i source.mp4 -frames:v 14 -c:v ffv1 short.mkv")
    ffmpeg("-i source.mp4 -s 160x90 small.mp4")
    write("cut.mp4", Path("source.mp4").read_bytes()[:-9])
    for pair, words in (("source.mp4 short.mkv", "expected 15, got 14"), ("short.mkv source.mp4", "14, got 15"),
                        ("source.mp4 small.mp4", "322x182, got 160x90"), ("source.mp4 cut.mp4", "cut short")):
        assert words in run(f"compare {pair} --min-psnr 1", status=1).err
        assert not data(f"compare {pair} --min-psnr 1 --json", status=1)["passed"]


def test_a_scene_is_drawn_and_converted_as_render_would():
    write("exact.y4m", run(f"render {SCENE} -o -").stdout)
    flags = SCENE.split(maxsplit=1)[1]
    run(f"compare worms exact.y4m {flags}")
    run(f"compare frames worms {flags}")
    write("scene.toml", 'extends = "worms"\nsize = "322x182"\nduration = 0.5')
    assert data("compare source.mp4 scene.toml --min-psnr 30 --json")["psnr"] == pytest.approx(
        measured_by_ffmpeg("psnr", "exact.y4m", "source.mp4")[1], abs=0.01)
    run("compare scene.toml source.mp4 --min-psnr 30 --seed 1", status=1)
    run("compare frames source.mp4 --min-psnr 30")
    assert "for a scene" in refused("compare source.mp4 source.mp4 --seed 1")


def test_two_folders_are_a_suite_of_goldens():
    Path("frames/deep").mkdir()
    ffmpeg("-i frames/00000.png frames/deep/a.bmp")
    shutil.copytree("frames", "new")
    write("new/log.txt", "")
    assert "leaves out 1 file" in run("compare frames new").err
    shutil.copy("frames/00001.png", "new/00002.png")
    os.rename("new/00004.png", "new/extra.png")
    write("new/00005.png", "")
    ffmpeg("-i frames/00001.png new/deep/a.bmp")
    result = data("compare frames new --json --junit r.xml --report report", status=1)
    failed = {"00002.png": "different", "00004.png": "missing", "00005.png": "damaged", "deep/a.bmp": "different",
              "extra.png": "unexpected"}
    assert {case["name"]: case["frames"][0]["status"] for case in result["cases"] if not case["passed"]} == failed
    assert {case.get("name"): case[0].get("type") for case in ET.parse("r.xml").getroot()[0] if len(case)} == failed
    assert result["passed"] == 12 and len(list(Path("report").glob("*.png"))) == 7
    assert "inside a folder" in refused("compare frames new --report new/report")
    Path("empty").mkdir()
    assert "neither" in refused("compare empty empty")


def test_the_report_plots_the_measure_and_shows_the_worst_frames():
    ffmpeg("-i source.mp4 -vf \"gblur=2:enable='between(n,4,5)'\" -crf 20 lossy.mp4")
    run("compare source.mp4 lossy.mp4 --min-psnr 30 --report report --junit r.xml", status=1)
    page = subprocess.check_output([*CHROMIUM, "--dump-dom", Path("report/index.html").resolve().as_uri()], text=True)
    assert page.count('class="fault"') == 2 and page.count('class="limit"') == 1 and "<polyline" in page
    assert {"case0-frame4-difference.png", "case0-frame5-expected.png"} < set(os.listdir("report"))
    assert ET.parse("r.xml").getroot().get("failures") == "1"


def test_check_warns_of_a_golden_that_is_all_but_empty():
    cases = {"first": ("pipes", 0), "lit": ("pipes-studio", 0), "later": ("pipes", 60), "line": ("platform-classic", 0)}
    write("suite.toml", "".join(f'[[case]]\nname = "{name}"\nscene = "{scene}"\nframes = {frame}\nsize = "320x180"\n'
                                for name, (scene, frame) in cases.items()))
    for flags in ("--update", ""):
        warned = re.findall(r"golden/(\w+)/.*warning.*all but empty", run(f"check suite.toml {flags}").err)
        assert warned == ["first", "lit"]


def in_either_order(a, b, flags="", status=0):
    return [run(f"compare {first} {second} {flags}", status=status).err for first, second in ((a, b), (b, a))]


def test_lost_colour_or_alpha_fails_in_either_order():
    run(f"render {SCENE} --transparent -o clear/ -o clear.mov")
    ffmpeg("-i clear.mov -pix_fmt yuv444p10le -c:v ffv1 opaque.mkv")
    ffmpeg("-i source.mp4 -pix_fmt gray -c:v ffv1 gray.mkv")
    ffmpeg("-i source.mp4 -vf hue=s=0 drained.mp4")
    ffmpeg("-i frames/00003.png -pix_fmt gray gray.png")
    for a, b, lost in (("clear", "opaque.mkv", "transparency"), ("clear.mov", "opaque.mkv", "transparency"),
                       ("source.mp4", "gray.mkv", "colour"), ("frames", "gray.mkv", "colour"),
                       ("source.mp4", "drained.mp4", "colour"), ("frames/00003.png", "gray.png", "colour")):
        assert all(f"picture has {lost}" in message for message in in_either_order(a, b, "--min-psnr 1", status=1))
    in_either_order("clear", "clear.mov", "--min-psnr 35")


def test_a_webms_alpha_counts_but_the_colour_of_clear_pixels_does_not():
    for name, alpha, hidden in (("a", 255, 0), ("b", 200, 0), ("c", 255, 99)):
        ffmpeg(f"-f lavfi -i \"color=s=32x32:d=0.1,format=yuva420p,geq='if(lt(X,W/2),120,{hidden})':128:128:"
               f"a='lt(X,W/2)*{alpha}'\" -c:v libvpx-vp9 -lossless 1 {name}.webm")
    in_either_order("a.webm", "b.webm", status=1)
    in_either_order("a.webm", "c.webm")


@pytest.mark.slow(but_every=5)
@pytest.mark.parametrize("degrees", [90, 180, 270])
@pytest.mark.parametrize("layout", ["yuv420p", "yuv422p"])
def test_a_turned_video_is_compared_as_a_player_shows_it(degrees, layout):
    ffmpeg(f"-i source.mp4 -pix_fmt {layout} plain.mp4")
    write_turned("plain.mp4", degrees, "turned.mp4")
    ffmpeg("-i turned.mp4 -c:v ffv1 upright.mkv")
    in_either_order("plain.mp4", "turned.mp4", "--min-psnr 30", status=1)
    in_either_order("turned.mp4", "upright.mkv", "" if layout == "yuv420p" else "--min-psnr 38")


def test_a_slant_fails_and_other_tags_or_rates_get_a_warning():
    write_turned("source.mp4", 3, "slant.mp4")
    assert "slant" in run("compare source.mp4 slant.mp4", status=1).err
    ffmpeg("-i source.mp4 -c:v ffv1 same.mkv")
    ffmpeg("-i source.mp4 -vf setparams=colorspace=smpte170m -colorspace smpte170m -c:v ffv1 tagged.mkv")
    ffmpeg("-r 25 -i source.mp4 -c:v ffv1 slow.mkv")
    assert "colour tags differ" in run("compare source.mp4 tagged.mkv").err
    assert "expected 30 fps, got 25" in run("compare source.mp4 slow.mkv").err
    assert "warning" not in run("compare source.mp4 same.mkv").err + run("compare frames same.mkv --min-psnr 9").err


@pytest.mark.slow(but_every=4)
@pytest.mark.parametrize("codec", ["-c:v ffv1", "-c:v libvpx-vp9 -lossless 1", "-c:v ffv1 -pix_fmt yuv420p10le",
                                   "-c:v libx264 -qp 0"])
def test_the_range_tag_counts_for_every_codec(codec):
    ffmpeg(f"-i source.mp4 -vf scale=in_range=tv:out_range=pc -color_range pc {codec} full.mkv")
    ffmpeg(f"-i source.mp4 -vf setparams=range=pc -color_range pc {codec} mislabelled.mkv")
    in_either_order("source.mp4", "full.mkv", "--min-psnr 50")
    in_either_order("source.mp4", "mislabelled.mkv", "--min-psnr 35", status=1)


def test_the_deeper_and_finer_format_counts_in_either_order():
    ffmpeg("-i source.mp4 -pix_fmt yuv420p10le -c:v ffv1 deep.mkv")
    ffmpeg("-i deep.mkv -vf lutyuv=y=val+1 -c:v ffv1 nudged.mkv")
    in_either_order("source.mp4", "deep.mkv")
    in_either_order("source.mp4", "nudged.mkv", status=1)
    in_either_order("source.mp4", "nudged.mkv", "--tolerance 1")


def test_an_area_of_a_video_is_ignored():
    ffmpeg("-i source.mp4 -vf drawbox=10:20:30:40:red:fill -c:v ffv1 boxed.mkv")
    run("compare source.mp4 boxed.mkv --ignore 10,20,30,40")
    run("compare source.mp4 boxed.mkv --ignore 10,20,28,40", status=1)
    run("compare source.mp4 boxed.mkv --max-pixels 2.1%")
    run("compare source.mp4 boxed.mkv --max-pixels 1.5%", status=1)
