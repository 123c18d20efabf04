"""`verify` on whole pictures and on the quality of sound. Faults are planted with ffmpeg, which says where they are."""

import shutil
import subprocess
from pathlib import Path

import pytest
from tools import AWKWARD, data, ffmpeg, out, refused, run, write

QUICK = "-preset ultrafast -crf 18"
FEW = "enable='between(n,20,22)'"
TO_709 = "zscale=t=bt709:m=bt709:r=tv,format=yuv420p"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("stamped") / "s.mp4"
    run("render worms --stamp --size 640x360 --fps 15 --duration 3s --set video.channels=2 -o", path)
    return path


def faults(line):
    result = data(f"verify {line} --json", status=None)
    return [(each["kind"], each["message"], each) for each in result["faults"]]


def in_area(filters, enable=FEW):
    return f"split[a][b];[b]crop=120:120:16:120,{filters}[c];[a][c]overlay=16:120:{enable}"


@pytest.mark.slow(but_every=2)
@pytest.mark.parametrize("filters, words", [
    (f"drawbox=16:120:120:120:0x00a000:fill:{FEW}", "filled with #00"), (in_area("boxblur=4"), "smeared"),
    (in_area("noise=alls=70:allf=t"), "noisy"), (in_area("hue=h=120"), "discoloured"),
    (in_area("hflip"), "different content"), (in_area("trim=start_frame=17:end_frame=18"), "frozen")])
def test_damage_in_a_few_frames_is_named_and_placed(source, filters, words):
    ffmpeg(f'-i {source} -vf "{filters}" {QUICK} -c:a copy x.mp4')
    [(kind, message, fault)] = faults(f"x.mp4 --source {source}")
    assert kind == "picture" and words in message and fault["source_frames"] == [20, 22]
    assert fault["area"] == pytest.approx([16, 120, 120, 120], abs=33)
    assert faults("x.mp4") == faults(f"x.mp4 --source {source} --ignore 16,120,120,120") == []


def test_damage_is_placed_in_the_sources_pixels_however_the_result_is_turned_and_padded(source):
    ffmpeg(f"-i {source} -vf drawbox=500:40:100:20:white:fill,scale=426:240,transpose=1,pad=300:500:20:30"
           f" {QUICK} x.mp4")
    [(kind, _, fault)] = faults(f"x.mp4 --source {source} --allow flip")
    assert kind == "picture" and fault["area"] == pytest.approx([500, 40, 100, 20], abs=30)
    assert faults(f"x.mp4 --source {source} --allow flip,picture") == []


@pytest.mark.slow(but_every=2)
@pytest.mark.parametrize("filters, words", [("lutyuv=y='floor(val/20)*20+10'", "banded"),
                                            ("gblur=sigma=3", "blurred all over")])
def test_damage_all_over_the_picture_is_one_fault(filters, words):
    run("render platform-dusk --stamp --size 640x360 --duration 0.3s -o s.mp4")
    ffmpeg(f'-i s.mp4 -vf "{filters}" {QUICK} x.mp4')
    [(kind, message, _)] = faults("x.mp4 --source s.mp4")
    assert kind == "picture" and words in message


@pytest.mark.parametrize("color, kind", [("black", "cropped"), ("green", "picture")])
def test_only_a_black_bar_over_the_corners_is_a_crop(source, color, kind):
    ffmpeg(f"-i {source} -vf drawbox=0:0:100:ih:{color}:fill {QUICK} x.mp4")
    assert [each[0] for each in faults(f"x.mp4 --source {source}")] == [kind]
    assert [each[0] for each in faults(f"x.mp4 --source {source} --allow picture")] == ["cropped"]


def test_damage_is_found_under_a_change_of_colours_that_was_meant(source):
    ffmpeg(f"-i {source} -vf eq=contrast=0.7:saturation=0.6:gamma=1.3 {QUICK} graded.mp4")
    ffmpeg(f'-i graded.mp4 -vf "{in_area("hflip")}" {QUICK} x.mp4')
    assert faults(f"graded.mp4 --source {source} --allow color") == []
    assert [each[0] for each in faults(f"x.mp4 --source {source} --allow color")] == ["picture"]


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("filters, kind, words", [
    ("volume=-50dB", "sound_damaged", "50 dB too quiet"), ("volume=30dB", "sound_damaged", "clipped"),
    ("volume=-35dB:enable='gt(t,1.5)'", "sound_damaged", "35 dB too quiet at 2 s"),
    ("adelay=0|300", "sound_offset", "in the right channel, the sound lags the picture by 300 ms"),
    ("pan=stereo|c0=c0|c1=-1*c1", "sound_damaged", "right channel is inverted"),
    ("aeval='val(ch)+0.03*sin(2*PI*50*t)':c=same", "sound_damaged", "noise"),
    ("asetrate=47300,aresample=48000", "sound_damaged", "1.5% too slow"),
    ("aeval='val(ch)+0.5*between(t,1.7,1.701)':c=same", "sound_damaged", "noise"),
    ("aecho=0.8:0.9:500:0.5,atrim=0:3", "sound_damaged", "echo")])
def test_damaged_sound_is_named(source, filters, kind, words):
    ffmpeg(f'-i {source} -c:v copy -af "{filters}" -c:a pcm_s16le x.mov')
    [(found, message, _)] = faults("x.mov")
    assert found == kind and words in message
    assert faults("x.mov --allow sound") == []


def test_one_sync_beep_shows_the_pitch_but_not_the_speed(source):
    ffmpeg(f"-i {source} -t 0.8 {QUICK} -af asetrate=50400,aresample=48000 -c:a pcm_s16le x.mov")
    assert "the sound's pitch is 5.0% too high" in [message for _, message, _ in faults("x.mov")]


def test_a_change_of_tempo_is_told_from_a_jump(source):
    ffmpeg(f"-i {source} -c:v copy -af atempo=1.05 x.mp4")
    assert {kind for kind, _, _ in faults("x.mp4")} == {"sound_damaged", "sound_offset"}
    ffmpeg(f"""-i {source} -c:v copy -af "aselect='not(between(t,1.7,1.8))',asetpts=N/SR/TB" x.mp4""")
    assert {kind for kind, _, _ in faults("x.mp4")} == {"sound_offset"}


# FFmpeg 7's loudnorm leaves a real gap of up to 100 ms in the timestamps, and asetpts closes it.
@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("flags", ["-af loudnorm=I=-14,asetpts=N/SR/TB -ar 48000",
                                   "-af loudnorm=I=-31,asetpts=N/SR/TB -ar 44100", "-b:a 16k -ar 22050",
                                   "-c:a libopus -b:a 12k", "-c:a libmp3lame -b:a 32k", "-c:a pcm_u8 -ar 8000"])
def test_normalised_and_starved_sound_passes(source, flags):
    name = "x.mp4" if "c:a" not in flags else "x.mkv"
    ffmpeg(f"-i {source} -c:v copy {flags} {name}")
    assert faults(f"{name} --source {source} --require-sound --max-offset 60ms") == []


@pytest.mark.slow
def test_a_sound_without_tones_is_compared_with_the_source():
    ffmpeg("-f lavfi -i \"aevalsrc='0.3*sin(2*PI*220*t)*sin(3*t)|0.3*sin(2*PI*220*t)*sin(3*t)':d=2\" music.wav")
    run("render pipes --stamp --size 320x180 --fps 10 --duration 2s --audio music.wav -o s.mp4")
    for filters, words in (("loudnorm", None), ("volume=-40dB", "40 dB quieter"), ("volume=25dB", "clipped"),
                           ("pan=stereo|c0=c0|c1=-1*c1", "inverted"),
                           ("volume=0:enable='between(t,0.5,1.3)'", "drops out"),
                           ("aeval='val(ch)+0.1*(random(0)-0.5)':c=same", "hiss")):
        ffmpeg(f'-i s.mp4 -c:v copy -af "{filters}" -ar 48000 -c:a pcm_s16le x.mov')
        assert [words in message for _, message, _ in faults("x.mov --source s.mp4")] == [True] * bool(words)


def test_hdr_that_is_cut_to_8_bits_or_mapped_to_near_black_fails():
    run("render worms --stamp --size 480x270 --duration 0.3s --set video.color=pq -o s.mp4")
    ffmpeg(f"-i s.mp4 -pix_fmt yuv420p {QUICK} 8.mp4")
    ffmpeg(f"-i s.mp4 -vf zscale=t=linear:npl=10000,format=gbrpf32le,zscale=p=bt709,{TO_709} {QUICK} dark.mp4")
    for name, words in (("8.mp4", "only 8 bits"), ("dark.mp4", "far too dark")):
        [(kind, message, _)] = faults(f"{name} --source s.mp4")
        assert kind == "hdr" and words in message


def test_fields_in_the_wrong_order_are_out_of_order():
    run("render platform --stamp --size 320x180 --duration 1s --set video.interlace=bff -o s.mp4")
    for parity, kinds in (("bff", []), ("tff", ["out_of_order"])):
        ffmpeg(f"-i s.mp4 -vf yadif=1:parity={parity} {QUICK} x.mp4")
        assert [each[0] for each in faults("x.mp4 --source s.mp4 --fps double")] == kinds


def test_a_source_with_no_result_is_a_fault(source):
    for name in ("in/a.mp4", "in/b.mp4", "in/c.mov", "out/a.mp4", "out/b.mp4"):
        write(name, source.read_bytes())
    write("in/manifest.json", "{}")
    assert "no source named" in refused("verify --source in", write("out/manifest.mp4", source.read_bytes()))
    result = data("verify out/a.mp4 out/b.mp4 --source in --json --junit j.xml", status=1)
    assert [(each["file"], [fault["kind"] for fault in each["faults"]]) for each in result["files"]] == [
        ("out/a.mp4", []), ("out/b.mp4", []), ("in/c.mov", ["missing"])]
    assert "in/c.mov" in Path("j.xml").read_text()
    assert [each[0] for each in faults("out/a.mp4 --source in")] == ["missing", "missing"]
    assert faults("out/a.mp4 --source in --allow missing") == faults("out/a.mp4 --source in/a.mp4") == []


def test_each_file_is_judged_at_the_listed_rate_that_it_has(source):
    for rate in (10, 12, 30):
        ffmpeg(f"-i {source} -vf fps={rate},scale=320:180 {QUICK} {rate}.mkv")
    result = data(f"verify {source} 10.mkv 12.mkv 30.mkv --fps source,double,10 --json", status=1)
    assert [each["passed"] for each in result["files"]] == [True, True, False, True]
    assert [(kind, message) for kind, message, _ in faults(f"{source} --fps 18")] == [
        ("rate", "the frame rate is 15 fps, but --fps asks for 18")]
    assert "add --fps 10," in run("verify 10.mkv", status=1).err.splitlines()[1]
    assert "frame rate" in refused(f"verify {source} --fps source,half")
    assert "with a point" in refused(f"verify {source} --fps 29,97")
    assert "needs --source" in refused(f"verify {source} --ignore 0,0,9,9")


def test_init_prints_the_awkward_table():
    assert [line.split(",")[0] for line in out("init awkward").splitlines()] == ["name", *AWKWARD]
    assert "is a table" in refused("init awkward --seed 3")


QUEUE = "queue max-size-time=0 max-size-buffers=0"
PIPELINES = {
    "HandBrakeCLI": "-i s.mp4 -o x.mp4 --preset 'Very Fast 480p30' --crop 0:0:0:0 --rate 15",
    "gst-launch-1.0": f"filesrc location=s.mp4 ! decodebin name=d d. ! {QUEUE} ! videoscale ! video/x-raw,height=240,"
                      f"width=426 ! x264enc speed-preset=veryfast bitrate=300 ! {QUEUE} ! matroskamux name=m ! "
                      f"filesink location=x.mp4 d. ! {QUEUE} ! audioconvert ! vorbisenc ! {QUEUE} ! m."}


@pytest.mark.slow
@pytest.mark.parametrize("program", PIPELINES)
def test_other_programs_faithful_copies_pass(source, program):
    shutil.copy(source, "s.mp4")
    subprocess.run(f"{program} {PIPELINES[program]}", shell=True, check=True, stdin=subprocess.DEVNULL)
    assert faults("x.mp4 --source s.mp4 --require-sound") == []
