"""In every frame of an edit, reactions, spectra and captions follow the sound that plays at that frame."""

import random
import wave

import numpy as np
import pytest
from tools import frames, run, saved, write

FPS, RATE = 4, 8000
# Each third of the frame is dark in silence and lit while the sound is loud.
METERS = {
    "kind": "worms", "background": "black", "worms": {"count": 1, "thickness": 0.0001},
    "layers": {"lamp": {"panel": "black", "box": [0.3, 1], "position": [0.15, 0.5]},
               "bars": {"spectrum": 4, "box": [0.3, 1], "attack": 0, "release": 0},
               "words": {"captions": "loud.srt", "height": 0.5, "box": [0.3, 1], "position": [0.85, 0.5]}},
    "react": [{"key": "layers.lamp.panel", "amount": "white", "attack": 0, "release": 0}],
}


def write_sound(loud):
    """Writes a slot of noise or of silence for each frame, and captions for the noise."""
    noise = np.random.default_rng(1).uniform(-16000, 16000, (len(loud), RATE // FPS))
    with wave.open("sound.wav", "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((noise * np.array(loud)[:, None]).astype("<i2").tobytes())
    times = [f"00:00:{slot / FPS:06.3f}" for slot in range(len(loud) + 1)]
    write("loud.srt", "".join(f"{slot + 1}\n{times[slot]} --> {times[slot + 1]}\nHH\n\n"
                              for slot in range(len(loud)) if loud[slot]))


def random_edit(chance):
    def seconds(least, most):
        return chance.randint(least, most) / FPS

    loops = chance.random() < 0.6
    shots = []
    for index in range(chance.randint(1, 3)):
        shot = {"scene": METERS | {"loop": chance.random() < 0.6, "duration": seconds(2, 8), "start": seconds(0, 2)},
                "duration": seconds(2, 6)}
        # Unless the edit loops, a first transition comes out of the background, which has no meters.
        if loops or index > 0:
            shot |= chance.choice([{}, {"transition": "fade"}, {"transition": "wipe", "transition_time": 0.5}])
        shots.append(shot)
    edit = {"fps": FPS, "audio": "sound.wav", "shots": shots, "loop": loops, "start": chance.choice([0, 0, 0.75]),
            # The odd eighth of a second puts each frame in the middle of a slot.
            "sound": {"start": seconds(0, 3) + 1 / 8, "loop": chance.random() < 0.3}}
    return edit | chance.choice([{}, {"repeat": 3}, {"repeat": "audio"}] if loops else [{}, {"duration": "audio"}])


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("seed", range(16))
def test_each_frame_follows_its_own_sound_and_the_recipe_draws_it_again(seed):
    chance = random.Random(seed)
    loud = [chance.random() < 0.5 for _ in range(24)]
    write_sound(loud)
    edit = random_edit(chance)
    shown = frames(saved(edit), "48x16")

    first = int(edit["sound"]["start"] * FPS)
    played = (loud * 4 if edit["sound"]["loop"] else loud + [False] * 72)[first:first + len(shown)]
    for name, third in zip(("reaction", "spectrum", "captions"), np.split(shown[..., 0], 3, axis=2)):
        # Silent bars are not gone: they rest along the bottom.
        brightest = third[:, :12].max(axis=(1, 2))
        assert (brightest > 140).tolist() == played == (brightest > 40).tolist(), name

    run("render scene.toml --size 48x16 --frames 0 -o first.png")
    assert np.array_equal(frames("first.png", "48x16"), shown)


def test_in_a_silent_edit_captions_count_from_their_shot():
    write_sound([True, False])
    shot = {"scene": METERS, "duration": 0.5}
    shown = frames(saved({"fps": FPS, "shots": [shot, shot]}), "48x16")
    assert (shown[:, :, 32:, 0].max(axis=(1, 2)) > 140).tolist() == [True, False, True, False]


@pytest.mark.parametrize("default", [True, False])
def test_a_default_transition_time_draws_what_the_same_written_time_does(default):
    write_sound([True, False, False] * 8)
    looping = {"scene": "worms-pulse", "duration": 3.25, "set": {"loop": True, "duration": 4}}
    after = {"scene": "worms", "duration": 1, "transition": "fade"} | ({} if default else {"transition_time": 0.5})
    edit = saved({"fps": FPS, "audio": "sound.wav", "shots": [looping, after]})
    alone = frames(f"worms-pulse --loop --duration 4 --fps {FPS} --audio sound.wav --frames 0-3", "48x16")
    assert np.array_equal(frames(f"{edit} --frames 0-3", "48x16"), alone)
