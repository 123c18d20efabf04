"""Supersampling draws a scene more finely, and averages it in linear light."""

import numpy as np
import pytest
from tools import frames, measures_memory, peak_memory, refused, run, saved


def linear(picture):
    value = picture / 255
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def srgb(light):
    return 255 * np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)


@pytest.mark.parametrize("scene, factor", [("pipes", 2), ("worms", 3), ("platform", 4)])
def test_a_frame_is_the_linear_average_of_a_larger_one(scene, factor):
    large = frames(f"{scene} --at 5s", f"{160 * factor}x{90 * factor}")[0, :, :, :3]
    expected = srgb(linear(large).reshape(90, factor, 160, factor, 3).mean(axis=(1, 3)))
    fine, plain = (frames(f"{scene} --at 5s --set supersample={n}")[0, :, :, :3] for n in (factor, 1))
    assert abs(fine - expected).max() <= 2 < abs(plain - expected).max()


@pytest.mark.slow
@measures_memory
def test_memory_stays_bounded_at_4k():
    assert peak_memory("hash worms --set worms.count=2 --size 4k --at 0 --set supersample=4") < 1.2e9


def test_an_edits_factor_applies_to_its_shots_and_can_be_changed_in_its_recipe():
    edit = saved({"shots": [{"scene": "worms", "duration": 1}]})
    run(f"render {edit} --set supersample=2 --size 160x90 --at 0 -o a.png")
    assert (frames("a.png --at 0") == frames("worms --set supersample=2 --at 0")).all()
    assert (frames("a.png --set supersample=1 --at 0") == frames("worms --at 0")).all()


def test_the_factor_is_from_1_to_4():
    assert "supersample" in refused("validate pipes --set supersample=5")
