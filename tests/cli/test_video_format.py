"""The table [video]: ffprobe reads the tags, and FFmpeg's own filters undo what the keys did."""

import subprocess
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from one_layer import scene_of
from tools import AWKWARD, TO_SDR, awkward, data, decode, ffmpeg, frames, out, probe, refused, run, write

TAGS = {"": ("bt709", "bt709", "bt709"), "bt601-525": ("smpte170m", "smpte170m", "smpte170m"),
        "bt601-625": ("bt470bg", "smpte170m", "bt470bg"), "display-p3": ("smpte432", "bt709", "bt709"),
        "bt2020": ("bt2020", "bt2020-10", "bt2020nc"), "pq": ("bt2020", "smpte2084", "bt2020nc"),
        "hlg": ("bt2020", "arib-std-b67", "bt2020nc")}
SMALL = "--size 128x72 --duration 1s"


def psnr(a, b):
    return 10 * np.log10(255**2 / np.mean((a - b) ** 2.0))


def shown(path, size, filters):
    width, height = map(int, size.split("x"))
    raw = ffmpeg(f"-i {path} -fps_mode passthrough -vf {filters},scale={width}:{height} -pix_fmt rgb24 -f rawvideo -")
    return np.frombuffer(raw, np.uint8).reshape(-1, height, width, 3).astype(int)


@pytest.mark.slow(but_every=14)
@pytest.mark.parametrize("name", AWKWARD)
def test_a_row_is_tagged_as_its_keys_say_and_turns_back_into_the_plain_render(name):
    row = AWKWARD[name]
    rate = Fraction(row["fps"] or 30)
    scene = f"worms --duration {12 / rate}"
    facts = probe(awkward(name, scene))
    video = facts["streams"][0]
    depth = "10le" if row["video.depth"] or row["video.color"] in ("pq", "hlg") else ""
    assert video["codec_name"] == {"": "h264", "h265": "hevc", "av1": "av1"}[row["video.codec"]]
    assert video["pix_fmt"].replace("j", "") == f"yuv{row['video.chroma'].replace(':', '') or 420}p{depth}"
    assert video["color_range"] == ("pc" if row["video.range"] else "tv")
    assert (video["color_primaries"], video["color_transfer"], video["color_space"]) == TAGS[row["video.color"]]
    assert video.get("sample_aspect_ratio", "1:1") == (row["video.pixel_aspect"] or "1/1").replace("/", ":")
    turns = [str(-each["rotation"] % 360) for each in video.get("side_data_list", []) if "rotation" in each]
    assert turns == row["video.rotate"].split()
    fields = {(each["interlaced_frame"], each["top_field_first"]) for each in facts["frames"]}
    assert fields == {{"": (0, 0), "tff": (1, 1), "bff": (1, 0)}[row["video.interlace"]]}

    numbers = [float(each["pts_time"]) * rate for each in facts["frames"]]
    assert numbers == pytest.approx(np.round(numbers), abs=0.01)
    plain = frames(f"{scene} --fps {rate}", row["size"])[..., :3]
    assert (len(numbers) < 12) == bool(row["video.timing"]) and round(numbers[-1]) == 11
    if row["video.interlace"]:
        second = int(row["video.interlace"] == "tff")
        plain[:, second::2] = frames(f"{scene} --fps {2 * rate}", row["size"])[1::2, second::2, :, :3]
    back = shown(f"{name}.mp4", row["size"], f"{TO_SDR}:npl=203:agamma=false:m=gbr:r=pc,format=gbrp")
    assert min(psnr(ours, plain[round(number)]) for ours, number in zip(back, numbers)) > 30


@pytest.mark.slow
def test_the_built_in_table_is_those_rows_and_a_file_comes_first():
    run("render worms --stamp --frames 0 --table awkward -o 'in/{name}.mp4'")
    assert len(AWKWARD) >= 20 and {path.stem for path in Path("in").iterdir()} == set(AWKWARD)
    write("awkward", "name\nmine\n")
    run(f"render worms {SMALL} --table awkward -o '{{name}}.mp4'")
    assert Path("mine.mp4").exists()


@pytest.mark.parametrize("color, level", [("pq", 0.58), ("hlg", 0.75)])
def test_white_is_where_bt_2408_puts_it(color, level):
    run(f"render pipes --size 64x64 --frames 0 --set background=white --set video.color={color} -o a.mp4")
    luma = np.frombuffer(ffmpeg("-i a.mp4 -f rawvideo -"), np.uint16)[0]
    assert (luma - 64) / 876 == pytest.approx(level, abs=0.005)


def test_the_keys_change_no_hash_and_their_defaults_no_byte():
    assert out(f"hash worms {SMALL} --set video.interlace=tff") == out(f"hash worms {SMALL}")
    run(f"render worms {SMALL} -o a.mp4")
    run(f"render worms {SMALL} -o b.mp4 --set video.depth=auto --set video.color=bt709")
    assert Path("a.mp4").read_bytes() == Path("b.mp4").read_bytes()


def test_each_field_is_the_rows_of_a_render_at_twice_the_rate():
    run(f"render worms {SMALL} --set video.interlace=bff --set video.chroma=4:4:4 -o a.y4m -o f/")
    run(f"render worms {SMALL} --fps 60 --set video.chroma=4:4:4 -o b.y4m")
    woven, double = (np.frombuffer(ffmpeg(f"-i {name}.y4m -f rawvideo -"), np.uint8).reshape(-1, 3, 72, 128)
                     for name in "ab")
    assert (woven[:, :, 1::2] == double[0::2, :, 1::2]).all() and (woven != double[0::2]).any()
    assert (woven[:, :, 0::2] == double[1::2, :, 0::2]).all()
    run(f"compare worms f {SMALL}")


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("keys", ["timing='variable'", "interlace='tff'", "color='hlg', rotate=90, channels=6"])
def test_shards_and_recipes_give_the_same_file(keys):
    line = f'render worms {SMALL} --stamp --segment 0.3 --set "video={{{keys}}}"'
    run(f"{line} -o a.mp4")
    for shard in (2, 1):
        run(f"{line} -o b.mp4 --shard {shard}/2")
    run("join b.mp4")
    run("render a.mp4 --segment 0.3 -o c.mp4")
    assert Path("a.mp4").read_bytes() == Path("b.mp4").read_bytes() == Path("c.mp4").read_bytes()
    assert data(f"{line} -o a.mp4 --resume --json")["frames"] == 0


@pytest.mark.slow(but_every=4)
@pytest.mark.parametrize("name, keys", [
    ("a.mkv", ""), ("a.mkv", "codec='vp9', depth=10, chroma='4:4:4'"), ("a.mkv", "codec='h265', timing='variable'"),
    ("a.mkv", "codec='prores'"), ("a.ts", ""), ("a.ts", "codec='h265', color='pq'"), ("a.ts", "interlace='tff'"),
    ("a.ts", "timing='variable', channels=6"), ("a.webm", "pixel_aspect='4/3', channels=6"),
    ("a.mov", "chroma='4:2:2', interlace='tff', channels=6"), ("a.mp4", "codec='av1', chroma='4:4:4'"),
    ("a.webm", "color='bt601-525', timing='variable'"), ("a.mov", "color='hlg', rotate=270"),
    ("a.y4m", "depth=10, range='full', pixel_aspect='4/3', interlace='bff'")])
def test_every_container_is_whole_and_in_time(name, keys):
    line = f'render worms --stamp --size 320x180 --duration 1.2s --set "video={{{keys}}}" -o {name}'
    run(f"{line} --dry-run")
    run(line)
    assert subprocess.run(["ffmpeg", "-v", "error", "-i", name, "-f", "null", "-"], capture_output=True).stderr == b""
    verdict = data(f"verify {name} --json", status=int("variable" in keys))
    assert {fault["kind"] for fault in verdict["faults"]} <= {"dropped"}
    assert name == "a.y4m" or abs(verdict["sound_offset_ms"]) < 8
    assert (data(f"{line} --resume --json")["frames"] == 0) == (name[2:] not in ("ts", "y4m"))


def test_alpha_survives_a_conversion():
    run(f"render worms {SMALL} --transparent --frames 9 --set video.color=bt2020 --set video.rotate=180 -o a.mov")
    alpha = np.frombuffer(ffmpeg("-i a.mov -pix_fmt rgba -f rawvideo -"), np.uint8)[3::4].reshape(72, 128)
    assert abs(alpha - frames("worms --transparent --frames 9", "128x72")[0, ..., 3]).max() <= 2


def loudest_pitches(path):
    samples = np.frombuffer(ffmpeg(f"-i {path} -t 1 -f f32le -"), np.float32).reshape(-1, 6)
    return list(np.abs(np.fft.rfft(samples, 48000, axis=0)).argmax(axis=0))


def test_each_channel_has_its_own_tone_and_a_users_surround_stays():
    run(f"render worms {SMALL} --stamp --set video.channels=6 -o a.wav -o a.mp4")
    for name in ("a.wav", "a.mp4"):
        assert loudest_pitches(name) == pytest.approx([300, 380, 460, 60, 540, 620], abs=2)
    run(f"render worms {SMALL} --audio a.wav --set video.channels=6 -o b.mov")
    assert ffmpeg("-i b.mov -f s16le -") == ffmpeg("-i a.wav -f s16le -")
    run(f"render worms {SMALL} --audio a.wav -o c.mov")
    assert probe("c.mov")["streams"][1]["channels"] == 2


def test_a_sound_file_alone_draws_nothing():
    assert data("render worms --stamp --duration 1m -o a.wav --json")["frames"] == 0
    assert len(ffmpeg("-i a.wav -f s16le -")) == 2 * 48000 * 60
    run("render worms --stamp -o a.wav --dry-run")


@pytest.mark.parametrize("name, keys, cause", [
    ("a.mkv", "rotate=90", "video.rotate"), ("a.y4m", "color='pq'", "HDR"), ("a.y4m", "timing='variable'", "timing"),
    ("a.webm", "interlace='tff'", "video.interlace"), ("a.mov", "depth=8", "8 bits"), ("a.gif", "range='full'", "RGB"),
    ("a.ts", "codec='vp9'", "cannot hold vp9"), ("a.mp4", "rotate=45", "0, 90, 180 or 270"), ("a.wav", "", "no sound"),
    ("a.mp4", "pixel_aspect='4/0'", "a ratio"), ("a.mp4", "interlace='tff'", "multiple of 4")])
def test_what_cannot_be_held_is_refused(name, keys, cause):
    assert cause in refused(f'render worms --size 64x34 --set "video={{{keys}}}" -o {name}')


def test_every_frame_of_bottom_first_h264_says_so():
    run("render worms --size 32x32 --duration 0.2s --set video.interlace=bff -o a.mp4")
    trace = "ffmpeg -i a.mp4 -c copy -bsf:v trace_headers -f null -"
    log = subprocess.run(trace.split(), capture_output=True, text=True)
    # In table D-1 of H.264, a pic_struct of 4 is the bottom field and then the top one.
    assert [line.split()[-1] for line in log.stderr.splitlines() if " pic_struct " in line] == ["4"] * 6


def test_hlg_scales_a_colour_by_its_luminance_as_bt_2100_says():
    run("render pipes --size 32x32 --frames 0 --set background=blue --set video.color=hlg --crf 1 -o a.mp4")
    samples = np.frombuffer(ffmpeg("-i a.mp4 -f rawvideo -"), np.uint16)
    # BT.709's blue at 203 cd/m², worked through the formulas of BT.2100 for a display of 1000 cd/m².
    assert list(samples[[0, 1024, 1280]]) == pytest.approx([230, 809, 537], abs=2)


@pytest.mark.parametrize("flags", ["-o a.webm", "--codec vp9 --crf 63 --preset slow --segment 0.2 -o a.mkv"])
def test_wholly_clear_and_wholly_opaque_frames_stay_so_in_vp9(flags):
    words = {"text": "Wow", "height": 0.6}
    layers = {"first": words | {"show": ["0.1s", "0.3s"]}, "cover": {"panel": "navy", "show": ["0.3s", "0.5s"]},
              "second": words | {"show": ["0.5s", "0.7s"], "position": [0.4, 0.6]}}
    scene = scene_of(None, layers=layers, fps=10, duration="0.9s")
    run(f"render {scene} --size 64x36 {flags}")
    drawn, decoded = frames(scene, "64x36")[..., 3], decode(flags.split()[-1])[..., 3]
    is_flat = drawn.min(axis=(1, 2)) == drawn.max(axis=(1, 2))
    assert list(is_flat) == [1, 0, 0, 1, 1, 0, 0, 1, 1]
    assert np.array_equal(decoded[is_flat], drawn[is_flat])
    assert min(psnr(a, b) for a, b in zip(decoded[~is_flat], drawn[~is_flat])) > 20
