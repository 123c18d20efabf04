import shutil
import wave
from pathlib import Path

import numpy as np
import pytest
from tools import data, ffmpeg, frames, out, probe, refused, run, write

RATE = 48000
TIME = np.arange(3 * RATE) / RATE


def save(name, samples, rate=RATE):
    with wave.open("source.wav", "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())
    ffmpeg(f"-i source.wav {name}")
    return name


def heard(video):
    """The samples from the time of the first frame on."""
    first = {}
    for frame in probe(video)["frames"]:
        first.setdefault(frame["media_type"], float(frame["pts_time"]))
    assert abs(first["audio"] - first["video"]) < 0.0011
    return np.frombuffer(ffmpeg(f"-i {video} -f f32le -ac 1 -ar {RATE} -"), np.float32)


def tone(hertz, start=0, end=3):
    return 0.3 * np.sin(2 * np.pi * hertz * TIME) * (TIME >= start) * (TIME < end)


@pytest.mark.slow(but_every=4)
@pytest.mark.parametrize("video", ["a.mp4", "a.webm", "a.mov"])
@pytest.mark.parametrize("track, rate", [("t.flac", 48000), ("t.mp3", 44100), ("t.m4a", 48000)])
def test_a_click_stays_at_one_second_after_shards_and_a_join_elsewhere(video, track, rate):
    click = np.exp(-((np.arange(2 * rate) - rate) / 4.0) ** 2) * 0.8
    sound = save(track, click, rate)
    line = f"render worms --size 64x36 --fps 29.97 --duration 2s --segment 0.4 --audio {sound} -o {video}"
    run(line)
    whole = Path(video).read_bytes()
    for shard in (2, 1, 3):
        run(f"{line} --shard {shard}/3")
    Path("far").mkdir()
    shutil.move(f"{video}.parts", "far")
    Path(track).unlink()
    run(f"join far/{video}")
    assert [path.name for path in Path("far").iterdir()] == [video] and Path("far", video).read_bytes() == whole
    assert abs(heard(f"far/{video}").argmax() - RATE) <= 1


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("video", ["a.mp4", "a.webm", "a.mov"])
def test_no_join_clicks_and_a_range_of_frames_has_its_own_stretch(video):
    sweep = 0.3 * np.sin(2 * np.pi * (200 + 100 * TIME) * TIME)
    run(f"render worms --size 64x36 --frames 15-74 --segment 0.3 --audio {save('t.flac', sweep)} -o {video}")
    samples = heard(video)
    assert abs(len(samples) - 2 * RATE) <= 1024
    assert np.abs(samples[:2 * RATE] - sweep[RATE // 2:][:2 * RATE])[2000:-2000].max() < 0.02


@pytest.mark.parametrize("track", ["t.wav", "t.flac", "t.mp3", "t.ogg", "t.opus"])
def test_the_duration_can_be_the_sounds(track):
    line = f"hash worms --state-only --fps 60 --duration audio --audio {save(track, tone(440))}"
    assert len(out(line).splitlines()) == 180


def test_a_short_sound_is_followed_by_silence():
    run(f"render worms --size 64x36 --duration 4s --audio {save('t.wav', tone(440))} -o a.mov")
    samples = heard("a.mov")
    assert len(samples) == 4 * RATE and not samples[3 * RATE:].any()
    assert np.abs(samples[:3 * RATE] - tone(440)).max() < 1e-4


def meter(reaction, flags=""):
    """The brightness, 0 to 1, of a panel whose opacity reacts."""
    write("scene.toml", 'kind = "worms"\nduration = 3\nfps = 10\naudio = "t.flac"\n[layers.back]\npanel = "black"\n'
          f'[layers.it]\npanel = "white"\nopacity = 0\n[[react]]\nkey = "layers.it.opacity"\namount = 1\n{reaction}')
    return frames(f"scene.toml {flags}", "8x8")[:, 0, 0, 0] / 255


@pytest.mark.parametrize("band, loud", [("bass", [1, 0, 0]), ("mid", [0, 1, 0]), ("treble", [0, 0, 1]),
                                        ("level", [1, 1, 1])])
def test_each_band_hears_its_own_tone(band, loud):
    save("t.flac", tone(60, 0, 1) + tone(800, 1, 2) + tone(8000, 2, 3))
    assert np.abs(meter(f'to = "{band}"\nrelease = "20ms"')[[5, 15, 25]] - loud).max() < 0.1


def test_attack_and_release_are_time_constants_and_a_loop_hears_its_end():
    save("t.flac", tone(800, 0.5, 2.5))
    levels = meter('attack = "200ms"\nrelease = "400ms"')
    assert levels[4] == 0 and abs(levels[7] - (1 - 1 / np.e)) < 0.04 and abs(levels[29] - 1 / np.e) < 0.04
    assert abs(meter('release = "500ms"', "--loop")[0] - 1 / np.e) < 0.04
    assert (meter('attack = "200ms"\nrelease = "400ms"', "--set start=7s") == levels).all()


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("scene, key, amount", [
    ("pipes", "pipes.speed", 30), ("pipes", "pipes.colors", '"white"'), ("pipes-endless", "pipes.speed", 9),
    ("pipes", "pipes.radius", 0.1), ("worms --loop", "worms.speed", 0.01), ("worms", "worms.pan", "[0.1, 0]"),
    ("platform", "platform.speed", 500), ("worms", "background", '"red"'),
    ("worms-card", "layers.name.offset", "[0, 0.1]")])
def test_any_type_of_key_reacts_and_a_frame_alone_is_the_same(scene, key, amount):
    save("t.flac", tone(60, 0.5, 1) + tone(60, 2, 2.5))
    plain = f"hash {scene} --size 96x54 --fps 5 --duration 3s --audio t.flac"
    line = f"{plain} --set 'react=[{{key=\"{key}\", to=\"bass\", amount={amount}}}]'"
    full = out(line).splitlines()
    assert full[4] != out(f"{plain} --frames 4").strip()
    assert [out(f"{line} --frames {n}").strip() for n in (4, 11)] == [full[4], full[11]]


def test_a_pulsing_title_keeps_its_lines():
    save("t.flac", tone(60, 1, 2))
    write("scene.toml", 'kind = "worms"\naudio = "t.flac"\n[layers.back]\npanel = "black"\n[layers.t]\n'
          'text = "Starting soon"\nheight = 0.125\n[[react]]\nkey = "layers.t.height"\namount = 0.03')
    rows = frames("scene.toml --frames 0,45", "180x320")[..., 0].any(2).sum(1)
    assert rows[0] < rows[1] < 1.4 * rows[0]


@pytest.mark.parametrize("reaction, message", [
    ('key="pipes.radius", amount=0.4', "would take pipes.radius to 0.6"),
    ('key="pipes.raduis", amount=1', "did you mean"),
    ('key="seed", amount=1', "cannot be keyframed"), ('key="pipes.fog"', 'needs a "key" and an "amount"'),
    ('key="pipes.distance", amount=1', '"auto"'), ('key="pipes.zoom", amount=[1, 2]', "one number"),
    ('key="pipes.zoom", amount=1, to="base"', 'did you mean "bass"')])
def test_wrong_reactions_are_refused(reaction, message):
    assert message in refused("validate pipes --set", f"react=[{{{reaction}}}]")


@pytest.mark.parametrize("track", ["t.wav", "t.flac", "t.mp3", "t.m4a", "t.aiff"])
@pytest.mark.parametrize("share", [0, 0.6])
def test_a_cut_track_is_refused(track, share):
    whole = Path(save(track, tone(440))).read_bytes()
    write(track, whole[:int(len(whole) * share)])
    assert track in refused(f"render worms --audio {track} -o a.mp4")


@pytest.mark.parametrize("name, text",
                         [("a.m3u8", "#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\nt.mp3\n#EXT-X-ENDLIST\n"),
                          ("a.wav", "ffconcat version 1.0\nfile t.mp3\n"), ("concat:t.mp3", None)])
def test_a_track_is_one_local_file(name, text):
    save("t.mp3", tone(440))
    assert name in refused("validate worms --audio", write(name, text) if text else name)


def test_resume_and_join_name_a_changed_or_lost_track():
    line = f"render worms --size 64x36 --duration 1s --segment 0.5 --audio {save('t.wav', tone(440))} -o a.mp4"
    run(f"{line} --shard 1/1")
    write("a.mp4.parts/sound", "lost")
    assert '"t.wav" is missing or damaged' in refused("join a.mp4")
    assert data(f"{line} --resume --json")["frames"] == 0
    save("t.wav", tone(441))
    assert 'audio is "t.wav#' in refused(f"{line} --resume")


def test_what_cannot_be_heard_or_is_not_exact_is_said():
    line = f"render worms --size 64x36 --fps 10 --duration 1s --audio {save('t.opus', tone(440))}"
    assert "holds no sound" in run(f"{line} -o a.gif").err and "no sound" in run(f"{line} --frames 0,5 -o a.mp4").err
    assert "on each processor" in run("validate worms-pulse --audio t.opus").err
    assert "nothing reacts" in run("validate worms --set", 'react=[{key="worms.zoom", amount=1}]').err
