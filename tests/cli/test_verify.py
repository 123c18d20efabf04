"""Faults are planted with ffmpeg, whose filters say where each one is."""

import http.server
import json
import os
import random
import re
import shutil
import subprocess
import threading
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from tools import (CHROMIUM, SCENES, data, ffmpeg, frames, measures_memory, out, peak_memory, refused, run, write,
                   write_turned)

FAST = "-preset ultrafast"
RENUMBER = "setpts=N/FRAME_RATE/TB"
CODECS = {"h264.mp4": "-c:v libx264 -preset veryfast", "h265.mp4": f"-c:v libx265 {FAST} -x265-params log-level=none",
          "vp9.webm": "-deadline realtime -cpu-used 8", "av1.mkv": "-c:v libsvtav1 -preset 12"}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """Four seconds at 30 fps."""
    path = tmp_path_factory.mktemp("stamped") / "source.mp4"
    run("render worms --stamp --size 640x360 --duration 4s -o", path)
    return path


def faults(source, options, flags="", name="result.mp4"):
    ffmpeg(f"-i {source} {options} {FAST * name.endswith(('mp4', 'mkv'))} {name}")
    return faults_in(name, flags)


def faults_in(name, flags=""):
    result = run(f"verify {name} --json {flags}", status=None)
    report = json.loads(result.stdout)
    assert result.returncode == (1 if report["faults"] else 0) and report["passed"] == (not report["faults"])
    return report["faults"]


def places(found, *kinds):
    return [(each["kind"], each["frame"], *each.get("source_frames", [])) for each in found
            if each["kind"] in kinds or not kinds]


@pytest.mark.parametrize("options, expected", [
    ("-vf \"select='not(between(n,40,42))'\" -fps_mode passthrough", [("dropped", 40, 40, 42)]),
    ("-vf \"select='not(eq(n,7))',fps=30\"", [("repeated", 7, 6, 6), ("dropped", 8, 7, 7)]),
    (f"-vf loop=3:1:51,{RENUMBER} -an", [("repeated", 51, 50, 50), ("drift", 54, 51, 51)]),
    ("-vf 'shuffleframes=0 1 2 3 4 5 6 7 8 9 11 10" + "".join(f" {n}" for n in range(12, 120)) + "'",
     [("out_of_order", 11, 10, 10)]),
    ("-ss 1", [("missing_at_start", 0, 0, 29)]),
    ("-frames:v 119", [("missing_at_end", 118, 119, 119)]),
    ("-vf \"drawbox=t=fill:enable='between(n,60,64)'\"", [("unreadable", 60)]),
    ("-vf \"drawbox=t=fill:enable='eq(n,0)+eq(n,119)'\"", [("unreadable", 0), ("unreadable", 119)]),
])
def test_a_fault_of_order_is_named_with_its_place(source, options, expected):
    found = faults(source, options)
    assert [place[:3] for place in places(found)] == [place[:3] for place in expected]
    assert [place for place in places(found) if place[0] != "drift"] == [
        place for place in expected if place[0] != "drift"]
    assert all(each["time"] >= each["frame"] / 30 - 1e-3 for each in found)


@pytest.mark.parametrize("options, milliseconds", [
    ("-vf \"settb=1/30000,setpts='PTS+gte(N,45)*0.2/TB'\"", 200),
    ("-vf settb=1/30000,setpts=PTS*1.001", 119 / 30),
    ("-vf settb=1/30000,setpts=PTS*0.8", -119 / 30 * 200),
])
def test_drift_is_measured(source, options, milliseconds):
    found = faults(source, f"{options} -an -fps_mode passthrough -enc_time_base 1/30000")
    assert {each["kind"] for each in found} <= {"drift", "rate"}
    assert found[-1]["milliseconds"] == pytest.approx(milliseconds, abs=0.5)
    assert found[-1]["frame"] == 45 or milliseconds != 200
    assert faults_in("result.mp4", "--allow drift") == []


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("name", ["result.mp4", "result.mkv", "result.ts"])
@pytest.mark.parametrize("sound, milliseconds", [
    ("adelay=40", 40), ("adelay=700,aresample=22050,volume=0.1", 700), ("adelay=2000", 2000),
    ("atrim=0.12,asetpts=PTS-STARTPTS", -120), ("atrim=1,asetpts=PTS-STARTPTS", -1000)])
def test_sound_that_leads_or_lags_is_measured(source, name, sound, milliseconds):
    [fault] = faults(source, f"-c:v copy -af {sound}", name=name)
    assert fault["kind"] == "sound_offset" and fault["milliseconds"] == pytest.approx(milliseconds, abs=3)
    assert ("lags" if milliseconds > 0 else "leads") in fault["message"]
    assert faults_in(name, "--max-offset 2.1s") == []


def test_sound_is_timed_by_the_tones_alone(source):
    assert places(faults(source, "-c:v copy -af \"volume=0:enable='gt(t,1.5)'\"")) == [("sound_missing", 60, 60, 90)]
    assert faults(source, "-c:v copy -an") == []
    assert places(faults_in("result.mp4", "--require-sound")) == [("sound_missing", 0)]
    ffmpeg("-f lavfi -i sine=880:d=1 own.wav")
    run("render pipes --stamp --size 320x180 --duration 1s --audio own.wav -o own.mov")
    assert "sound of its own" in data("verify own.mov --json")["skipped"]["sound"]
    assert ffmpeg("-i own.mov -f s16le -") == ffmpeg("-i own.wav -f s16le -")


def test_the_tones_begin_on_the_seconds_however_the_video_was_split():
    run("render pipes --stamp --size 160x90 --frames 15-104 --segment 1s -o part.mov")
    sound = np.frombuffer(ffmpeg("-i part.mov -f s16le -"), np.int16)
    loud = np.flatnonzero(abs(sound) > 100)
    starts = loud[np.diff(loud, prepend=-9999) > 1000] / 48000
    assert starts == pytest.approx([0.5, 1.5, 2.5], abs=0.001) and len(sound) == 3 * 48000
    assert faults_in("part.mov", "--frames 15-104") == []


@pytest.mark.slow(but_every=2)
@pytest.mark.parametrize("small", ["", "-s 320x180 -crf 35"])
@pytest.mark.parametrize("change, cause", [
    # Without setparams, FFmpeg 7 would convert to the matrix that it is told to tag.
    ("colormatrix=bt709:bt601,setparams=colorspace=bt709 -colorspace bt709", "by BT.601 read as BT.709"),
    ("setparams=colorspace=smpte170m -colorspace smpte170m", "by BT.709 read as BT.601"),
    ("scale=in_range=tv:out_range=pc,setrange=tv -color_range tv", "by full range read as limited"),
    ("scale=in_range=pc:out_range=tv", "by limited range read as full"),
    ("shuffleplanes=0:2:1", "U and V channels swapped"),
    ("format=gbrp,shuffleplanes=0:2:1,scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709",
     "red and blue channels swapped"),
    ("eq=brightness=0.05", "from an unknown cause"),
])
def test_a_colour_shift_is_named_with_its_cause(source, change, cause, small):
    [fault] = faults(source, f"-t 1 {small} -vf {change}", "--allow trim")
    assert places([fault]) == [("color", 0, 0, 29)] and cause in fault["message"]
    assert faults_in("result.mp4", "--allow trim --allow colour") == []


@pytest.mark.parametrize("change, kind, words", [
    ("hflip", "flipped", "left to right"), ("vflip", "flipped", "top to bottom"),
    ("hflip,vflip", "flipped", "upside down"), ("transpose=clock", "flipped", "90 degrees clockwise"),
    ("transpose=cclock", "flipped", "90 degrees anticlockwise"),
    ("crop=iw-64:ih:0:0", "cropped", "by 10.0% at the right"), ("crop=iw:ih-4:0:4", "cropped", "1.1% at the top"),
    ("crop=iw/1.25:ih/1.25,scale=640:360", "cropped", "at the left and 10"),
    ("crop=iw:ih-40,pad=640:360:0:20", "cropped", "padded again, or covered"),
    ("scale=640:480,setsar=1", "stretched", "33.3% too tall"), ("setsar=11/10", "stretched", "10.0% too wide"),
])
def test_a_fault_of_geometry_is_named(source, change, kind, words):
    [fault] = faults(source, f"-t 1 -vf {change}", "--frames 0-29")
    assert places([fault]) == [(kind, 0, 0, 29)] and words in fault["message"]
    assert faults_in("result.mp4", "--allow trim,flip,crop,stretch") == []


@pytest.mark.parametrize("cells, expected", [(4, []), (12, ["unreadable"])])
def test_a_few_wrong_cells_are_read_through(cells, expected):
    # The code's fifth row begins at (195, 190), and a cell is 10 pixels wide.
    pictures = frames("worms --stamp --duration 0.2s", "640x360").astype(np.uint8)
    pictures[3, 190:200, 195:195 + 10 * cells, :3] ^= 255
    write("frames.rgba", pictures.tobytes())
    ffmpeg("-f rawvideo -s 640x360 -pix_fmt rgba -r 30 -i frames.rgba -c:v ffv1 a.mkv")
    assert [fault["kind"] for fault in faults_in("a.mkv")] == expected


def test_a_fault_in_part_of_a_video_is_placed(source):
    found = faults(source, "-vf \"hflip=enable='between(n,20,24)',hue=s=0:enable='eq(n,70)'\"")
    assert places(found) == [("flipped", 20, 20, 24), ("color", 70, 70, 70)]


def test_a_players_turn_counts(source):
    ffmpeg(f"-i {source} -t 1 -vf transpose=clock {FAST} turned.mp4")
    write_turned("turned.mp4", -90, "upright.mp4")
    assert faults_in("upright.mp4", "--allow trim") == [] == faults("upright.mp4", "", "--allow trim")


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("rate, options", [(25, "-r 25"), (24, "-vf fps=24"), (10, "-r 10"), (50, "-r 50"),
                                           (60, "-vf fps=60"), ("30000/1001", "-r 30000/1001")])
def test_a_change_of_rate_is_a_fault_unless_it_was_meant(source, rate, options):
    assert faults(source, options, f"--fps {rate}") == []
    assert places(faults_in("result.mp4"), "rate") and places(faults_in("result.mp4", "--fps 12"), "rate")


def test_what_was_meant_hides_no_other_fault(source):
    found = faults(source, "-vf \"fps=25,select='not(eq(n,50))'\" -fps_mode passthrough", "--fps 25")
    assert places(found, "dropped", "drift")[0][1] == 50
    assert faults(source, "-ss 1 -t 2", "--frames 30-89") == []
    assert places(faults_in("result.mp4", "--frames 32-90")) == [("extra", 0, 30, 31), ("missing_at_end", 59, 90, 90)]
    assert "--fps 25" in refused("verify result.mp4 --allow rate")
    assert "only frames 0 to 119" in refused("verify result.mp4 --frames 0-120")


@pytest.mark.slow(but_every=18)
@pytest.mark.parametrize("index, scene", enumerate(SCENES))
def test_faithful_transcodes_of_every_scene_raise_no_alarm(index, scene):
    rate = ["30000/1001", "24000/1001", "60000/1001"][index % 3]
    # Two frames before a second begins, so that a short video has a tone.
    first = [28, 22, 58][index % 3]
    shown = f"--frames {first}-{first + 11}"
    scene += " --set background=navy" * (scene == "lower-third")
    run(f"render {scene} --stamp --size 640x360 --fps {rate} --set loop=false --repeat 1 --duration 30s "
        f"{shown} -o source.mp4")
    sizes = ["320x180", "640x360", "426x240", "854x480"]
    ffmpeg("-i source.mp4 " + " ".join(f"-s {sizes[(index + turn) % 4]} {options} {name}"
                                       for turn, (name, options) in enumerate(CODECS.items())))
    for name in CODECS:
        report = data(f"verify {name} {shown} --json")
        assert report["frames_read"] == 12 and abs(report["sound_offset_ms"]) < 10


@pytest.mark.slow(but_every=4)
@pytest.mark.parametrize("options, name", [
    ("-s 320x180 -crf 35", "a.mp4"), ("-vf scale=320:180,pad=320:240:0:30 -crf 35", "a.mkv"),
    ("-vf scale=240:136,pad=320:180:40:22:white -crf 35", "a.mp4"), ("-vf scale=480:480", "anamorphic.mp4"),
    ("-s 320x180 -pix_fmt yuv422p10le -c:v ffv1", "a.nut"), ("-s 320x180 -q:v 8", "a.mpg"), ("-s 320x180", "a.ts"),
    ("-s 320x180", "a.gif"), ("-s 320x180", "a.y4m"), ("-s 320x180", "a.h264"),
    ("-vf scale=320:180:out_color_matrix=bt601:out_range=pc -colorspace smpte170m -color_range pc", "tagged.mp4"),
])
def test_the_stamp_survives(source, options, name):
    ffmpeg(f"-i {source} -map_metadata -1 {options} {name}")
    assert data(f"verify {name} --json" + " --allow bars" * ("white" in options))["frames_read"] == 120


def test_an_upright_video_between_bars():
    run("render pipes-maze --stamp --size 360x640 --duration 2s --set start=5s -o tall.mp4")
    assert faults("tall.mp4", "-vf scale=-2:180,pad=320:180:-1:0 -crf 35") == []


@pytest.mark.slow(but_every=2)
@pytest.mark.parametrize("spoiling", [",noise=alls=70:allf=t:all_seed=7 -qp 40", " -qp 50"])
def test_a_frame_that_cannot_be_read_gets_no_wrong_number(source, spoiling):
    ffmpeg(f"-i {source} -vf scale=160:90,noise=alls=100:allf=t{spoiling} -an result.mp4")
    report = data("verify result.mp4 --json --allow color,crop,stretch", status=1)
    assert 0 < report["frames_read"] < 120 and {each["kind"] for each in report["faults"]} == {"unreadable"}


def test_a_folder_of_frames(source):
    Path("frames").mkdir()
    ffmpeg(f"-i {source} -s 320x180 frames/f%d.png")
    write("frames/notes.txt", "not a frame")
    write("frames/._f1.png", "left by macOS")
    assert faults_in("frames") == []
    os.remove("frames/f10.png")
    write("frames/f31.png", Path("frames/f31.png").read_bytes()[:900])
    found = faults_in("frames")
    assert places(found) == [("dropped", 9, 9, 9), ("damaged", 29), ("unreadable", 29)]
    assert "f31.png" in found[1]["message"]


def test_frames_of_another_source_are_named(source):
    run("render pipes --stamp --size 640x360 --duration 0.2s -o other.mp4")
    found = faults(source, "-i other.mp4 -filter_complex '[0:v][1:v]concat' -an")
    assert places(found) == [("foreign", 120)] and "6 frames" in found[0]["message"]


@pytest.mark.slow(but_every=5)
@pytest.mark.parametrize("options, name", [("-c copy", "late-index.mp4"), ("-c copy -movflags +faststart", "a.mp4"),
                                           ("-c copy", "a.mkv"), ("-c:v mpeg4 -an", "a.avi")])
@pytest.mark.parametrize("share", [0.001, 0.6, 0.9999])
def test_a_cut_file_is_named(source, options, name, share):
    ffmpeg(f"-i {source} {options} {name}")
    os.truncate(name, int(os.path.getsize(name) * share))
    assert places(faults_in(name), "cut")


def test_a_damaged_file_is_named(source):
    whole = source.read_bytes()
    write("bad.mp4", whole[:len(whole) // 2] + random.Random(1).randbytes(20_000) + whole[len(whole) // 2 + 20_000:])
    assert 40 < places(faults_in("bad.mp4"), "damaged")[0][1] < 75


def test_a_file_with_no_stamp_is_status_2():
    run("render worms --size 320x180 --duration 0.5s -o plain.mp4")
    ffmpeg("-f lavfi -i sine=d=1 sound.wav")
    Path("none").mkdir()
    for name, cause in (("plain.mp4", "--stamp"), (write("empty.mp4", ""), "empty"), ("sound.wav", "no video"),
                        (write("text.mp4", "words " * 99), "not a video"), ("gone.mp4", "gone.mp4"),
                        ("none", "no pictures"), (write("big.y4m", "YUV4MPEG2 W9000 H9000 F1:1\nFRAME\n"), "")):
        assert cause in refused("verify", name)


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("name", ["big.h264", "big.mp4", "big.ts"])
def test_a_frame_past_the_limit_is_refused(name):
    ffmpeg(f"-f lavfi -i color=s=8208x8208 -frames:v 1 -c:v libx264 {FAST} {name}")
    assert "past the limit" in refused("verify", name) and "past the limit" in refused("compare", name, name)


def test_no_other_file_and_no_server_is_opened(source):
    requests = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    shutil.copy(source, "real.mp4")
    ffmpeg("-i real.mp4 -c copy real.ts")
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/a.ts"
        playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:4\n#EXTINF:4,\n{}\n#EXT-X-ENDLIST\n"
        for name in (url, write("a.m3u8", playlist.format(url)), write("b.mp4", playlist.format("real.ts")),
                     write("c.mp4", "ffconcat version 1.0\nfile real.mp4\n"), "concat:real.ts"):
            refused("verify", name)
            refused("compare real.mp4", name)
        server.shutdown()
    assert requests == []


@pytest.mark.slow
@measures_memory
def test_memory_does_not_grow_with_the_video():
    run("render pipes --stamp --size 160x90 --fps 60 --duration 100s -o long.mp4")
    ffmpeg(f"-i long.mp4 -t 10 {FAST} short.mp4")
    for command in ("verify {0} --allow trim --report report", "compare {0} {0} --json --report report"):
        short, long = (peak_memory(command.format(name)) for name in ("short.mp4", "long.mp4"))
        assert long < short + 4e6


@pytest.mark.slow
def test_the_reports(source):
    name = "a <b> & 'c'.mp4"
    ffmpeg(f"-i {source} -vf \"select='not(eq(n,40))',hflip=enable='gte(n,90)'\" -fps_mode passthrough -an x.mp4")
    os.rename("x.mp4", name)
    message = run("verify --report report --junit video.xml", name, status=1).err
    assert "at frame 40 (1.367 s): source frame 40 is dropped" in message
    suite = ET.parse("video.xml").getroot()[0]
    assert suite.get("name") == name and suite.get("failures") == "2"
    assert {case.get("name"): [each.get("type", each.tag) for each in case] for case in suite} == {
        "file": [], "frames": ["dropped"], "timestamps": [], "sound": ["skipped"], "color": [], "geometry": ["flipped"]}
    page = subprocess.check_output([*CHROMIUM, "--dump-dom", Path("report/index.html").resolve().as_uri()], text=True)
    assert page.count('class="fault"') == 2 and "<polyline" in page and "<b>" not in page
    assert sorted(re.findall(r'src="(.*?)"', page)) == sorted(path.name for path in Path("report").glob("*.png"))
    run("verify gone.mp4 --report report --junit video.xml", status=2)
    assert list(Path("report").iterdir()) == [] and not Path("video.xml").exists()


def test_the_stamp_changes_nothing_else():
    scene = "worms --transparent --frames 3-5 --set lens.shutter=180"
    plain, stamped = frames(scene, "320x180"), frames(f"{scene} --stamp", "320x180")
    assert (stamped[:, 48:136, 96:224, 3] == 255).all()
    stamped[:, 44:140, 90:230] = plain[:, 44:140, 90:230]
    assert np.array_equal(plain[:, 10:-10], stamped[:, 10:-10])
    line = "hash pipes --stamp --size 320x180 --frames"
    assert out(f"{line} 90-95").splitlines()[-1:] == out(f"{line} 95").splitlines()
    assert "too small" in run("validate pipes --stamp --size 64x36").err
