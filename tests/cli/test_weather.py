"""The landscape's sun, clouds, mist and rim light."""

import numpy as np
import pytest
from tools import frames, saved


def landscape(keyframes=(), at=1, **keys):
    scene = {"kind": "platform", "platform": {"style": "hills"} | keys, "keyframes": list(keyframes)}
    return frames(f"{saved(scene)} --at {at}", "320x180")[0, :, :, :3]


def sun_disc(picture):
    brightness = picture[:70].sum(axis=2)
    return np.nonzero(brightness >= brightness.max() - 2)


@pytest.mark.parametrize("position", [[0.2, 0.2], [0.55, 0.15]])
def test_the_sun_is_where_it_is_put(position):
    rows, columns = sun_disc(landscape(clouds=0, sun_position=position))
    assert [(columns.mean() + 0.5) / 320, (rows.mean() + 0.5) / 180] == pytest.approx(position, abs=0.01)


def test_a_sun_of_twice_the_size_has_four_times_the_area():
    small, large = (len(sun_disc(landscape(clouds=0, sun_position=[0.5, 0.18], sun_size=size))[0])
                    for size in (0.7, 1.4))
    assert large / small == pytest.approx(4, rel=0.2)


@pytest.mark.parametrize("style", ["round", "soft", "wisps"])
def test_more_clouds_cover_more_of_the_sky(style):
    clear = landscape(clouds=0)
    few, many = ((landscape(clouds=count, cloud_style=style) != clear).any(axis=2).sum() for count in (2, 12))
    assert (landscape(clouds=0, cloud_style=style) == clear).all() and 0 < few < many


@pytest.mark.parametrize("key", ["mist", "rim_light"])
def test_mist_and_rim_light_brighten_the_hills_and_leave_the_sky(key):
    change = landscape(**{key: 1}) - landscape()
    assert not change[:20].any() and change.sum() > 0


def test_the_weather_can_be_keyframed():
    evening = {"sun_position": [0.3, 0.4], "sun_size": 2, "mist": 0.8, "rim_light": 1, "clouds": 2}
    morning = {"sun_position": [0.8, 0.2], "clouds": 6}
    keyframes = [{"at": 1, "set": {"platform": evening}}]
    assert (landscape(keyframes, **morning) == landscape(**evening)).all()
