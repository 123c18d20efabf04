"""Panoramas, the key light, highlights and the grade, against answers from geometry and from other programs."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from tools import ROOT, data, ffmpeg, frames, out, refused, run, saved, write

SIDE = 200
# With one cell to grow in, a pipe is a ball.
BALL = {
    "grid": [1, 1, 1],
    "radius": 0.4,
    "colors": "white",
    "fog": 0,
    "lighting": "studio",
    "light_strength": 0,
    "camera": "manual",
    "distance": 40,
    "fov": 5,
    "zoom": 3,
    "hold": 9,
    "roughness": 0,
}


def radiance_file(name, picture):
    """A flat RGBE file."""
    exponent = np.frexp(np.maximum(picture.max(axis=2, keepdims=True), 1e-20))[1]
    pixels = np.dstack([picture * 256 / 2.0**exponent, exponent + 128]).astype(np.uint8)
    return write(name, b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n" % picture.shape[:2] + pixels.tobytes())


def exr_file(name, picture, options=""):
    write("planes", picture.transpose(2, 0, 1)[[1, 2, 0]].astype("<f4").tobytes())
    ffmpeg(f"-f rawvideo -pix_fmt gbrpf32le -s {picture.shape[1]}x{picture.shape[0]} -i planes {options} {name}")
    return name


def panorama(color):
    """`color` takes unit vectors. The top is +y, the middle -z, and the right half towards +x."""
    turn, drop = np.meshgrid((np.arange(256) + 0.5) / 128 * np.pi - np.pi, (np.arange(128) + 0.5) / 128 * np.pi)
    return color(np.dstack([np.sin(drop) * np.sin(turn), np.cos(drop), -np.sin(drop) * np.cos(turn)]))


def even(level):
    return panorama(lambda ray: np.full_like(ray, level))


def ball(keys, lens=None, **top):
    scene = saved({"kind": "pipes", "background": "black", "pipes": BALL | keys, "lens": lens or {}} | top)
    return frames(f"{scene} --at 2s", f"{SIDE}x{SIDE}")[0, :, :, :3]


def linear(levels):
    return np.where(levels < 11, levels / 3294.6, ((levels / 255 + 0.055) / 1.055) ** 2.4)


def normals():
    """Of the ball's pixels, well inside its rim."""
    radius = np.sqrt((ball({"finish": "glow"})[:, :, 0] > 128).sum() / np.pi)
    x, y = np.meshgrid(np.arange(SIDE) + 0.5 - SIDE / 2, SIDE / 2 - 0.5 - np.arange(SIDE)) / radius
    inside = x * x + y * y < 0.8
    return inside, np.dstack([x, y, np.sqrt(np.abs(1 - x * x - y * y))])[inside]


@pytest.mark.parametrize("finish", ["clay", "plastic", "metal"])
@pytest.mark.parametrize("highlights", [False, True])
def test_under_an_even_panorama_a_lone_white_pipe_is_evenly_lit(finish, highlights):
    keys = {
        "environment": radiance_file("even.hdr", even(0.5)),
        "finish": finish,
        "grid": [4, 1, 1],
        "radius": 0.3,
        "zoom": 0.6,
        "pipes_per_round": 1,
        "fittings": 0,
    }
    picture = ball(keys, {"highlights": highlights})
    lit = linear(picture[SIDE // 2 - 8:SIDE // 2 + 8, :, 1])
    inner = lit[:, (lit > 0.2).all(axis=0)][:, 3:-3]
    assert inner.size > 500 and np.median(inner) == pytest.approx(0.5, rel=0.05) and inner.std() < 0.03


@pytest.mark.parametrize("turn, swap", [(0, lambda ray: ray), (90, lambda ray: ray[:, [2, 1, 0]] * [1, 1, -1])])
@pytest.mark.parametrize("save, name", [(radiance_file, "a.hdr"), (exr_file, "a.exr")])
def test_a_mirror_ball_shows_a_painted_panorama_where_geometry_says(save, name, turn, swap):
    inside, normal = normals()
    mirrored = 2 * normal[:, 2:] * normal - [0, 0, 1]
    keys = {
        "environment": save(name, panorama(lambda ray: 0.3 + 0.3 * ray)),
        "finish": "metal",
        "environment_turn": turn,
    }
    assert abs(linear(ball(keys)[inside]) - (0.3 + 0.3 * swap(mirrored))).max() < 0.03


def test_clay_under_a_lit_sky_follows_the_cosine_law():
    inside, normal = normals()
    sky = radiance_file("sky.hdr", panorama(lambda ray: np.repeat(ray[:, :, 1:2] > 0, 3, axis=2) * 0.25))
    lit = linear(ball({"environment": sky, "environment_strength": 2, "finish": "clay"})[inside][:, 0])
    assert abs(lit - 0.25 * (1 + normal[:, 1])).max() < 0.02


def spot(towards, power=400):
    towards = np.array(towards) / np.linalg.norm(towards)
    return panorama(lambda ray: np.repeat((ray @ towards > 0.998)[:, :, None], 3, axis=2) * power + 0.001)


def test_roughness_widens_a_reflection():
    keys = {"environment": radiance_file("a.hdr", spot([0, 0, 1], 8)), "finish": "metal"}
    sharp, rough = (ball(keys | {"roughness": roughness})[:, :, 0] for roughness in (0, 0.4))
    assert (rough > 60).sum() > 4 * (sharp > 60).sum() and rough.max() < sharp.max()


def test_the_automatic_light_follows_the_brightest_source_as_it_turns():
    keys = BALL | {"environment": exr_file("a.exr", spot([0.6, 0.8, 0]) + spot([-1, 0, 0], 200))}
    for more, light in (
        ({}, [0.6, 0.8, 0]),
        ({"light": "auto", "environment_turn": 90}, [0, 0.8, 0.6]),
        ({"light": [0, 0, 2]}, [0, 0, 1]),
    ):
        assert data("export", saved({"kind": "pipes", "pipes": keys | more}))["light"] == pytest.approx(light, abs=0.02)


def test_the_key_light_has_a_colour_and_a_strength():
    inside, normal = normals()
    keys = {
        "environment": radiance_file("dark.hdr", even(0)),
        "finish": "clay",
        "light": [0, 0, 1],
        "light_color": "red",
    }
    weak, strong = (linear(ball(keys | {"light_strength": strength})[inside]) for strength in (0.3, 0.6))
    assert abs(strong[:, 0] - 2 * weak[:, 0]).max() < 0.02 and strong[:, 1:].max() == 0 and ball(keys).max() == 0
    assert abs(strong[:, 0] / strong[:, 0].max() - normal[:, 2]).max() < 0.04


def test_with_no_key_light_there_are_no_shadows():
    line = "pipes-clay --at 8s --set pipes.environment=gallery --set pipes.light_strength=0 --set"
    assert abs(frames(f"{line} pipes.light=1,0.3,0") - frames(f"{line} pipes.light=-1,0.3,0")).max() <= 2


@pytest.mark.parametrize("options", ["-compression rle", "-compression zip1", "-compression zip16 -format half"])
def test_each_form_of_exr_gives_the_same_light(options):
    picture = np.round(panorama(lambda ray: 2 + ray) * 16) / 64
    plain = ball({"environment": radiance_file("a.hdr", picture), "finish": "metal"})
    assert np.array_equal(ball({"environment": exr_file("a.exr", picture, options), "finish": "metal"}), plain)


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("compression", ["piz", "pxr24", "b44a", "dwaa", "dwab"])
def test_tiled_files_that_openexr_compressed_give_the_same_light(compression):
    plain = exr_file("a.exr", panorama(lambda ray: 0.3 + 0.25 * ray))
    subprocess.run(["exrmaketiled", "-z", compression, plain, "tiled.exr"], check=True)
    assert (
        abs(
            ball({"environment": "tiled.exr", "finish": "metal"}) - ball({"environment": plain, "finish": "metal"})
        ).max()
        <= 2
    )


def test_values_that_are_no_light_do_no_harm():
    picture = even(0.5)
    picture[5, 5], picture[60, 9] = np.nan, -3
    assert (
        abs(
            ball({"environment": exr_file("a.exr", picture)}) - ball({"environment": exr_file("b.exr", even(0.5))})
        ).max()
        <= 2
    )


def test_a_panorama_that_cannot_be_used_is_refused_by_name():
    whole = {
        name: Path(save(name, even(1))).read_bytes() for save, name in ((radiance_file, "a.hdr"), (exr_file, "a.exr"))
    }
    for name, content, message in (
        *((name, content[:length], "cut short") for name, content in whole.items() for length in (-200, 500)),
        ("a.hdr", whole["a.hdr"].replace(b"-Y 128 +X 256", b"-Y 8192 +X 16384"), "limit of 8192x4096"),
        ("a.png", (ROOT / "tests/fuzz/corpus/picture/a.png").read_bytes(), "neither an EXR nor"),
    ):
        error = refused(f"validate pipes-studio --set pipes.environment={write(name, content)}")
        assert error.startswith(f"{name}: error:") and message in error
    assert '"workshop"' in refused("validate pipes-studio --set pipes.environment=workshp")
    square = radiance_file("square.hdr", even(1)[:, :128])
    assert "twice as wide" in run(f"validate pipes-studio --set pipes.environment={square}").err


def test_a_recipe_names_its_panorama_and_update_sees_it_change():
    line = f"pipes-studio --size 64x36 --at 3s --set pipes.environment={radiance_file('a.hdr', spot([1, 1, 1]))}"
    run(f"render {line} -o out/a.png")
    assert "a.hdr" in refused("hash out/a.png") and out("hash out/a.png --assets .") == out(f"hash {line}")
    shutil.copy(radiance_file("b.hdr", even(1)), "a.hdr")
    assert data(f"render {line} -o out/a.png --update --json")["frames"] == 1


GLINT = {"finish": "metal", "zoom": 0.35, "light": [0.2, 0.3, 1], "light_strength": 4, "softness": 0}


def glint(lens, **keys):
    keys = GLINT | {"environment": radiance_file("dark.hdr", even(0))} | keys
    return linear(ball(keys, {"highlights": True} | lens)[:, :, 0])


def test_a_glint_out_of_focus_is_a_bright_disc_with_the_same_energy():
    # At these exposures nothing reaches the tone curve's knee.
    sharp, blurred = (
        glint({"exposure": -9}) * 2**9,
        glint({"aperture": 0.5, "focus": 20, "exposure": -3.5}) * 2**3.5,
    )
    assert blurred.sum() == pytest.approx(sharp.sum(), rel=0.1)
    assert (blurred > blurred.max() / 2).sum() == pytest.approx(np.pi * (0.03 * SIDE) ** 2, rel=0.25)
    bright, plain = (glint({"aperture": 0.5, "focus": 20, "highlights": keeps}) > 0.9 for keeps in (True, False))
    assert bright.sum() > 0.6 * np.pi * (0.03 * SIDE) ** 2 and not plain.any()


@pytest.mark.slow
def test_a_moving_disc_does_not_flicker():
    totals = [
        glint({"aperture": 0.5, "focus": 20, "exposure": -3.5}, target=[0.011 * step, 0.004 * step, 0]).sum()
        for step in range(8)
    ]
    assert np.ptp(totals) < 0.12 * np.mean(totals)


def test_with_highlights_the_background_and_layers_keep_their_colours():
    for scene in (
        "pipes-studio --set pipes.backdrop=none --set pipes.cycle=rounds --set lens.vignette=0",
        "worms --set worms.count=1",
    ):
        for color in ("#ffffff", "#fe8001"):
            line = f"{scene} --at 0 --set lens.highlights=true --set lens.shutter=180 --set background={color}"
            for more in ("", f"--set 'layers.a={{panel=\"{color}\", z=-1}}' --set background=navy"):
                assert frames(f"{line} {more}")[0, 0, 0, :3].tolist() == list(bytes.fromhex(color[1:]))
    line = "pipes-workshop --at 1s --set lens={highlights=true,shutter=360,shutter_samples=2,exposure=2,saturation=0}"
    assert frames(f"{line} --set layers.a.panel=#c83214 --set layers.a.box=0.5,0.5")[0, 45, 80].tolist() == [
        200,
        50,
        20,
        255,
    ]


def test_with_highlights_a_picture_on_nothing_lies_over_a_colour_as_if_drawn_on_it():
    line = "pipes-chrome --at 3s --set lens.aperture=0 --set lens.vignette=0 --set pipes.fog=0"
    clear, solid = frames(f"{line} --transparent")[0], frames(line)[0]
    alpha = clear[:, :, 3:] / 255
    assert (
        0 < alpha.mean() < 0.8
        and abs(clear[:, :, :3] * alpha + [0xC9, 0xCE, 0xD6] * (1 - alpha) - solid[:, :, :3]).mean() < 12
    )


@pytest.mark.parametrize("highlights", ["false", "true"])
@pytest.mark.parametrize(
    "grade, expected",
    [
        ("exposure=1", [176, 90, 47]),
        ("exposure=-1", [92, 44, 20]),
        ("contrast=0.5", [128, 96, 80]),
        ("contrast=2", [128, 0, 0]),
        ("saturation=0", [75, 75, 75]),
        ("saturation=1.5", [154, 58, 10]),
    ],
)
def test_the_grade(grade, expected, highlights):
    line = (
        f"worms --at 0 --set worms.count=1 --set background=#804020 --set lens.highlights={highlights} --set"
        f" lens.{grade}"
    )
    assert abs(np.median(frames(line)[0, :, :, :3], axis=(0, 1)) - expected).max() <= 1


def test_each_colour_has_its_own_finish():
    line = (
        "pipes-maze --at 5s --set pipes.lighting=studio --set pipes.colors=red,blue --set pipes.fog=0 --set"
        " pipes.fittings=0 --set pipes.finish="
    )
    mixed, glowing, clay = (frames(line + finish, "320x180")[0, :, :, :3] for finish in ("glow,clay", "glow", "clay"))
    red, blue = ((glowing[:, :, own] > 200) & (glowing[:, :, 2 - own] < 30) for own in (0, 2))
    assert red.sum() > 300 and blue.sum() > 300
    assert np.median(abs(mixed - glowing)[red]) <= 1 and np.median(abs(mixed - clay)[blue][:, 2]) <= 3 < np.median(
        abs(glowing - clay)[blue][:, 2]
    )
    assert "3 finishes for 2 colours" in refused(f"render {line}clay,clay,metal -o a.png")
    assert "needs pipes.lighting" in refused("validate pipes --set pipes.finish=plastic,metal")


def test_a_camera_that_leans_right_sees_the_picture_turned_left():
    line = "pipes-maze --at 5s --set pipes.lighting=studio --set pipes.camera=manual --set pipes.roll="
    level, rolled = (frames(line + angle, "120x120")[0] for angle in ("0", "90"))
    assert abs(rolled - np.rot90(level)).mean() < 1 < abs(rolled - level).mean()
