"""[sound], lists of tracks, `repeat`, and what shows or follows a sound's pitch."""

import json
import signal
import struct
import wave
from pathlib import Path

import numpy as np
import pytest
from tools import ffmpeg, frames, out, probe, refused, run, saved, start, wait_until, write

RATE = 48000
TINY = {"kind": "worms", "size": "32x18", "fps": 4}


def track(name, samples, rate=RATE):
    with wave.open(name, "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(np.round(np.array(samples) * 32768).astype("<i2").tobytes())
    return name


def tone(hertz, seconds, rate=RATE, phase=0):
    return 0.5 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate + phase)


def heard(scene, flags=""):
    run(f"render {saved(TINY | scene)} {flags} -o out.mov")
    return np.frombuffer(ffmpeg("-i out.mov -map a -f f32le -"), np.float32)


def test_start_volume_and_fades():
    source = tone(441, 4)
    sound = heard(
        {
            "audio": track("a.wav", source),
            "duration": 2,
            "sound": {"start": 1, "volume": 0.5, "fade_in": 0.5, "fade_out": 1},
        }
    )
    time = np.arange(2 * RATE) / RATE
    assert abs(sound - source[RATE:3 * RATE] * 0.5 * np.minimum(time / 0.5, 1) * np.minimum(2 - time, 1)).max() < 1e-3


def test_a_length_of_audio_is_the_sound_less_start_played_once():
    scene = {"audio": [track("a.wav", tone(440, 2)), "a.wav"], "duration": "audio", "sound": {"start": 1, "loop": True}}
    assert len(heard(scene)) == 3 * RATE


def test_a_wave_that_was_cut_in_two_is_whole_again():
    whole = tone(437, 2)
    sound = heard({"audio": [track("a.wav", whole[:50001]), track("b.wav", whole[50001:])], "duration": 2})
    assert abs(sound - whole).max() < 1e-4


@pytest.mark.parametrize("second_rate, edit", [(RATE, {}), (44100, {}), (RATE, {"loop": True, "start": 0.3337})])
def test_joins_make_no_click_and_no_gap(second_rate, edit):
    tracks = [track("a.wav", tone(100.25, 1)), track("b.wav", tone(100.25, 1, second_rate, -1.5), second_rate)]
    sound = heard({"audio": tracks, "duration": 5 if edit else 2, "sound": edit})
    # The tone's own steepest step is 0.007, and the cuts jump by up to 1.
    assert abs(np.diff(sound, prepend=0)).max() < (0.02 if second_rate == RATE else 0.1)
    assert abs(sound).reshape(-1, 960).max(axis=1).min() > 0.4


def lit_by(reaction):
    return {
        "layers": {"all": {"panel": "black"}},
        "react": [{"key": "layers.all.panel", "amount": "white", "attack": 0, "release": 0} | reaction],
    }


def lit(scene):
    return (frames(saved(TINY | scene), "32x18")[:, 0, 0, 0] > 128).astype(int).tolist()


def beeps(*pitches):
    """A quarter of a second of each, around the time of a frame."""
    return track(
        "beeps.wav", np.concatenate([tone(hertz, 0.25) for hertz in pitches])[RATE // 8:].tolist() + [0] * 6000
    )


def test_reactions_follow_start_and_loop():
    scene = lit_by({}) | {"audio": beeps(0, 0, 500, 0), "duration": 2}
    assert lit(scene | {"sound": {"start": 0.25, "loop": True}}) == [0, 1, 0, 0, 0, 1, 0, 0]


def test_a_reaction_to_a_band_in_hertz():
    assert lit(lit_by({"to": [200, 400]}) | {"audio": beeps(0, 60, 300, 1500), "duration": 1}) == [0, 0, 1, 0]


def test_a_repeated_loop_repeats_while_sound_and_timed_layers_run_on():
    loop = TINY | {"loop": True, "duration": 1, "keyframes": [{"at": 0.5, "set": {"worms.zoom": 2}}]}
    once = [line.split()[1:] for line in out("hash", saved(loop)).splitlines()]
    assert [line.split()[1:] for line in out("hash --repeat 3", saved(loop)).splitlines()] == once * 3
    assert out("hash --repeat 3 --frames 10", saved(loop)).split() == ["10", *once[2]]
    scene = lit_by({}) | {
        "audio": beeps(0, 0, 0, 0, 0, 500, 0, 0, 0, 0),
        "loop": True,
        "duration": 1,
        "repeat": "audio",
    }
    assert lit(scene) == [0, 0, 0, 0, 0, 1, 0, 0, 0, 0]
    timed = {
        "loop": True,
        "duration": 0.5,
        "repeat": 3,
        "layers": {"all": {"panel": "black"}, "flash": {"panel": "white", "show": [1, 1.25]}},
    }
    assert lit(timed) == [0, 0, 0, 0, 1, 0]


def test_a_repeats_stamp_and_recipe_cover_the_whole():
    track("a.wav", tone(440, 2.5))
    run("render worms --size 320x180 --fps 8 --duration 1 --loop --repeat audio --audio a.wav --stamp -o a.mp4")
    assert probe("a.mp4")["streams"][0]["nb_frames"] == "20" and len(out("hash a.mp4").splitlines()) == 20
    run("verify a.mp4")


def bars(layer, pitches):
    scene = {
        "audio": beeps(*pitches),
        "duration": len(pitches) / 4,
        "layers": {"all": {"panel": "black"}, "bars": {"spectrum": 16, "attack": 0, "release": 0} | layer},
    }
    return frames(saved(TINY | scene), "320x180")


def test_a_tone_raises_the_bar_of_its_pitch():
    # Sixteen even steps of pitch lead from 40 Hz to 16 kHz.
    chosen = [2, 7, 14]
    shown = bars({"box": [1, 1]}, [0, *(40 * 400 ** ((bar + 0.5) / 16) for bar in chosen)])
    heights = (shown[:, :, 10::20, 0] > 128).sum(axis=1)
    assert heights[1:].argmax(axis=1).tolist() == chosen and heights[0].max() < 20 and heights[3, 14] > 150


def test_a_bar_rises_by_its_attack_and_falls_by_its_release():
    quick, rising, falling = (
        (bars(keys, [0, 900, 0, 0])[:, :, :, 0] > 128).sum(axis=(1, 2)) for keys in ({}, {"attack": 1}, {"release": 1})
    )
    assert rising[1] < quick[1] and quick[3] == quick[0] < falling[3] < falling[2]


def test_the_shapes_and_the_gradient_of_a_spectrum():
    standing, mirrored, ring = (
        bars({"shape": shape, "box": [0.5, 0.5], "color": ["red", "blue"]}, [0, 900])[1, :, :, :3]
        for shape in ("bars", "mirror", "ring")
    )
    assert standing[134, 85].tolist() == [255, 0, 0] and standing[134, 235].tolist() == [0, 0, 255]
    assert abs(mirrored - mirrored[::-1]).max() <= 1 and abs(standing - standing[::-1]).max() > 100
    rows, columns = np.nonzero(ring.any(axis=2))
    radii = np.hypot(rows - 89.5, columns - 159.5)
    assert radii.min() > 25 and radii.max() < 47


@pytest.mark.parametrize(
    "scene, message",
    [
        ({"repeat": 2}, "only a loop can repeat"),
        ({"loop": True, "repeat": 10_000}, "24 hours"),
        ({"loop": True, "repeat": "audio"}, "needs a sound"),
        ({"audio": "a.wav", "sound": {"start": 5}}, "past the end of the sound"),
        ({"audio": ["a.wav", "lost.wav"]}, '"lost.wav" does not exist'),
        ({"audio": ["a.wav"] * 257}, "limit of 256"),
        (lit_by({"to": [400, 200]}), "lowest pitch must come first"),
    ],
)
def test_wrong_sound_keys_get_a_located_message(scene, message):
    track("a.wav", tone(440, 1))
    error = refused("render -o a.mp4", saved(TINY | scene))
    assert message in error and "scene.toml:" in error


@pytest.mark.slow(but_every=2)
@pytest.mark.parametrize("layouts, channels", [("mono stereo", "auto"), ("stereo 5.1", "auto"), ("5.1 mono", "auto"),
                                               ("mono 5.1", "2"), ("stereo 5.1", "6")])
def test_a_track_is_as_loud_in_a_list_as_alone(layouts, channels):
    names = [f"{layout}.wav" for layout in layouts.split()]
    ffmpeg(" ".join(f"-f lavfi -i aevalsrc=0.5*sin(2000*t):c={name[:-4]}:d=0.25:s={RATE} -map {index} {name}"
                    for index, name in enumerate(names)))

    def peaks(audio):
        """The highest sample of the first speaker, in the middle of each track."""
        run(f"render {saved(TINY | {'audio': audio, 'duration': 'audio'})} --set video.channels={channels} -o out.wav")
        left = np.frombuffer(ffmpeg("-i out.wav -af pan=mono|c0=c0 -f f32le -"), np.float32)
        return left.reshape(len(audio), -1)[:, 1000:-1000].max(axis=1).tolist()

    assert peaks(names) == pytest.approx(peaks(names[:1]) + peaks(names[1:]), abs=1e-3)


def test_a_cell_may_hold_a_list_of_tracks_or_a_name_in_brackets():
    track("[live] a.wav", tone(441, 0.25))
    write("rows.csv", 'audio\n[live] a.wav\n"[""[live] a.wav"", ""[live] a.wav""]"\n')
    run(f"render {saved(TINY)} --duration audio --table rows.csv -o {{row}}.wav")
    assert [wave.open(name).getnframes() for name in ("1.wav", "2.wav")] == [RATE // 4, RATE // 2]


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("output, change", [("a.wav", "replace"), ("a.wav", "remove"), ("a.ts", "replace")])
def test_a_track_that_changes_during_a_run_ends_it_or_goes_unheard(output, change):
    track("t.wav", tone(441, 30))
    line = f"render {saved(TINY)} --audio t.wav --duration 30 --seeds 1-2 --jobs 1 -o {{seed}}{output}"
    process = start(f"{line} -o {{seed}}/")
    wait_until(lambda: Path("1/00000.png").exists(), process)
    process.send_signal(signal.SIGSTOP)
    assert not Path("2/00000.png").exists()
    Path(track("other.wav", tone(900, 30))).replace("t.wav") if change == "replace" else Path("t.wav").unlink()
    process.send_signal(signal.SIGCONT)
    assert b"during the run" in process.communicate()[1] and process.returncode == 3
    assert not Path(f"2{output}").exists()


@pytest.mark.slow
def test_a_wav_past_four_gibibytes_is_rf64():
    track("t.wav", tone(441, 1, 384000), 384000)
    run(f"render {saved(TINY)} --audio t.wav --set video.channels=6 --duration 940 -o big.wav")
    with open("big.wav", "rb") as file:
        head = file.read(44)
    Path("big.wav").unlink()
    assert head[:4] == b"RF64" and struct.unpack("<2Q", head[28:44]) == (940 * 384000 * 12, 940 * 384000)


def test_progress_covers_the_sound():
    track("t.wav", tone(441, 1))
    process = start(f"render {saved(TINY)} --fps 1 --audio t.wav --set sound.loop=true --loop --duration 2 "
                    "--repeat 20000 --segment 1h --progress json -o long.mp4")
    after_drawing = next(report for report in map(json.loads, process.stderr) if 0 < report["done"] == report["total"])
    process.kill()
    process.wait()
    assert after_drawing["seconds_left"] > 5
