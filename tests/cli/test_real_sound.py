"""Sound files as other programs, and people's shells, leave them."""

import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from tools import data, ffmpeg, frames, out, refused, run, start, wait_until, write

ID3V1 = b"TAG" + b"A title".ljust(125, b"\0")
LYRICS = b"LYRICSBEGINLYR00005la la000024LYRICS200" + ID3V1
APE = b"APETAGEX" + struct.pack("<4I8x", 2000, 32, 0, 0)


def noise(name, flags="", seconds=4):
    ffmpeg(f"-f lavfi -i anoisesrc=d={seconds}:r=44100:seed=1 {flags} {name}")
    return Path(name).read_bytes()


def seconds(track):
    return len(out(f"hash worms --state-only --set worms.count=1 --fps 100 --duration audio --audio {track}")
               .splitlines()) / 100


def heard(track):
    """Our samples, by way of a video's PCM."""
    run(f"render worms --size 16x16 --fps 1 --duration audio --audio {track} -o heard.mov")
    return ffmpeg("-i heard.mov -f s32le -")


def frame_starts(track):
    return [int(word) for word in subprocess.check_output(
        ["ffprobe", "-v", "error", "-show_entries", "packet=pos", "-of", "default=nw=1:nk=1", track]).split()]


@pytest.mark.slow(but_every=5)
@pytest.mark.parametrize("cut, length", [("-ss 1", 3), ("-t 2.5", 2.5), ("-ss 0.7 -t 2", 2)])
@pytest.mark.parametrize("extension", ["mp3", "m4a", "opus", "ogg"])
def test_a_track_that_was_trimmed_without_encoding(cut, length, extension):
    noise(f"n.{extension}")
    ffmpeg(f"{cut} -i n.{extension} -c copy c.{extension}")
    theirs = len(ffmpeg(f"-i c.{extension} -f s16le -ac 1 -ar 8000 -")) / 16000
    assert seconds(f"c.{extension}") == pytest.approx(theirs, abs=0.03) and abs(theirs - length) <= 1


@pytest.mark.slow(but_every=7)
@pytest.mark.parametrize("flags", ["", "-write_xing 0", "-ar 22050", "-ar 8000", "-q:a 4"])
@pytest.mark.parametrize("tail", [bytes(3000), LYRICS, APE + ID3V1, np.random.default_rng(1).bytes(9000)],
                         ids=["zeros", "lyrics", "ape", "random"])
def test_bytes_after_an_mp3_change_nothing(flags, tail):
    whole = noise("n.mp3", flags, 2)
    assert heard(write("tail.mp3", whole + tail)) == heard("n.mp3")


def test_stray_bytes_between_an_mp3s_frames_change_nothing():
    whole = noise("n.mp3")
    middle = frame_starts("n.mp3")[70]
    assert heard(write("stray.mp3", whole[:middle] + b"stray" * 300 + whole[middle:])) == heard("n.mp3")


@pytest.mark.parametrize("second", ["", "-write_xing 0", "-ar 48000 -ac 2", "-i cover.jpg -map 0 -map 1 -c:v copy"])
def test_mp3s_that_were_put_end_to_end(second):
    ffmpeg("-f lavfi -i nullsrc=s=300x300,geq=random(1)*255 -frames:v 1 cover.jpg")
    write("both.mp3", noise("a.mp3") + ID3V1 + noise("b.mp3", second, 3))
    assert seconds("both.mp3") == pytest.approx(7, abs=0.1)


@pytest.mark.slow(but_every=5)
@pytest.mark.parametrize("extension", ["flac", "aac", "ogg", "wav", "aiff", "m4a"])
@pytest.mark.parametrize("tail", [ID3V1, APE + bytes(500)], ids=["id3", "ape"])
def test_a_tag_after_any_track_changes_nothing(extension, tail):
    whole = noise(f"n.{extension}", seconds=2)
    assert heard(write(f"tail.{extension}", whole + tail)) == heard(f"n.{extension}")


@pytest.mark.parametrize("name, flags", [("n.mp3", ""), ("n.mp3", "-write_xing 0"), ("n.flac", "")])
@pytest.mark.parametrize("filler", [bytes(2000), b"x" * 2000], ids=["zeros", "text"])
def test_a_track_that_lacks_some_of_its_middle_is_refused(name, flags, filler):
    whole = noise(name, flags)
    write(name, whole[:20000] + filler + whole[22000:])
    assert "damaged" in refused(f"validate worms --audio {name}")


def test_a_flac_that_lacks_its_last_bytes_is_refused():
    assert "cut short" in refused("validate worms --audio", write("cut.flac", noise("n.flac")[:-100] + ID3V1))


@pytest.mark.parametrize("name", ["o.opus", "o.ogg", "o.mka"])
def test_a_recording_that_does_not_begin_at_0(name):
    ffmpeg(f"-f lavfi -i sine=d=2 -output_ts_offset 100 {name}")
    assert seconds(name) == pytest.approx(2, abs=0.02)


@pytest.mark.parametrize("length", [0, 2_000_000_000, 1_000_000_000, 0x7FFFFFFF, 0xFFFFFFFF - 36])
def test_a_wav_from_a_pipe(length):
    whole = bytearray(noise("n.wav", "-fflags +bitexact -flags +bitexact", 2))
    whole[4:8], whole[40:44] = struct.pack("<I", length + 36), struct.pack("<I", length)
    assert seconds(write("piped.wav", bytes(whole))) == 2


@pytest.mark.parametrize("container", ["wav", "flac", "mp3", "adts"])
def test_any_track_from_a_pipe(container):
    write("piped", ffmpeg(f"-f lavfi -i sine=d=2 -f {container} -"))
    assert seconds("piped") == pytest.approx(2, abs=0.06)


def test_a_32_bit_flac_is_read_or_its_depth_is_blamed():
    Path("raw").write_bytes(np.random.default_rng(1).bytes(4 * 44100))
    subprocess.run("flac -s --force-raw-format --endian=little --sign=signed --channels=1 --bps=32 --sample-rate=44100 "
                   "-o deep.flac raw".split(), check=True)
    result = run("validate worms --audio deep.flac", status=None)
    assert seconds("deep.flac") == 1 if result.returncode == 0 else "32 bits a sample" in result.err


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("flags", ["", "-ar 22050", "-c:a ac3 -f mp4"])
def test_an_m4a_ends_where_its_container_says(flags):
    ffmpeg(f"-f lavfi -i sine=d=4 {flags} a.m4a")
    assert data("render worms --size 64x36 --duration audio --loop --audio a.m4a -o o.mov --json")["frames"] == 120


@pytest.mark.parametrize("layout, channels", [("3.0", "0|0|X"), ("quad", "0|0|0|X"), ("6.0", "0|0|0|X|0|0")])
def test_a_tracks_own_speakers_are_mixed_down(layout, channels):
    ffmpeg(f"-f lavfi -i 'aevalsrc={channels.replace('X', 'sin(2764*t)/2')}:c={layout}:d=1' c.flac")
    theirs = np.frombuffer(ffmpeg("-i c.flac -ac 2 -f s32le -"), np.int32) / 2**31
    assert np.abs(np.frombuffer(heard("c.flac"), np.int32) / 2**31 - theirs).max() < 1e-3 < theirs.max()


@pytest.mark.parametrize("band", ["bass", "level"])
def test_bass_in_opposite_phase_is_as_loud(band):
    ffmpeg("-f lavfi -i 'aevalsrc=sin(380*t)/2|sin(380*t)/2*if(lt(t\\,3)\\,1\\,-1):d=6' t.flac")
    write("scene.toml", 'kind = "worms"\nfps = 2\naudio = "t.flac"\n[layers.back]\npanel = "black"\n[layers.it]\n'
          f'panel = "white"\nopacity = 0\n[[react]]\nkey = "layers.it.opacity"\namount = 1\nto = "{band}"')
    together, opposed = frames("scene.toml --frames 3,9", "8x8")[:, 0, 0, 0]
    assert together > 200 and abs(20 * np.log10(opposed / together)) < 1


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("video", ["a.mp4", "a.webm", "a.mov"])
def test_a_dry_run_counts_the_sound(video):
    noise("n.flac", "-ac 2", 10)
    line = f"render platform --size 32x18 --fps 5 --audio n.flac -o {video}"
    guess = data(f"{line} --dry-run --json")["outputs"][0]["estimated_bytes"]
    run(line)
    assert guess == pytest.approx(Path(video).stat().st_size, rel=0.25)


def test_silence_after_the_sound_is_announced():
    noise("n.flac")
    line = "render worms --size 64x36 --audio n.flac -o a.mp4 --print-joins --progress none"
    assert "3596.0 s of silence" in run(f"{line} --loop --duration 1h").err
    assert run(f"{line} --duration audio").err == run(f"{line} --frames 0-99").err == ""


@pytest.mark.slow
@pytest.mark.parametrize("fate, words", [(lambda: noise("n.flac", seconds=2), "changed during the run"),
                                         (lambda: Path("n.flac").unlink(), "was taken away during the run")])
def test_a_track_that_changes_during_a_run_is_the_cause(fate, words):
    whole = noise("n.flac", seconds=1)
    line = "render worms --size 64x36 --duration 1s --audio n.flac --seeds 1-40 -o '{seed}.mp4'"
    process = start(line)
    wait_until(Path("1.mp4").exists, process)
    fate()
    assert words in process.communicate()[1].decode() and process.returncode == 3
    write("n.flac", whole)
    assert data(f"{line} --resume --json")["kept"] > 0
