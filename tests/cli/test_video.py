import os
import pty
import subprocess
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from prores import prores_faults
from tools import CHROMIUM, ROOT, command, decode, ffmpeg, frames, out, pixels, probe, refused, run, write

FORMATS = ["a.mp4", "a.mp4 --codec h265", "a.mp4 --codec av1", "a.webm", "a.webm --codec av1", "a.mov",
           "a.mov --codec h264", "a.gif"]
TINY = "worms --size 128x72"


@pytest.mark.slow(but_every=2)
@pytest.mark.parametrize("count", [1, 2, 3, 13, 61])
def test_an_mp4_has_exactly_its_frames(count):
    run(f"render {TINY} --duration {count}/30s -o a.mp4")
    assert len(decode("a.mp4")) == count
    assert float(probe("a.mp4")["format"]["duration"]) == pytest.approx(count / 30, abs=1e-6)


def test_300_frames_at_29_97_last_10_01_seconds_and_are_tagged():
    run("render pipes --size 64x36 --fps 29.97 -o a.mp4")
    found = probe("a.mp4")
    stream = found["streams"][0]
    assert (len(found["frames"]), found["format"]["duration"]) == (300, "10.010000")
    assert [stream[key] for key in ("codec_name", "pix_fmt", "avg_frame_rate", "color_range")] == [
        "h264", "yuv420p", "30000/1001", "tv"]
    assert {stream[key] for key in ("color_space", "color_transfer", "color_primaries")} == {"bt709"}
    assert 0 < Path("a.mp4").read_bytes().index(b"moov") < Path("a.mp4").read_bytes().index(b"mdat")


@pytest.mark.slow(but_every=5)
@pytest.mark.parametrize("colour", ["#ff0000", "#00ff00", "#fafafa"])
@pytest.mark.parametrize("output", FORMATS)
def test_flat_colours_survive(output, colour):
    run(f"render platform-classic --size 128x72 --set background={colour} --set platform.color={colour}"
        f" --fps 25 -o a.png -o {output}")
    assert abs(decode(output.split()[0])[0] - pixels("a.png")).max() <= 3


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("output", FORMATS)
def test_every_format_has_the_frames_and_the_rate_and_repeats_its_bytes(output):
    name = output.split()[0]
    scene = "platform --fps 25 --duration 1s"
    run(f"render {scene} --size 128x72 --segment 0.48s --jobs 1 -o {output}")
    first = Path(name).read_bytes()
    decoded, drawn = decode(name), frames(scene, "128x72")
    errors = abs(decoded[:, None] - drawn[None]).mean(axis=(2, 3, 4))
    assert list(errors.argmin(axis=1)) == list(range(25)) and errors.diagonal().max() < 4
    found = probe(name)
    assert [float(frame["pts_time"]) for frame in found["frames"]] == pytest.approx(np.arange(25) / 25, abs=1e-6)
    assert Fraction(found["streams"][0]["r_frame_rate"]) == 25
    run(f"render {scene} --size 128x72 --segment 0.48s --jobs 8 -o {output}")
    assert Path(name).read_bytes() == first


@pytest.mark.parametrize("name, most", [("a.webm", 6), ("a.mov", 0.5), ("a.gif", 10)])
def test_alpha_survives(name, most):
    scene = "worms-garden --transparent --fps 10 --duration 0.5s --set worms.colors=white --set worms.style=flat"
    run(f"render {scene} --size 256x144 --segment 0.2s -o {name}")
    decoded, drawn = decode(name), frames(scene, "256x144")
    assert abs(decoded - drawn)[..., 3].mean() < most
    assert decoded[decoded[..., 3] > 127][:, :3].mean() > 245, "a dark fringe"


@pytest.mark.parametrize("line, causes", [
    ("--size 641x361 -o a.mp4", ["640x360 or 642x362"]),
    ("--size 641x360 -o -", ["640x360 or 642x360"]),
    ("--transparent -o a.mp4", [".png", ".webm", ".mov"]),
    ("--transparent -o -", ["--raw"]),
    ("--fps 60 -o a.gif", ["hundredths", "--fps 50"]),
    ("--codec h264 -o a.webm", ['"vp9" or "av1"']),
    ("--codec h265 --size 4400x16 -o a.mp4", ["4400x16", "another size"]),
    ("--crf 0 -o a.mp4", ["players"]),
    ("--preset quick -o a.mp4", ["veryfast"]),
    ("-o - --json", ["--progress json"]),
])
def test_what_a_format_cannot_hold_is_refused(line, causes):
    message = refused(f"render worms {line}")
    assert all(cause in message for cause in causes)


def test_a_gif_at_30_fps_explains_its_delays_and_keeps_time():
    assert "alternate between 3 and 4" in run(f"render {TINY} --duration 1s -o a.gif").err
    times = [float(frame["pts_time"]) for frame in probe("a.gif")["frames"]]
    assert times == pytest.approx(np.arange(30) / 30, abs=0.005)


@pytest.mark.skipif(bool(os.environ.get("SEEDREEL_SANITIZE")), reason="a sanitizer replaces glibc's heap")
@pytest.mark.parametrize("flags", ["--size 48x48 --set video.color=pq", "--size 16x64",
                                   "--size 100x40 --set video.rotate=90"])
def test_a_narrow_h265_video_does_not_overrun_the_heap(flags):
    # With these variables, glibc aborts a program when it frees a block that was written past its end.
    checked_heap = {"LD_PRELOAD": "libc_malloc_debug.so.0", "MALLOC_CHECK_": "3"}
    run(f"render worms {flags} --duration 0.5s --codec h265 -o a.mp4", env=checked_heap)
    assert len(probe("a.mp4")["frames"]) == 15


def test_crf_and_preset_reach_the_encoder():
    run(f"render {TINY} --duration 0.2s --crf 31 --preset slow -o a.mp4")
    assert b"crf=31.0" in Path("a.mp4").read_bytes() and b"subme=8" in Path("a.mp4").read_bytes()


def test_one_pass_feeds_several_outputs():
    scene = f"render {TINY} --duration 0.5s --fps 20"
    write("a.y4m", run(f"{scene} -o - -o a.mp4 -o a.gif -o f/").stdout)
    run(f"{scene} -o alone.mp4")
    assert Path("a.mp4").read_bytes() == Path("alone.mp4").read_bytes()
    assert len(decode("a.y4m")) == len(decode("a.gif")) == len(os.listdir("f")) == 10
    assert probe("a.y4m")["streams"][0]["r_frame_rate"] == "20/1"


QUICK_ROUNDS = "pipes --set pipes.pipes_per_round=6 --set pipes.max_length=8 --set pipes.hold=0.2s"


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("scene", [
    "worms --size 1000x562 --set worms.count=5", "worms --size 4200x34", "platform --size 970x290",
    f"{QUICK_ROUNDS} --size 502x282", f"{QUICK_ROUNDS} --size 4100x18 --set pipes.transition=dissolve",
    f"{QUICK_ROUNDS} --size 502x282 --set antialias=false --set pipes.camera=orbit"])
def test_converting_only_what_changed_equals_converting_a_frame_alone(scene):
    line = f"render {scene} --fps 10 --duration 2s -o -"
    stream = run(line).stdout
    for frame in (7, 12, 19):
        header, alone = run(f"{line} --frames {frame}").stdout.split(b"\n", 1)
        assert stream[len(header) + 1 + frame * len(alone):][:len(alone)] == alone


def test_a_terminal_gets_a_bar_but_no_frames():
    def on_terminal(line):
        ours, theirs = pty.openpty()
        status = subprocess.run(command(line), stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "xterm"})
        return status.returncode, os.read(ours, 1 << 16).decode()

    status, text = on_terminal(f"render {TINY} -o -")
    assert status == 2 and "terminal" in text
    status, text = on_terminal(f"render {TINY} -o a.mp4")
    assert status == 0 and "[#" in text and " fps, " in text and " left" in text


def test_elsewhere_progress_has_no_escape_codes():
    assert "\x1b" not in run(f"render {TINY} --duration 1s -o a.mp4").err
    assert run(f"render {TINY} --duration 1s -o a.mp4 --quiet").err == ""
    assert '{"done":30,"total":30,' in run(f"render {TINY} --duration 1s -o a.mp4 --progress json").err


@pytest.mark.slow(but_every=4)
@pytest.mark.parametrize("name", ["a.png", "a.mp4", "a.webm", "a.mov"])
def test_an_output_holds_its_recipe(name):
    scene = "worms-ink --seed 9 --size 64x36 --fps 29.97 --duration 1s" + " --frames 17" * (name == "a.png")
    run(f"render {scene} -o {name}")
    run(f"render {name} -o again{name}")
    assert Path(f"again{name}").read_bytes() == Path(name).read_bytes()
    assert out("hash", write("recipe.toml", out(f"info {name}"))) == out(f"hash {scene}")
    assert out(f"hash {name} --size 128x72") == out(f"hash {scene} --size 128x72")
    assert os.getcwd().encode() not in Path(name).read_bytes()


def test_a_file_without_a_recipe_says_so():
    run(f"render {TINY} --at 0 -o a.gif")
    ffmpeg("-i a.gif -frames:v 1 b.png -pix_fmt yuv420p b.mp4")
    for name in ("a.gif", "b.png", "b.mp4"):
        assert "no recipe" in refused(f"info {name}")


PLAYER = """<video muted></video><script>
const video = document.querySelector("video");
const event = (name) => new Promise((done) => video.addEventListener(name, done));
video.onerror = () => console.log("RESULT failed END");
(async () => {
  video.src = location.hash.slice(1);
  await video.play();
  await event("timeupdate");
  video.pause();
  video.currentTime = 2.55;
  await event("seeked");
  const canvas = new OffscreenCanvas(128, 72).getContext("2d");
  canvas.drawImage(video, 0, 0);
  console.log("RESULT", video.duration, canvas.getImageData(0, 0, 128, 72).data.join(" "), "END");
})();
</script>"""


@pytest.mark.slow
@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_chromium_plays_and_seeks(name):
    scene = "platform --fps 10 --duration 4s"
    run(f"render {scene} --size 128x72 --segment 1s -o {name}")
    page = Path(write("player.html", PLAYER)).resolve().as_uri()
    flags = ["--enable-logging=stderr", "--allow-file-access-from-files", "--remote-debugging-port=0"]
    with subprocess.Popen(["timeout", "60", *CHROMIUM, *flags, f"{page}#{name}"], stderr=subprocess.PIPE) as browser:
        line = next(line for line in browser.stderr if b"RESULT" in line)
        browser.terminate()
    duration, *shown = map(float, line.split(b"RESULT")[1].split(b"END")[0].split())
    assert duration == pytest.approx(4, abs=0.001)
    assert abs(frames(scene, "128x72") - np.reshape(shown, (72, 128, 4))).mean(axis=(1, 2, 3)).argmin() == 25


@pytest.mark.parametrize("scene, size", [("platform-classic --set platform.range=0", "900x700"), ("worms", "160x90"),
                                         ("pipes --duration 1s", "160x90")])
def test_a_transparent_gif_keeps_every_opaque_pixel(scene, size):
    scene += " --transparent --fps 25" + " --duration 0.4s" * (scene == "worms")
    run(f"render {scene} --size {size} -o a.gif")
    assert np.array_equal(decode("a.gif")[..., 3] == 255, frames(scene, size)[..., 3] >= 128)


@pytest.mark.parametrize("size", ["160x90", "250x34"])
def test_prores_alpha_is_complete(size):
    scene = "worms --transparent --duration 0.3s"
    run(f"render {scene} --size {size} -o a.mov")
    assert prores_faults(Path("a.mov").read_bytes()) == []
    assert abs(decode("a.mov") - frames(scene, size))[..., 3].max() <= 1


def test_the_prores_checker_finds_release_1s_faults():
    assert {"version 0", "no last run"} == set(prores_faults((ROOT / "tests/releases/1.0.0/videos/a.mov").read_bytes()))


@pytest.mark.slow
@pytest.mark.parametrize("codec", ["h264", "h265"])
def test_a_slow_preset_does_not_raise_the_level(codec):
    levels = set()
    for preset in ("veryfast", "slow", "veryslow"):
        run(f"render pipes --frames 0 --codec {codec} --preset {preset} -o a.mp4")
        levels.add(probe("a.mp4")["streams"][0]["level"])
    assert levels == {40 if codec == "h264" else 120}


@pytest.mark.parametrize("flags, warns", [("--size 16384x2304", True), ("--size 8k --fps 240", True),
                                          ("--size 8k --fps 120", False)])
def test_a_video_past_every_level_gets_a_warning(flags, warns):
    assert ("past every level of h264" in run(f"render pipes {flags} -o a.mp4 --print-joins").err) == warns


@pytest.mark.slow(but_every=4)
@pytest.mark.parametrize("output", FORMATS)
def test_a_frame_every_two_seconds(output):
    run(f"render {TINY} --fps 0.5 -o {output}")
    assert [float(frame["pts_time"]) for frame in probe(output.split()[0])["frames"]] == [0, 2, 4, 6, 8]


@pytest.mark.parametrize("how", ["", "--dry-run", "--print-joins --shard 1/2"])
def test_an_encoders_refusal_is_in_its_own_words_however_it_is_asked(how):
    line = f"render worms --codec av1 --size 8k --preset veryslow -o a.mp4 {how}"
    message = refused(line)
    assert "it says:" in message and "--preset faster than veryslow" in message


def test_a_webm_has_its_index_at_the_front():
    run(f"render {TINY} --duration 1s -o a.webm")
    cues, cluster = bytes.fromhex("1c53bb6b"), bytes.fromhex("1f43b675")
    assert Path("a.webm").read_bytes().rindex(cues) < Path("a.webm").read_bytes().index(cluster)
