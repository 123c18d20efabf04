import numpy as np
import pytest
from PIL import Image
from tools import KINDS, decode, frames, out, run


def linear(levels):
    value = levels / 255
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def encoded(light):
    return 255 * np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)


@pytest.mark.slow(but_every=2)
@pytest.mark.parametrize("scene", [*KINDS, "pipes-clay", "worms --transparent"])
def test_motion_blur_is_the_mean_of_frames_drawn_alone(scene):
    blurred = frames(f"{scene} --fps 5 --frames 14-15 --set lens.shutter=180 --set lens.shutter_samples=4")[1]
    parts = np.array([frames(f"{scene} --at {3 + index / 40}s")[0] for index in range(4)])
    alpha = parts[..., 3:]
    mean = encoded((linear(parts[..., :3]) * alpha).sum(0) / np.maximum(alpha.sum(0), 1))
    assert abs(blurred[..., 3:] - alpha.mean(0)).max() <= 0.5 and abs(blurred - parts[0]).max() > 30
    assert abs(blurred[..., :3] - mean)[blurred[..., 3] > 0].max() < 0.6


def test_motion_blur_crosses_the_seam_of_a_loop():
    scene = "hash pipes-neon --size 96x54 --set lens.shutter=360 --set lens.shutter_samples=3 --at"
    assert out(f"{scene} 23.99s").split()[1:] == out(f"{scene} 47.99s").split()[1:]


@pytest.mark.slow(but_every=2)
@pytest.mark.parametrize("scene",
                         ["pipes-studio --set lens.aperture=0.3", "pipes-neon", "platform-dusk --set lens.dither=0",
                          "worms-neon --set lens.bloom=2 --set lens.vignette=0.8"])
def test_a_small_render_previews_a_large_one(scene):
    def shrunk(flags, size):
        picture = Image.fromarray(frames(f"{scene} --at 5s {flags}", size)[0].astype(np.uint8))
        return np.array(picture.resize((240, 135), Image.BOX)).astype(int)

    large = shrunk("", "1920x1080")
    without = shrunk("--set lens={bloom=0,aperture=0,vignette=0}", "480x270")
    assert abs(shrunk("", "480x270") - large).mean() < abs(without - large).mean() / 2


def test_what_is_in_focus_stays_sharp_and_gets_no_halo():
    scene = "platform --at 4s"
    run(f"render {scene} --size 1280x720 --pass id=id.png")
    ids = np.array(Image.open("id.png"))
    black = " ".join(f"--set platform.{part}_color=black" for part in ("sky", "horizon", "sun", "cloud", "far", "near"))
    sharp, blurred = (frames(f"{scene} {black} --set lens.aperture={aperture}", "1280x720")[0]
                      for aperture in (0, 0.02))
    near = (ids >= 1) & (ids <= 4)
    beside = np.logical_or.reduce([np.roll(near, (y, x), (0, 1)) for y in range(-2, 3) for x in range(-2, 3)])
    assert abs(blurred - sharp)[near].max() <= 2 and blurred[~beside][:, :3].max() <= sharp[~beside][:, :3].max() + 8


def test_the_far_distance_is_blurred_by_the_aperture():
    # The sun is infinitely far, so its edge spreads over twice the aperture.
    scene = "platform-hills --at 0 --set platform.sun_color=black"
    sharp, blurred = (frames(f"{scene} --set lens.aperture={aperture}", "1280x720")[0] for aperture in (0, 0.012))
    y, x = np.argwhere(sharp[:, :, :3].sum(2) < 30).mean(0).astype(int)
    edge = np.flatnonzero(sharp[y, x:, 0] > 60)[0] + x
    assert 0.7 * 8.6 < edge - x - np.flatnonzero(blurred[y, x:, 0] > 12)[0] < 1.4 * 8.6


def test_bloom_is_wide_and_smooth_and_shows_over_nothing():
    scene = ("worms --at 1s --set worms.count=1 --set worms.style=flat --set worms.colors=white --set worms.speed=0 "
             "--set worms.thickness=0.1 --set worms.segments=12 --set worms.roam=0.01 --set lens.bloom=1")
    picture = frames(f"{scene} --set background=black", "640x360")[0][:, :, 0]
    y, x = np.argwhere(picture == 255).mean(0).astype(int)
    glow = picture[y, x:][np.flatnonzero(picture[y, x:] < 200)[0] + 2:]
    assert glow[60] > 3 and np.diff(glow).max() <= 1 and np.diff(glow).min() > -15
    assert frames(f"{scene} --transparent", "640x360")[0][y, x + 60, 3] > 0


def test_dither_removes_the_bands_that_h264_makes():
    def banded(dither):
        run(f"render platform-night --size 640x360 --frames 0-4 --set lens.dither={dither} -o sky.mp4")
        rows = decode("sky.mp4")[4, 4:80, :, :3].mean(2)
        # In a band, a row is all of one level.
        return np.mean([np.unique(row, return_counts=True)[1].max() / len(row) for row in rows])

    assert banded(1) < 0.6 * banded(0)


@pytest.mark.slow(but_every=4)
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("scene", ["platform-dusk --set lens.aperture=0.02", "pipes-workshop",
                                   "pipes-studio --set lens.aperture=0.03 --set pipes.backdrop=floor"])
def test_depth_of_field_that_follows_changes_equals_each_frame_alone(scene, seed):
    line = f"hash {scene} --seed {seed} --size 641x361 --frames"
    stepped = out(f"{line} 60-71 --jobs 1").splitlines()
    assert [out(f"{line} {frame}").strip() for frame in (62, 71)] == [stepped[2], stepped[11]]
