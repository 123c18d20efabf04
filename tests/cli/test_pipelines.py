"""`verify` on what pipelines make of the awkward set, on playlists, and on live recordings."""

import http.server
import json
import re
import shutil
import subprocess
import threading
from pathlib import Path

import pytest
from tools import AWKWARD, CHROMIUM, ROOT, TO_SDR, awkward, data, ffmpeg, refused, run, write, write_turned

QUICK = "-preset superfast"
TAG_709 = "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv"
UNTAG = "setparams=range=tv:color_primaries=bt709:color_trc=bt709:colorspace=bt709"
TO_709 = f"{TO_SDR}:m=bt709:r=tv,format=yuv420p"
RENUMBER = "setpts=N/FRAME_RATE/TB"


def tone_map(method, white=100):
    return f"zscale=t=linear:npl={white},format=gbrpf32le,zscale=p=bt709,tonemap={method}:desat=0,{TO_709}"


def kinds(line):
    result = run(f"verify {line} --json", status=None)
    print(result.err)
    found = {fault["kind"] for fault in json.loads(result.stdout)["faults"]}
    assert result.returncode == bool(found)
    return found


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    path = tmp_path_factory.mktemp("stamped") / "s.mp4"
    run("render worms --stamp --size 640x360 --duration 4s -o", path)
    return path


def right_filters(row):
    colors = tone_map("hable") if row["video.color"] in ("pq", "hlg") else TO_709
    return ("yadif," if row["video.interlace"] else "") + colors


def usual_mistakes(row):
    """The flags before and after the input, and the fault's kind.

    FFmpeg 7 would undo a mistake that it could see: it follows the frames' tags, and keeps a rotation in Matroska.
    """
    color = row["video.color"]
    right = right_filters(row)
    if row["video.rotate"]:
        yield "-noautorotate", f"-vf {right} -f mpegts", "flipped"
    if row["video.timing"]:
        yield "", f"-vf {right},{RENUMBER} -an", "drift"
    if row["video.range"]:
        yield "", f"-vf {TO_709.replace('r=tv', 'r=pc')},setparams=range=tv", "color"
    if color in ("pq", "hlg"):
        yield "", f"-vf {UNTAG}", "hdr"
    if color in ("display-p3", "bt2020"):
        yield "", f"-vf zscale=m=bt709:r=tv,format=yuv420p,{UNTAG}", "primaries"
    if color.startswith("bt601") and not row["video.range"] and not row["video.interlace"]:
        yield "", f"-vf {UNTAG}", "color"
    if row["video.pixel_aspect"]:
        yield "", f"-vf {right},setsar=1", "stretched"
    if row["video.interlace"]:
        yield "", f"-vf {TO_709},setfield=prog", "combed"
        yield "", f"-vf setfield=prog,scale=-2:360,{TO_709}", "combed"
    if row["video.channels"] == "2":
        yield "", f"-vf {right} -af 'pan=stereo|c0=c1|c1=c0'", "channels"
    if row["video.channels"] == "6":
        yield "", "-af 'pan=stereo|c0=c0|c1=c1'", "channels"
        yield "", "-af 'pan=5.1|c0=c0|c1=c2|c2=c1|c3=c4|c4=c5|c5=c3'", "channels"
    if row["name"] in ("plain", "422-10bit", "444"):
        yield "", f"-vf scale=out_color_matrix=bt601,{UNTAG}", "color"


@pytest.mark.slow(but_every=24)
@pytest.mark.parametrize("name", AWKWARD)
def test_a_right_conversion_passes_and_the_usual_mistake_is_named(name):
    row = AWKWARD[name]
    given = awkward(name, "worms --stamp --duration 1s")
    output = f"{QUICK} {TAG_709} -pix_fmt yuv420p out.mp4"
    ffmpeg(f"-i {given} -vf {right_filters(row)},scale=-2:480 -ac 2 {output}")
    assert kinds(f"out.mp4 --source {given} --require-sound") == set()
    mistakes = list(usual_mistakes(row))
    assert mistakes
    for before, after, kind in mistakes:
        ffmpeg(f"{before} -i {given} {after} {output}")
        assert kinds(f"out.mp4 --source {given}") == {kind}, after


@pytest.mark.slow
@pytest.mark.parametrize("color", ["pq", "hlg"])
def test_each_of_ffmpegs_tone_mappers_passes(color):
    run(f"render pipes --stamp --size 640x360 --duration 0.5s --set video.color={color} -o hdr.mp4")
    assert kinds("hdr.mp4") == set()
    for method in ("hable", "mobius", "reinhard"):
        for white in (100, 203):
            ffmpeg(f"-i hdr.mp4 -vf {tone_map(method, white)} {QUICK} {TAG_709} sdr.mp4")
            assert kinds("sdr.mp4") == kinds("sdr.mp4 --source hdr.mp4") == set()
    ffmpeg(f"-i hdr.mp4 -vf {tone_map('hable', 50).replace('desat', 'peak=4:desat')} {QUICK} {TAG_709} sdr.mp4")
    assert kinds("sdr.mp4 --source hdr.mp4") == set()


@pytest.mark.parametrize("per_channel", ["true", "false"])
def test_hlg_passes_with_either_ootf_and_is_tone_mapped_with_either(per_channel):
    """Version 1.1 wrote HLG as zscale does by default, with a gamma on each channel."""
    run("render pipes --stamp --size 640x360 --duration 0.2s -o plain.mp4")
    ffmpeg(f"-i plain.mp4 -vf zscale=p=bt2020:t=arib-std-b67:m=bt2020nc:npl=203:agamma={per_channel},"
           f"format=yuv420p10le {QUICK} -colorspace bt2020nc -color_primaries bt2020 -color_trc arib-std-b67 hdr.mp4")
    assert kinds("hdr.mp4") == set()
    for reading in ("true", "false"):
        filters = tone_map("hable").replace("t=linear", f"t=linear:agamma={reading}")
        ffmpeg(f"-i hdr.mp4 -vf {filters} {QUICK} {TAG_709} sdr.mp4")
        assert kinds("sdr.mp4") == set()


COPIES = {"144.mp4": "-vf scale=256:144 -b:v 90k", "240.mp4": "-vf scale=426:240 -b:v 145k",
          "360.ts": "-b:v 365k -maxrate 400k -bufsize 700k -c:v libx264",
          "h265.mp4": "-vf scale=426:240 -c:v libx265 -b:v 145k -preset veryfast -x265-params log-level=none",
          "vp9.webm": "-vf scale=426:240 -b:v 150k -cpu-used 8 -deadline realtime",
          "av1.mkv": "-vf scale=426:240 -c:v libsvtav1 -preset 12 -crf 45",
          "prores.mov": "-c:v prores -c:a pcm_s16le -colorspace bt709", "bars.mp4": f"-vf pad=640:480:0:60 {QUICK}",
          "hls/a.m3u8": f"{QUICK} -g 15 -hls_time 0.5 -hls_list_size 0"}


@pytest.mark.slow
@pytest.mark.parametrize("scene", ["worms", "pipes-orbit", "platform", "worms-silk", "pipes-neon", "platform-dusk"])
def test_faithful_copies_raise_no_alarm(scene):
    run(f"render {scene} --stamp --size 640x360 --frames 60-119 -o s.mp4")
    Path("hls").mkdir()
    for name, flags in COPIES.items():
        ffmpeg(f"-i s.mp4 {flags} {name}")
    result = data("verify --source s.mp4 --json", *COPIES, status=None)
    assert {each["file"]: each["faults"][:2] for each in result["files"] if each["faults"]} == {}
    assert result["passed"] and len(result["files"]) == len(COPIES)


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("flags, more, expected", [
    ("-vf setparams=color_trc=smpte2084:color_primaries=bt2020", "", "hdr"),
    ("-vf setparams=color_primaries=bt2020", "", "primaries"),
    ("-t 1 -af volume=0", "--require-sound --allow trim", "sound_missing"),
    ("""-af "volume=0:enable='lt(t,0.95)',atrim=0:3.15" """, "", "sound_missing sound_length"),
    ("-af 'pan=stereo|c0=c0|c1=0*c0'", "", "channels"),
    ("-af apad=pad_dur=20", "", "sound_length"),
    ("-af apad=pad_dur=20", "--allow sound", ""),
    ("-r 10", "--fps 10 --max-offset 25ms", "sound_offset"),
    ("""-vf "tmix=2:weights='2 3'" """, "", "blended"),
    ("-vf tmix=2", "", "blended"),
    ("-vf pad=640:368:0:0:green", "", "bars"),
    ("-vf pad=640:368:0:0:green", "--allow bars", ""),
    ("-c copy -bsf:v h264_metadata=display_orientation=insert:rotate=3", "", "flipped"),
    ("-vf phase=t", "", "combed"),
    ("""-vf "fps=25,select='not(eq(n,50))'" -fps_mode passthrough""", "--fps 25", "dropped"),
    ("-vf colorspace=all=bt601-6-525", "", ""),
    ("-vf colorspace=all=bt709:primaries=smpte432:trc=srgb", "", ""),
    ("-vf colorspace=all=bt2020", "", ""),
    ("-vf colorspace=all=bt709:space=ycgco", "", ""),
    ("-vf scale=256:144 -b:v 90k -preset medium", "", ""),
    ("-vf scale=426:240 -b:v 145k -preset medium", "", ""),
])
def test_a_fault_has_its_own_name(source, flags, more, expected):
    ffmpeg(f"-i {source} {QUICK} {flags} x.mp4")
    assert kinds(f"x.mp4 {more}") == set(expected.split())


def test_a_slight_turn_in_the_container_is_named(source):
    write_turned(source, 3, "x.mp4")
    assert kinds("x.mp4") == {"flipped"}


@pytest.mark.slow(but_every=2)
@pytest.mark.parametrize("flags, name, more, words", [
    ("-vf crop=202:360", "x.mp4", "", "a crop may have cut the stamp"),
    ("-vf hue=h=25", "x.mp4", "", r"expected #\w{6}, found #\w{6}"),
    ("-c:v libvpx -b:v 1M -cpu-used 8 -colorspace bt709", "x.webm", "", "the container and the codec disagree"),
    ("""-vf "drawbox=t=fill:c=black:enable='gt(n,0)'" """, "x.mp4", "--allow unreadable", "read in only 1 frame"),
])
def test_the_message_names_the_cause(source, flags, name, more, words):
    ffmpeg(f"-i {source} {flags} {name}")
    assert re.search(words, run(f"verify {name} {more}", status=None).err)


def test_tracks_are_chosen_as_a_player_would(source):
    ffmpeg(f"-i {source} -f lavfi -i anullsrc=d=4 -map 0:v -map 0:v -map 0:a -map 1:a -filter:v:1 hflip {QUICK} "
           "-c:a:0 pcm_s16le -c:a:1 aac x.mov")
    assert "only track 0 was checked" in run("verify x.mov --require-sound").err
    assert kinds("x.mov --track 1") == {"flipped"}
    assert "no track 2" in refused("verify x.mov --track 2")


def test_matroskas_crop_counts(source):
    ffmpeg(f"-i {source} -c copy -write_crc32 0 x.mkv")
    whole = Path("x.mkv").read_bytes()
    # A crop of 40 pixels at the left, and filler, take the place of the colour tags.
    at = whole.index(b"\x55\xb0")
    length = whole[at + 2] - 0x80
    crop = b"\x54\xcc\x81\x28\xec" + bytes([0x80 + length - 3]) + bytes(length - 3)
    write("y.mkv", whole[:at] + crop + whole[at + 3 + length:])
    assert kinds("x.mkv") == set() and kinds("y.mkv") == {"cropped"}


@pytest.mark.slow
def test_h264_that_does_not_say_how_it_reorders_loses_no_frame(source):
    ffmpeg(f"-i {source} -an -x264-params b-pyramid=normal:bframes=3:b-adapt=0 whole.h264")
    trace = subprocess.run("ffmpeg -i whole.h264 -c copy -bsf trace_headers -frames 1 -f null -".split(),
                           capture_output=True, text=True).stderr
    flag = int(re.search(r"(\d+) +bitstream_restriction_flag", trace)[1])
    ffmpeg(f"-i {source} -an -c:v libx264 -x264-params b-pyramid=normal:bframes=3:b-adapt=0 whole.ts")
    stream = Path("whole.ts").read_bytes()
    old = re.search(b"\0\0\1(\x67.*?)\0\0\0\1", stream, re.S)[1]
    bits = "".join(f"{byte:08b}" for byte in old.replace(b"\0\0\3", b"\0\0"))[:flag] + "01"
    bits += "0" * (-len(bits) % 8)
    new = re.sub(b"\0\0(?=[\0-\3])", b"\0\0\3", int(bits, 2).to_bytes(len(bits) // 8))
    assert kinds(write("x.ts", stream.replace(old, new.ljust(len(old), b"\0")))) == set()


def test_whole_segments_end_to_end_are_no_damage(source):
    for part, flags in enumerate(["-t 2 -output_ts_offset 1", "-ss 2 -output_ts_offset 3"]):
        ffmpeg(f"-i {source} {flags} -an -c:v libx264 -preset ultrafast {part}.ts")
    assert kinds(write("x.ts", Path("0.ts").read_bytes() + Path("1.ts").read_bytes())) == set()


def test_frames_of_another_video_are_found_with_the_source(source):
    run("render worms --seed 9 --stamp --size 640x360 --duration 4s -o other.mp4")
    ffmpeg(f"""-i {source} -i other.mp4 -lavfi "overlay=enable='between(n,30,59)'" {QUICK} x.mp4""")
    assert kinds("x.mp4") == set()
    (fault,) = data(f"verify x.mp4 --source {source} --json", status=1)["faults"]
    assert (fault["kind"], fault["source_frames"]) == ("foreign", [30, 59])


def test_only_new_faults_count_and_sources_pair_by_name(source):
    for folder in ("in", "out"):
        Path(folder).mkdir()
    shutil.copy(source, "in/a.mp4")
    ffmpeg(f"""-i {source} -vf "hflip,select='not(eq(n,9))'" -fps_mode passthrough {QUICK} in/b.mov""")
    ffmpeg(f"-i in/b.mov {QUICK} out/a.mp4 {QUICK} out/b.mp4 -vf vflip {QUICK} c.mp4")
    result = data("verify out/a.mp4 out/b.mp4 --source in --json --report r --junit j.xml", status=1)
    assert [each["passed"] for each in result["files"]] == [False, True] and not result["passed"]
    assert "out/a.mp4: geometry" in Path("j.xml").read_text() and "out/b.mp4" in Path("r/index.html").read_text()
    assert kinds("c.mp4 --source in/b.mov") == {"flipped"}
    assert "no source named" in refused("verify out/a.mp4 c.mp4 --source in")
    assert "also an input" in refused("verify c.mp4 --source in/b.mov --junit in/b.mov")


def test_among_several_one_with_no_stamp_is_a_fault(source):
    run("render worms --size 64x36 --duration 0.2s -o plain.mp4")
    result = data(f"verify plain.mp4 {source} --json", status=1)
    assert [[fault["kind"] for fault in each["faults"]] for each in result["files"]] == [["unreadable"], []]


LADDER = f"-map 0:v -map 0:v -map 0:a -filter:v:1 scale=320:180 {QUICK} -g 30"
HLS = "-f hls -hls_time 1 -hls_playlist_type vod -master_pl_name top.m3u8 -var_stream_map"
GROUPED = "'v:0,agroup:a v:1,agroup:a a:0,agroup:a'"
PLAYLISTS = {"ts": f"-map 0:a {HLS} 'v:0,a:0 v:1,a:1' p/%v.m3u8", "groups": f"{HLS} {GROUPED} p/%v/a.m3u8",
             "fmp4": f"{HLS} {GROUPED} -hls_segment_type fmp4 p/%v.m3u8",
             "ranges": f"{HLS} {GROUPED} -hls_segment_type fmp4 -hls_flags single_file p/%v.m3u8",
             "timeline": "-seg_duration 1 p/top.mpd", "numbers": "-seg_duration 1 -use_timeline 0 p/top.mpd",
             "list": "-seg_duration 1 -use_template 0 p/top.mpd", "one file": "-single_file 1 p/top.mpd"}


@pytest.mark.slow(but_every=4)
@pytest.mark.parametrize("form", PLAYLISTS)
def test_each_rung_of_a_playlist_is_judged(source, form):
    Path("p").mkdir()
    ffmpeg(f"-i {source} {LADDER} {PLAYLISTS[form]}")
    top = next(Path("p").glob("top.*"))
    rungs = data(f"verify {top} --require-sound --json")["files"]
    assert [(rung["size"], rung["frames"]) for rung in rungs] == [("640x360", 120), ("320x180", 120)]
    max((path for path in Path("p").rglob("*") if path.is_file()), key=lambda path: path.stat().st_size).unlink()
    assert [rung["passed"] for rung in data(f"verify {top} --json", status=1)["files"]] == [False, True]


@pytest.mark.parametrize("uri", ["../s.ts", "%2e%2e/s.ts", "link.ts", "{here}/s.ts", "file://{here}/s.ts", "folder",
                                 "deep/../../s.ts"])
def test_a_playlist_opens_only_plain_files_under_its_own_folder(source, uri):
    ffmpeg(f"-i {source} -c copy s.ts")
    uri = uri.format(here=Path.cwd())
    write("p/a.m3u8", f"#EXTM3U\r\n#EXTINF:4,\r\n{uri}\r\n")
    write("p/a.mpd", '<MPD><Period><AdaptationSet mimeType="video/mp2t"><Representation id="0">'
          f"<BaseURL>{uri}</BaseURL></Representation></AdaptationSet></Period></MPD>")
    Path("p/link.ts").symlink_to("../s.ts")
    Path("p/folder/inner").mkdir(parents=True)
    Path("p/deep").symlink_to("folder/inner")
    for name in ("p/a.m3u8", "p/a.mpd"):
        assert re.search("not in or under its own folder|not a plain file", refused(f"verify {name}"))


def test_a_looping_capture_is_judged_by_what_it_tolerates(source):
    ffmpeg(f"""-stream_loop 2 -i {source} -an -vf "{RENUMBER},trim=3:10,select='mod(n,30)'" -fps_mode passthrough """
           f"{QUICK} x.mkv")
    assert {"dropped"} == kinds("x.mkv --loop") == kinds("x.mkv --loop --max-dropped 2%")
    verdict = data("verify x.mkv --loop --max-dropped 5% --max-freeze 100ms --json")
    assert verdict["dropped_frames"] == 6 and verdict["longest_freeze_ms"] == pytest.approx(67, abs=2)
    assert verdict["frame_sources"] == [number % 120 for number in range(90, 300) if number % 30]
    assert kinds("x.mkv --loop --max-dropped 5% --max-freeze 50ms") == {"repeated"}


def test_assume_says_how_to_read_a_file_with_no_tags():
    run("render worms --stamp --size 320x180 --duration 0.5s --set video.color=bt601-525 -o a.y4m")
    assert kinds("a.y4m") == {"color"} and kinds("a.y4m --assume bt601") == set()


@pytest.mark.slow
def test_aligned_frames_get_their_true_scores(source):
    ffmpeg(f"""-i {source} -vf scale=320:180 -qp 0 {QUICK} whole.mp4""")
    ffmpeg(f"""-i whole.mp4 -vf "select='not(eq(n,20))',{RENUMBER}" -qp 0 {QUICK} rung.mp4""")
    ffmpeg(f"-i whole.mp4 -i {source} -lavfi '[0]scale=640:360:flags=bicubic+accurate_rnd[a];[a][1]psnr=f=log' "
           "-f null -")
    theirs = [float(each) for each in re.findall(r"psnr_avg:(\S+)", Path("log").read_text())]
    result = data(f"compare {source} rung.mp4 --align --min-psnr 20 --json", status=1)
    assert result["dropped"] == [20] and result["failed_frames"] == 0
    assert [frame["psnr"] for frame in result["frames"]] == pytest.approx(theirs[:20] + theirs[21:], abs=0.05)
    run(f"compare {source} whole.mp4 --align --min-psnr 20")
    assert "--stamp" in run("compare worms whole.mp4 --align --size 320x180 --duration 4s", status=2).err


def record(page):
    """Has Chromium run the page with camera.y4m as its camera, until the page posts a recording."""
    recorded = threading.Event()

    class Server(http.server.SimpleHTTPRequestHandler):
        def do_POST(self):
            write("recording.webm", self.rfile.read(int(self.headers["Content-Length"])))
            self.send_error(404)
            recorded.set()

    write("index.html", page)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Server) as server:
        threading.Thread(target=server.serve_forever).start()
        browser = subprocess.Popen([
            *CHROMIUM, "--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream",
            "--use-file-for-fake-video-capture=camera.y4m", f"http://127.0.0.1:{server.server_port}/"],
            stderr=subprocess.DEVNULL)
        recorded.wait(60)
        browser.terminate()
        browser.wait()
        server.shutdown()


@pytest.mark.slow
@pytest.mark.parametrize("freezes", [False, True])
def test_a_recording_of_chromiums_fake_camera(freezes):
    manual = (ROOT / "app/manual/capture.md").read_text()
    run(re.findall(r"^seedreel (render .*camera.y4m)", manual, re.M)[0])
    if freezes:
        shutil.move("camera.y4m", "whole.y4m")
        ffmpeg("-i whole.y4m -i whole.y4m -lavfi freezeframes=first=10:last=30:replace=10 camera.y4m")
    record(re.findall(r"```html\n(.*?)```", manual, re.S)[0])
    verdict = data(re.findall(r"^seedreel (verify recording.*)", manual, re.M)[0] + " --json", status=int(freezes))
    assert verdict["frames_read"] > 40
    assert any("frozen" in fault["message"] for fault in verdict["faults"]) == freezes
