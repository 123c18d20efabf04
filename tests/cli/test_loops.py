import numpy as np
import pytest
from tools import data, frames, out, refused, run

LOOPING = ["worms", "worms-classic", "pipes", "pipes-boiler", "pipes-orbit", "pipes-endless", "pipes-fly",
           "worms --set travel=true", "platform-hills --set travel=true", "platform", "platform-night",
           "platform-hills", "platform-classic --set platform.speed=200 --set platform.drift=5"]


def step(before, after):
    return abs(after - before).mean()


@pytest.mark.slow(but_every=5)
@pytest.mark.parametrize("seconds", [4, 600])
@pytest.mark.parametrize("scene", LOOPING)
def test_a_loop_comes_home_with_an_ordinary_step(scene, seconds):
    scene += f" --loop --duration {seconds}s --fps 30"
    count = 30 * seconds
    shown = frames(f"{scene} --frames 0-29,{count - 30}-{count - 1}")
    assert np.array_equal(frames(f"{scene} --at {seconds}s")[0], shown[0])
    ordinary = [step(shown[n], shown[n + 1]) for n in range(59) if n != 29]
    assert 0 < step(shown[-1], shown[0]) <= max(ordinary)
    # The motion itself arrives: it is not only the clock that wraps.
    assert step(frames(f"{scene} --at {seconds - 0.0001}s")[0], shown[0]) < 0.1 * max(ordinary)


@pytest.mark.parametrize("scene", ["worms", "platform", "platform-hills"])
def test_a_short_loop_has_no_jolt_anywhere(scene):
    shown = frames(f"{scene} --loop --duration 4s")
    steps = [step(shown[n - 1], shown[n]) for n in range(120)]
    assert max(steps) < 1.6 * np.median(steps) and min(steps) > 0.5 * np.median(steps)


def test_an_endless_loop_is_always_full():
    covered = frames("pipes --set pipes.cycle=endless --loop --transparent --fps 3")[:, :, :, 3].mean(axis=(1, 2)) / 255
    assert covered.min() > 0.5 and covered.min() > 0.8 * covered.max()


def test_travel_moves_the_layers_that_a_short_loop_freezes():
    def frozen(flags):
        scene = f"export platform-hills --loop --set platform.drift=0 {flags} --at"
        return sum(a == b for a, b in zip(data(f"{scene} 0")["ridges"], data(f"{scene} 1")["ridges"]))

    assert frozen("") == 4 and frozen("--set travel=true") == 0
    assert "travel = true" in run("validate platform-hills --loop").err
    assert "warning" not in run("validate platform-hills --loop --set travel=true").err


def test_travel_takes_worms_across_the_view():
    def heads(at):
        return np.array([worm["joints"][0][:2]
                         for worm in data(f"export worms --loop --set travel=true --at {at}")["worms"]])

    path = np.array([heads(half / 2) for half in range(20)])
    assert (np.ptp(path, axis=0) / [32 / 9, 2]).max(axis=1).min() > 0.75


def test_a_long_loop_starts_as_the_plain_scene_does():
    scene = "hash pipes --state-only --duration 10m --frames 0-600"
    assert out(f"{scene} --loop") == out(scene)


@pytest.mark.parametrize("scene, reason", [
    ("worms-ink", "events"),
    ("pipes-classic", "cut"),
    ("pipes --duration 1s", "no time to grow"),
    ("platform --duration 1s", "6.0 tiles"),
    ("platform --set platform.view=level", "shown whole"),
    ("worms --fps 29.97", "10.01s"),
])
def test_what_cannot_loop_says_why(scene, reason):
    message = refused(f"render {scene} --loop -o loop.mp4")
    assert "cannot loop" in message and reason in message
