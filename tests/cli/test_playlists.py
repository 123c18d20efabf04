"""What `verify` and `compare` make of HLS and DASH playlists, as RFC 8216 and ISO 23009-1 describe them."""

import re
import shutil
import struct
from pathlib import Path

import pytest
from tools import data, ffmpeg, out, probe, refused, run, write

X264 = "-c:v libx264 -preset superfast -g 15 -sc_threshold 0 -colorspace bt709"


@pytest.fixture(scope="module")
def streams(tmp_path_factory):
    """A source of four seconds, as HLS, and as DASH with two sound renditions."""
    folder = tmp_path_factory.mktemp("streams")
    run("render worms --stamp --size 320x180 --fps 15 --duration 4s -o", folder / "s.mp4")
    ffmpeg(f"-i {folder}/s.mp4 {X264} -hls_time 1 -hls_playlist_type vod -master_pl_name top.m3u8 {folder}/v.m3u8")
    ffmpeg(f"-i {folder}/s.mp4 -map 0:v -map 0:a -map 0:a {X264} -seg_duration 1 "
           f"-adaptation_sets 'id=0,streams=v id=1,streams=a' {folder}/top.mpd")
    return folder


@pytest.fixture(autouse=True)
def with_the_streams(streams, in_an_empty_folder):
    shutil.copytree(streams, ".", dirs_exist_ok=True)


def edit(name, pattern, replacement, count=0):
    text, done = re.subn(pattern, replacement, Path(name).read_text(), count=count)
    assert done
    write(name, text)


def faults(line):
    return [(each["kind"], each["message"])
            for each in data(f"verify {line} --require-sound --json", status=None)["faults"]]


def media_playlist(name, *lines):
    return write(name, "\n".join(["#EXTM3U", "#EXT-X-TARGETDURATION:4", *lines, "#EXT-X-ENDLIST"]))


def test_true_playlists_pass():
    assert faults("top.m3u8 --source s.mp4") == faults("top.mpd --source s.mp4") == []


@pytest.mark.parametrize("name, pattern, replacement, words", [
    ("top.m3u8", r"avc1\.\w+", "hvc1.1.6.L93.B0", "but its segments hold h264"),
    ("top.m3u8", r"avc1\.\w+", "avc1.42001e", "higher profile or level"),
    ("top.m3u8", r"mp4a[.\w]+", "ac-3", "but its segments hold aac"),
    ("top.m3u8", "320x180", "1920x1080", "size as 1920x1080, but the frames are 320x180"),
    ("top.m3u8", "RESOLUTION", 'AUDIO="aac",RESOLUTION', 'names the audio group "aac"'),
    ("top.m3u8", "RESOLUTION", "FRAME-RATE=30,RESOLUTION", "rate as 30 fps"),
    ("v.m3u8", r"EXTINF:1\.0*,(\nv1)", r"EXTINF:0.5,\1", r"segment 2 .* 0.50 s long, but lasts 1.00 s"),
    ("v.m3u8", r"EXTINF:1\.0*", "EXTINF:1.2", "4.80 s, but their media is 4.00 s long"),
    ("v.m3u8", "TARGETDURATION:1", "TARGETDURATION:0", "target duration of 0 s"),
    ("v.m3u8", "#EXT-X-ENDLIST", "", "no EXT-X-ENDLIST"),
    ("top.mpd", r'Duration="PT4\.\dS"', 'Duration="PT2S"', "duration as 2.00 s, but the video ends at 4.00 s"),
    ("top.mpd", 'type="static"', 'type="dynamic"', "dynamic"),
    ("top.mpd", 'width="320"', 'width="640"', "size as 640x180"),
    ("top.mpd", 'd="15360"', 'd="30720"', "2.00 s long, but lasts 1.00 s")])
def test_each_untruth_is_named(name, pattern, replacement, words):
    edit(name, pattern, replacement)
    top = "top" + Path(name).suffix
    [(kind, message)] = faults(top)
    assert kind == "manifest" and re.search(words, message)
    assert faults(f"{top} --allow manifest") == []


def test_a_rung_may_not_change_its_size_or_level():
    ffmpeg(f"-i s.mp4 -s 256x144 {X264} -level 3 -hls_time 1 -hls_playlist_type vod w.m3u8")
    shutil.copy("w2.ts", "v2.ts")
    found = faults("v.m3u8")
    assert {kind for kind, _ in found} == {"manifest"}
    assert "size changes from 320x180 to 256x144" in str(found) and 'level of "v.m3u8" changes' in str(found)


def test_a_missing_file_is_named_and_has_no_place():
    Path("v1.ts").unlink()
    write("v2.ts", "")
    message = run("verify top.m3u8 --junit j.xml", status=1).err
    assert re.findall(r'^  the segment ".*" (.*)', message, re.M) == ["is missing", "is empty"]
    assert '<skipped message="part of the stream is missing"' in Path("j.xml").read_text()
    Path("v.m3u8").unlink()
    assert ("damaged", 'the playlist "v.m3u8" is missing') in faults("top.m3u8")


def test_every_sound_rendition_is_read_at_its_time_offset():
    edit("top.mpd", r'(?s)(id="2".*?<SegmentTemplate)', r'\1 presentationTimeOffset="24000"')
    [(kind, message)] = faults("top.mpd")
    assert kind == "sound_offset" and "leads the picture by 500 ms" in message and "top.mpd#2" in message
    for path in Path().glob("chunk-stream2-*"):
        path.unlink()
    assert {kind for kind, _ in faults("top.mpd")} == {"damaged"}


@pytest.mark.parametrize("suffix, flags", [("ts", ""), ("mp4", "-movflags frag_keyframe+empty_moov+delay_moov")])
def test_timestamps_may_begin_again_after_a_discontinuity(suffix, flags):
    for part in (0, 1):
        span = f"{2 * part}:{2 * part + 2}"
        ffmpeg(f"-i s.mp4 -vf trim={span},setpts=PTS-STARTPTS -af atrim={span},asetpts=PTS-STARTPTS {X264} "
               f"-c:a aac {flags} {part}.{suffix}")
    first, second = (["#EXTINF:2.0,", f"{part}.{suffix}"] for part in (0, 1))
    assert faults(media_playlist("p.m3u8", *first, "#EXT-X-DISCONTINUITY", *second)) == []
    assert faults(media_playlist("p.m3u8", *first, *second))


@pytest.mark.parametrize("late, kinds", [(0, []), (0.3, ["sound_offset"])])
def test_packed_audio_is_timed_by_its_tag(late, kinds):
    ffmpeg(f"-i s.mp4 -an {X264} v.ts -vn -c:a aac bare.aac")
    priming = 1024 / 48000
    start = float(probe("v.ts")["streams"][0]["start_time"]) - priming + late
    body = b"com.apple.streaming.transportStreamTimestamp\0" + struct.pack(">Q", round(start * 90000))
    frame = b"PRIV" + struct.pack(">IH", len(body), 0) + body
    write("a.aac", b"ID3\4\0\0" + struct.pack(">I", len(frame)) + frame + Path("bare.aac").read_bytes())
    media_playlist("v.m3u8", "#EXTINF:4.0,", "v.ts")
    media_playlist("a.m3u8", "#EXTINF:4.0,", "a.aac")
    write("m.m3u8", '#EXTM3U\n#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID="a",NAME="a",URI="a.m3u8"\n'
                    '#EXT-X-STREAM-INF:BANDWIDTH=1,AUDIO="a"\nv.m3u8\n#EXT-X-STREAM-INF:BANDWIDTH=1\na.m3u8\n')
    assert [kind for kind, _ in faults("m.m3u8")] == kinds


def test_a_trick_mode_is_no_rung_and_a_short_last_segment_is_read():
    run("render worms --stamp --size 320x180 --duration 2.1s -o s.mp4")
    ffmpeg(f"-i s.mp4 -map 0:v -map 0:v -map 0:a {X264} -g 60 -filter:v:1 fps=1 -seg_duration 2 -use_timeline 0 "
           "-adaptation_sets 'id=0,streams=0 id=1,streams=1 id=2,streams=2' p.mpd")
    edit("p.mpd", r'(<AdaptationSet id="1"[^>]*>)',
         r'\1<EssentialProperty schemeIdUri="http://dashif.org/guidelines/trickmode" value="0"/>')
    assert faults("p.mpd") == []


def test_a_segment_list_inherits_its_header():
    ffmpeg("-i s.mp4 -an -c copy -use_template 0 -use_timeline 0 p.mpd")
    header = re.search("<Initialization[^>]*>", Path("p.mpd").read_text())[0]
    edit("p.mpd", header, "")
    edit("p.mpd", "<Representation", f"<SegmentList>{header}</SegmentList><Representation")
    assert data("verify p.mpd --json")["frames"] == 60


def test_compare_scores_each_rung():
    ffmpeg(f"-i s.mp4 -map 0:v -map 0:v {X264} -crf:v:0 12 -crf:v:1 30 -filter:v:1 scale=256:144 two.mpd")
    result = data("compare s.mp4 two.mpd --align --min-psnr 35 --json --report r", status=1)
    assert [(each["file"], each["passed"], len(each["frames"])) for each in result["files"]] == [
        ("two.mpd#0", True, 60), ("two.mpd#1", False, 60)]
    assert Path("r/index.html").read_text().count("<polyline") == 2
    assert out("compare s.mp4 two.mpd --align --min-psnr 15").splitlines()[::61] == ["# two.mpd#0", "# two.mpd#1"]
    assert len(data("compare s.mp4 top.m3u8 --align --min-psnr 20 --json")["frames"]) == 60
    assert "several rungs" in refused("compare two.mpd s.mp4")
