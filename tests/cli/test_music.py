"""The tempo of a song, reactions to the beat, and the chapters of an album."""

import json
import subprocess

import numpy as np
import pytest
from one_layer import area
from tools import data, ffmpeg, frames, out, run, saved, write


def drum_track(name, bpm, first_beat):
    """Writes 16 seconds with a bass drum on each beat, and a hi-hat twice as often."""
    time = np.arange(16 * 44100) / 44100 - first_beat
    noise = np.random.default_rng(1).uniform(-1, 1, len(time))
    drums = 0.7 * np.sin(380 * time) * np.exp(-14 * (time % (60 / bpm)))
    drums += 0.1 * noise * np.exp(-60 * (time % (30 / bpm)))
    write("drums.raw", (drums * (time >= 0)).astype("<f4").tobytes())
    ffmpeg(f"-f f32le -ar 44100 -i drums.raw {name}")
    return name


@pytest.mark.slow(but_every=5)
@pytest.mark.parametrize("name", ["a.mp3", "a.flac"])
@pytest.mark.parametrize("bpm, first_beat", [(70, 0.5), (93.7, 0), (120, 0.25), (128, 1.3), (174, 0.1), (180, 0.31)])
def test_info_finds_the_tempo_and_the_first_beat(name, bpm, first_beat):
    found = data("info --json", drum_track(name, bpm, first_beat))
    assert found["length"] == pytest.approx(16, abs=0.01)
    assert found["bpm"] == pytest.approx(bpm, abs=0.2) and found["first_beat"] == pytest.approx(first_beat, abs=0.03)
    run("validate", write("scene.toml", 'kind = "blank"\n' + out("info", name)))


@pytest.mark.parametrize("source", ["anoisesrc=d=10:seed=1", "sine=d=10", "anullsrc=d=10"])
def test_info_says_when_there_is_no_steady_beat(source):
    ffmpeg(f"-f lavfi -i {source} a.wav")
    assert "no steady beat" in out("info a.wav") and data("info --json a.wav")["bpm"] is None


def test_a_reaction_to_the_beat_needs_no_sound_and_pulses_from_the_first_beat():
    scene = {"kind": "blank", "background": "transparent", "fps": 10, "duration": 2, "bpm": 120, "first_beat": 0.7,
             "layers": {"it": {"panel": "white", "box": [0.3, 0.3]}},
             "react": [{"key": "layers.it.scale", "to": "beat", "amount": 1}]}
    sizes = area(frames(saved(scene)))
    assert len(set(sizes[:7])) == 1
    assert [n for n in range(1, 19) if sizes[n - 1] < sizes[n] > sizes[n + 1]] == [7, 12, 17]


def test_a_loop_that_cuts_a_beat_short_gets_a_warning():
    scene = saved({"kind": "worms", "loop": True, "bpm": 120,
                   "react": [{"key": "worms.zoom", "to": "beat", "amount": 1}]})
    assert "whole number of beats" in run(f"validate {scene} --duration 10.3s").err
    assert "warning" not in run(f"validate {scene} --duration 10.5s").err


def album(**keys):
    ffmpeg("-f lavfi -i sine=d=1.5 -metadata title=Über=#1 one.flac")
    ffmpeg("-f lavfi -i sine=d=1 untitled.wav")
    return saved({"kind": "blank", "fps": 4, "audio": ["one.flac", "untitled.wav"], "duration": "audio"} | keys)


@pytest.mark.parametrize("output", ["a.mp4", "a.mov", "a.webm", "a.mp4 --resume --segment 1s",
                                    "a.mp4 --loop --duration 1s --repeat audio"])
def test_ffprobe_reads_a_chapter_for_each_track(output):
    result = run(f"render {album(sound={'chapters': True})} --size 64x36 --json -o {output}")
    expected = [("Über=#1", 0), ("untitled", 1.5)]
    assert [(each["title"], each["start"]) for each in json.loads(result.stdout)["chapters"]] == expected
    read = json.loads(subprocess.check_output(
        ["ffprobe", "-v", "error", "-of", "json", "-show_chapters", output.split()[0]]))
    assert [(each["tags"]["title"], float(each["start_time"])) for each in read["chapters"]] == expected


def test_the_chapters_are_listed_for_a_video_and_not_for_frames():
    line = f"render {album(sound={'chapters': True})} --size 64x36 -o"
    assert "0:00 Über=#1\n0:01 untitled\n" in run(line, "a.mp4").err and "untitled" not in run(line, "frames/").err


def test_a_track_layer_shows_the_title_that_is_playing():
    shown = frames(album(layers={"it": {"track": True, "height": 0.2}}) + " --frames 5,6")
    for picture, title in zip(shown, ["Über=#1", "untitled"]):
        plain = saved({"kind": "blank", "layers": {"it": {"text": title, "height": 0.2}}})
        assert (picture == frames(f"{plain} --at 0")[0]).all()
