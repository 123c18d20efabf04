"""Worms as lit bodies, and worms that follow a shared flow."""

import numpy as np
import pytest
from tools import data, ffmpeg, frames, out, pixels, refused, run, saved


def worms(**keys):
    return {"kind": "worms", "worms": keys}


def agreement_of_neighbours(scene):
    """The mean cosine between the heading of each worm and that of the worm whose head is nearest."""
    joints = np.array([worm["joints"] for worm in data(f"export {scene}")["worms"]])[:, :, :2]
    heads = joints[:, 0]
    headings = heads - joints[:, 1]
    headings /= np.linalg.norm(headings, axis=1, keepdims=True)
    distances = np.linalg.norm(heads[:, None] - heads, axis=2) + np.diag(np.full(len(heads), np.inf))
    return (headings * headings[distances.argmin(axis=1)]).sum(axis=1).mean()


@pytest.mark.parametrize("flags", ["--at 0", "--seed 5 --at 7s", "--seed 9 --loop --duration 20s --at 13s"])
def test_flow_makes_neighbours_point_the_same_way(flags):
    assert agreement_of_neighbours(f"{saved(worms(count=300, segments=8, flow=1))} {flags}") > 0.8
    assert agreement_of_neighbours(f"{saved(worms(count=300, segments=8))} {flags}") < 0.3


def test_a_loop_with_flow_returns_to_its_start_without_a_jump():
    scene = saved(worms(count=20, flow=1) | {"loop": True, "duration": 20, "fps": 30})
    last_but_one, last, first = (frames(f"{scene} --frames {number}")[0] for number in (598, 599, 0))
    assert 0 < abs(first - last).mean() < 1.5 * abs(last - last_but_one).mean()


def test_the_style_does_not_change_the_motion():
    lines = [out(f"hash worms --size 64x36 --at 2s --set worms.style={style}").split() for style in ("solid", "glossy")]
    assert lines[0][1] == lines[1][1] and lines[0][2] != lines[1][2]


def test_solid_worms_cast_shadows_on_their_backdrop():
    scene = saved(worms(count=20, style="solid", thickness=0.08) | {"background": "grey"})
    bodies = frames(f"{scene} --at 1s --transparent --set worms.backdrop=none")[0, :, :, 3]
    on_wall = frames(f"{scene} --at 1s")[0, :, :, 1][bodies == 0]
    assert 0.02 < (on_wall < np.median(on_wall) - 15).mean() < 0.5


def test_a_pan_of_many_whole_views_changes_nothing():
    scene = saved(worms(count=20, style="solid", finish="metal", thickness=0.005))
    near, far = (frames(f"{scene} --at 0 --set worms.pan=[{x},{x}]", "64x64") for x in (0.5, 998.5))
    assert (near == far).all()


def test_the_passes_and_the_depth_of_field_see_round_bodies():
    scene = saved(worms(count=6, style="solid", backdrop="none", thickness=0.06)) + " --at 1s"
    run(f"render {scene} --size 160x90 --transparent -o a.png --pass normal=n.exr --pass depth=d.exr")
    inside = pixels("a.png")[:, :, 3] == 255
    normals, depths = (np.frombuffer(ffmpeg(f"-i {name} -f rawvideo -pix_fmt {layout} -"), "<f4").reshape(-1, 90, 160)
                       for name, layout in (("n.exr", "gbrpf32le"), ("d.exr", "grayf32le")))
    assert np.linalg.norm(normals[:, inside], axis=0) == pytest.approx(1, abs=0.02)
    assert np.ptp(normals[:, inside], axis=1).max() > 1.4 and 0 < depths[0, inside].min() < depths[0, inside].max()
    scene += " --set worms.tilt=40"
    assert (frames(f"{scene} --set lens.aperture=0.1") != frames(scene)).any()


def test_flow_is_from_0_to_1():
    assert "worms.flow" in refused("validate worms --set worms.flow=1.5")
