import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps
from PIL.PngImagePlugin import PngInfo
from tools import data, decode, frames, out, pixels, refused, run, write

DEJAVU = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
OPEN_SANS = "/usr/share/fonts/truetype/open-sans/OpenSans-Semibold.ttf"
PINK = (0xFF, 0x4F, 0x79)
LAYER_KEYS = data("schema")["properties"]["layers"]["additionalProperties"]["properties"]


def empty(layers, background="black"):
    """A scene that shows nothing but its layers."""
    return write("scene.toml", f'kind = "platform"\nbackground = "{background}"\nduration = 1\nfps = 8\n'
                 f'[platform]\nstyle = "line"\npan = [0, 2000]\n{layers}')


def still(layers, size="320x180", **options):
    return frames(f"{empty(layers, **options)} --frames 0", size)[0]


def ink(picture):
    """The left, top, right and bottom of all that is not black."""
    return Image.fromarray(picture[..., :3].astype(np.uint8)).getbbox()


def noise(name, size=(31, 17), mode="RGBA"):
    values = np.random.default_rng(1).integers(1, 256, (size[1], size[0], len(mode)), np.uint8)
    Image.fromarray(values, mode).save(name)
    return values


@pytest.mark.parametrize("place, corner", [("", (145, 82)), ('position = [0.95, 0.05]\nanchor = "top-right"', (273, 9)),
                                           ('position = [0, 1]\nanchor = "Bottom-Left"', (0, 163))])
def test_an_image_keeps_its_own_size_colours_and_straight_alpha(place, corner):
    logo = noise("logo.png")
    expected = np.zeros((180, 320, 4))
    expected[corner[1]:corner[1] + 17, corner[0]:corner[0] + 31] = logo
    assert (still(f'[layers.logo]\nimage = "logo.png"\n{place}', background="transparent") == expected).all()


@pytest.mark.parametrize("background", ["#204060", "transparent"])
@pytest.mark.parametrize("z", [0, -1])
def test_layers_blend_as_another_program_does(background, z):
    noise("logo.png", (320, 180))
    expected = Image.new("RGBA", (320, 180), (0, 0, 0, 0) if background == "transparent" else background)
    expected.alpha_composite(Image.new("RGBA", (320, 180), (*PINK, 128)))
    expected.alpha_composite(Image.open("logo.png"))
    picture = still(f'[layers.logo]\nimage = "logo.png"\nz = {z + 0.5}\n'
                    f'[layers.tint]\npanel = "#ff4f79"\nopacity = 0.5\nz = {z}', background=background)
    assert np.abs(picture - np.array(expected)).max() <= 2


def test_a_logos_colour_survives_mp4():
    Image.new("RGB", (80, 60), PINK).save("logo.png")
    run("render worms --size 640x360 --duration 1s --set layers.logo.image=logo.png -o a.mp4 -o 'f/{frame}.png'")
    assert (pixels("f/29.png")[150:210, 280:360, :3] == PINK).all()
    assert np.abs(decode("a.mp4")[:, 165:195, 295:345, :3].mean((1, 2)) - PINK).max() <= 2


@pytest.mark.parametrize("content",
                         ['text = "Hi!"\nheight = 0.3', 'image = "logo.png"', 'image = "logo.png"\nheight = 0.3',
                          'panel = "white"\nbox = [0.2, 0.2]\ncorner = 0.05'])
def test_a_layer_moves_by_fractions_of_a_pixel_and_keeps_its_brightness(content):
    Image.new("RGB", (31, 17), "white").save("logo.png")
    moving = frames(empty(f'[layers.it]\n{content}\n[[keyframes]]\nat = 1\n'
                          f'set = {{ "layers.it.position" = [{0.5 + 1 / 320}, 0.5] }}'), "320x180")[..., 0]
    total = moving.sum((1, 2))
    middle = moving.sum(1) @ np.arange(320) / total
    assert np.abs(np.diff(middle) - 1 / 8).max() < 0.02 and total.max() / total.min() < 1.005


def test_text_lies_where_freetype_puts_it():
    picture = still('[layers.t]\ntext = "Hmpgq 42"\nheight = 0.4', "640x200")[..., 0]
    large = Image.new("L", (5000, 1600))
    ImageDraw.Draw(large).text((0, 200), "Hmpgq 42", 255, ImageFont.truetype(OPEN_SANS, 640))
    left, top, right, bottom = ink(np.dstack([picture] * 3))
    theirs = large.crop(large.getbbox())
    assert abs(theirs.width / 8 - (right - left)) < 2 and abs(theirs.height / 8 - (bottom - top)) < 2
    assert abs(np.array(theirs).sum() / 64 / picture.sum() - 1) < 0.01


def width(text, keys=""):
    left, _, right, _ = ink(still(f'[layers.t]\ntext = "{text}"\nfont = "{DEJAVU}"\nheight = 0.3\n{keys}', "960x180"))
    return right - left


def test_pairs_are_kerned_and_arabic_letters_join():
    assert width("AVAVAV") < width("AAAVVV") - 8
    for word, is_joined in (("\u0645" * 4, True), ("\u0645\u200c" * 4, False)):
        picture = still(f'[layers.t]\ntext = "{word}"\nfont = "{DEJAVU}"\nheight = 0.3')
        left, _, right, _ = ink(picture)
        assert picture[:, left:right, 0].any(0).all() == is_joined


def test_a_right_to_left_run_is_reversed_inside_a_left_to_right_line():
    def line(text):
        return still(f'[layers.t]\ntext = "{text}"\nfont = "{DEJAVU}"\nheight = 0.2')
    assert (line("a \u05d0\u05d1\u05d2 b") == line("a \u202d\u05d2\u05d1\u05d0\u202c b")).all()
    assert (line("a \u05d0\u05d1\u05d2 b") != line("a \u05d2\u05d1\u05d0 b")).any()


@pytest.mark.parametrize("size", ["320x180", "180x320"])
@pytest.mark.parametrize("text", ["one two three four five six seven " * 3, "Unbreakable" * 5])
def test_text_wraps_and_shrinks_into_its_box(size, text):
    picture = still(f'[layers.t]\ntext = "{text}"\nheight = 0.5\nbox = [0.5, 0.4]', size)
    left, top, right, bottom = np.array(ink(picture)) / (picture.shape[1::-1] * 2)
    assert left > 0.24 and right < 0.76 and top > 0.29 and bottom < 0.71
    assert right - left > 0.47 or bottom - top > 0.33


@pytest.mark.parametrize("align, shift", [("left", -1), ("center", 0), ("right", 1)])
def test_lines_line_up(align, shift):
    left, _, right, _ = ink(still(f'[layers.t]\ntext = "a much longer line\\nI"\nalign = "{align}"')[92:])
    assert np.sign(round(((left + right) / 2 - 160) / 20)) == shift


def test_a_missing_glyph_is_named_and_fonts_fall_back():
    assert '"\u4e2d" (U+4E2D)' in refused("validate worms --set", "layers.t.text=a \u4e2d")
    fonts = f'font = ["default", "{DEJAVU}"]'
    assert (still(f'[layers.t]\ntext = "abc"\n{fonts}') == still('[layers.t]\ntext = "abc"')).all()
    assert ink(still(f'[layers.t]\ntext = "a \u05d0"\n{fonts}'))


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("text", ["[draft] {seed} <b>&amp;", "'tis 100% \"so\" $(x) \\n", "Zo\u00eb \u20ac5", "007"])
@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a.mp4", "a.webm"])
def test_text_is_only_text(text, name):
    run(f"render worms --size 64x36 --frames 0 -o {name} --set", f"layers.t.text={text}")
    assert data(f"info {name} --json")["layers"]["t"]["text"] == text
    if name == "a.png":
        assert text.replace("\\", "\\\\").replace('"', '\\"') in Image.open(name).text["seedreel:recipe"]


def test_a_shadow_and_frosted_glass_are_gaussian_blurs():
    square = '[layers.a]\npanel = "white"\nwidth = 0.3\nheight = 0.3\n'
    sharp = Image.fromarray(still(square)[..., 0].astype(np.uint8))
    glass = still(square + '[layers.glass]\npanel = "black"\nopacity = 0.125\nblur = 0.05')[..., 0]
    assert np.abs(glass - np.array(sharp.filter(ImageFilter.GaussianBlur(9))) * 0.875).max() < 6
    shadow = still(square + "shadow = 1\nshadow_blur = 0.02\nshadow_offset = [0.2, 0]", background="white")[..., 0]
    expected = 255 - np.roll(np.array(sharp.filter(ImageFilter.GaussianBlur(3.6))), 36, 1).astype(int)
    assert np.abs(shadow - expected)[:, 190:].max() < 6


def test_a_gradient_runs_from_its_first_colour_to_its_last():
    picture = still('[layers.a]\npanel = ["#204080", "#f0c060"]\nangle = 90')
    assert np.abs(picture[:, [0, -1], :3] - [(0x20, 0x40, 0x80), (0xF0, 0xC0, 0x60)]).max() <= 2


@pytest.mark.parametrize("scene", ["worms", "worms-neon", "pipes --set pipes.transition=dissolve",
                                   "platform --set background=#305070"])
def test_a_plain_panel_behind_is_a_background_with_its_shadows_and_fog(scene):
    plain = frames(f"{scene} --fps 1 --set background=#c08040")
    layered = frames(f"{scene} --fps 1 --set layers.wall.panel=#c08040 --set layers.wall.z=-1")
    assert np.abs(plain - layered).max() <= 6 and np.abs(plain - layered).mean() < 0.5


def test_a_layer_behind_a_landscape_is_in_front_of_its_sky():
    plain = frames("platform-hills --frames 0")[0]
    layered = frames("platform-hills --frames 0 --set layers.a.panel=red --set layers.a.z=-1 "
                     "--set layers.a.box=0.5,1")[0]
    assert np.abs(plain - layered)[:, :40].max() <= 2 and (layered[0, 40:120, :3] == (255, 0, 0)).all()
    assert (plain == layered)[-5:].all()


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("scene", ["worms --set worms.count=2", "pipes", "pipes --transparent", "platform-classic"])
@pytest.mark.parametrize("z", [1, -1])
def test_a_frame_alone_equals_the_run_while_layers_move_fade_and_change_sides(scene, z):
    line = (f"hash {scene} --size 200x120 --fps 6 --duration 3s --set layers.t.text=Hello --set layers.t.shadow=1 "
            f"--set layers.t.z={z} --set layers.g.panel=navy --set layers.g.opacity=0.3 --set layers.g.blur=0.03 "
            "--set layers.g.box=0.3,0.3 --set 'keyframes=["
            '{at=1, set={layers={t={position=[0.2, 0.3], opacity=1, z=1}}}}, {at=2, set={"layers.t.opacity"=0}}]\'')
    full = out(line).splitlines()
    assert [out(f"{line} --frames {n}").strip() for n in (2, 7, 12, 17)] == [full[n] for n in (2, 7, 12, 17)]


OTHER = {"text": '"b"', "image": '"other.png"', "panel": '"red"', "position": "[0.4, 0.4]", "offset": "[0.1, 0]",
         "box": "[0.1, 0.1]", "z": -1, "font": f'"{DEJAVU}"', "wrap": "false", "color": '"red"', "angle": 45,
         "shadow_color": '"red"', "shadow_offset": "[0.1, 0]", "line_height": 2, "blur": 0.05, "shadow_blur": 0.05,
         "show": "[2, 3]", "fade": 2, "weight": 300, "stroke": 0.05, "stroke_color": '"red"', "backing": '"red"',
         "focus": "[0, 0]", "spectrum": 5, "countdown": 9, "enter_time": 3, "exit_time": 9,
         "below": "b", "above": "b", "left_of": "b", "right_of": "b"}
WORDS = 'text="several words here\\nand one", height=0.3, stroke=0.01, backing="blue", reveal=0.7, show=[0, 5]'
CONTENTS = {name: content for content, names in {
    'image="logo.png"': "image fit",
    'image="logo.png", fit="cover", focus=[1, 1]': "focus",
    'panel=["blue", "white"], opacity=0.7, width=1': "panel width gradient angle corner blur",
    "spectrum=9": "spectrum shape",
    "countdown=5": "countdown",
    'text="a", show=[0, 5], enter_time=2': "enter",
    'text="a", show=[0, 1.2]': "exit",
    'text="a", enter="fade", exit="fade", show=[0, 5]': "enter_time exit_time",
    'text="a", below="b"': "gap",
}.items() for name in names.split()}
# These need files or a sound, and are tested with them.
ELSEWHERE = ["captions", "captions_offset", "encoding", "face", "profile", "attack", "release", "highlight", "track"]


@pytest.mark.slow(but_every=2)
@pytest.mark.parametrize("name", [name for name in LAYER_KEYS if name not in ELSEWHERE])
def test_every_key_of_a_layer_shows_and_a_keyframe_gives_the_same_frame(name):
    key = LAYER_KEYS[name]
    noise("logo.png")
    noise("other.png", (9, 9))
    line = f"hash worms --size 160x90 --at 1s --set 'layers.a={{{CONTENTS.get(name, WORDS)}, shadow=0.8}}'"
    line += " --set layers.b.panel=blue --set layers.b.box=0.1,0.1" * (OTHER.get(name) == "b" or name == "gap")
    value = OTHER.get(name, f'"{key["enum"][1]}"' if "enum" in key else 0.2)
    changed = out(f"{line} --set", f"layers.a.{name}={value}")
    assert changed != out(line)
    if "x-keyframes" in key:
        assert changed == out(f"{line} --set", f'keyframes=[{{at=1, set={{"layers.a.{name}"={value}}}}}]')


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_jpeg_stands_upright(orientation):
    exif = Image.Exif()
    exif[0x112] = orientation
    Image.fromarray(noise("x.png", mode="RGB")).save("photo.jpg", exif=exif)
    expected = np.array(ImageOps.exif_transpose(Image.open("photo.jpg")))
    picture = still('[layers.a]\nimage = "photo.jpg"\nposition = [0, 0]\nanchor = "top-left"')
    assert (picture[:expected.shape[0], :expected.shape[1], :3] == expected).all()


@pytest.mark.parametrize("camera", ["front", "manual --set pipes.yaw=25"])
@pytest.mark.parametrize("cycle", ["rounds", "endless"])
def test_pipes_keep_clear_of_a_layer_or_inside_it(camera, cycle):
    line = (f"pipes --transparent --fps 1 --set pipes.camera={camera} --set pipes.cycle={cycle} "
            "--set pipes.grid_side=24 "
            "--set layers.box.panel=red --set layers.box.box=0.5,0.5 --set layers.box.opacity=0")
    around = frames(f"{line} --set pipes.avoid=box")[..., 3]
    assert not around[:, 23:67, 40:120].any() and (around > 0).mean() > 0.03
    inside = frames(f"{line} --set pipes.fill=box --set pipes.fittings=0")[..., 3]
    assert (inside[:, 23:67, 40:120] > 0).mean() > 0.2
    inside[:, 20:70, 38:122] = 0
    assert not inside.any()


def test_a_mask_needs_no_mesa_and_is_the_same_at_every_size():
    assert out("hash pipes-word --state-only --at 3s --size 64x36") == out("hash pipes-word --state-only --at 3s")


@pytest.mark.parametrize("edits, message", [
    ("pipes.avoid=titel", 'did you mean "title"'), ("pipes.camera=orbit", "needs a fixed camera"),
    ('keyframes=[{at=1, set={"pipes.zoom"=2}}]', "needs a fixed camera"), ("pipes.avoid=sky", "leaves no cell"),
    ("layers.title.panel=red", "exactly one of"), ("layers.new.opacity=1", "exactly one of"),
    ("layers={text='a'}", "a name of its own"), ("layers.title.text=" + "a" * 4097, "limit of 4096"),
    ("layers={" + ", ".join(f"a{n}.panel='red'" for n in range(65)) + "}", "limit of 64"),
    ("size=8k", None), ("layers.title.colour=red", 'did you mean "color"')], ids=lambda text: str(text)[:20])
def test_wrong_layers_are_refused(edits, message):
    many = [word for n in range(8) for word in ("--set", f"layers.a{n}.panel=red")] * (message is None)
    assert (message or "layers x pixels") in refused("validate pipes-title --set", edits, *many)


def test_a_path_counts_from_the_file_that_names_it():
    Path("brand").mkdir()
    noise("brand/logo.png")
    write("brand/base.toml", 'extends = "worms"\n[layers.logo]\nimage = "logo.png"')
    write("jobs/a.toml", 'extends = "../brand/base.toml"')
    line = "--size 64x36 --frames 0"
    assert out(f"hash jobs/a.toml {line}") == out(f"hash worms {line} --set layers.logo.image=brand/logo.png")


def test_a_recipe_finds_its_assets_by_name_and_hash():
    Path("art").mkdir()
    noise("art/logo.png")
    shutil.copy(DEJAVU, "art/face.ttf")
    line = ("render worms --size 64x36 --frames 0 --set layers.logo.image=art/logo.png --set layers.t.text=a "
            "--set layers.t.font=art/face.ttf -o out/a.png -o out/a.mp4")
    run(line)
    digest = re.search("[0-9a-f]{16}", subprocess.check_output(["xxhsum", "-H3", "art/logo.png"], text=True))[0]
    assert "art" not in out("info out/a.png").replace("start", "")
    assert data("info out/a.png --json")["layers"]["logo"]["image"] == f"logo.png#xxh3:{digest}"
    assert "--assets" in refused("render out/a.png -o b.png")
    run("render out/a.png --assets art -o b.png")
    shutil.copytree("art", "out", dirs_exist_ok=True)
    run("render out/a.mp4 --frames 0 -o c.png")
    assert (pixels("b.png") == pixels("out/a.png")).all() and (pixels("c.png") == pixels("b.png")).all()
    noise("out/logo.png", (5, 5))
    assert '"out/logo.png" has changed' in refused("render out/a.png -o b.png")
    noise("art/logo.png", (5, 5))
    assert "layers.logo.image is" in refused(f"{line} --resume")


def test_check_names_a_changed_image_and_its_command_reproduces_the_frame():
    write("tests/suite.toml", '[[case]]\nname = "a"\nscene = "worms"\nsize = "64x36"\n'
          'set = { "layers.logo.image" = "logo.png" }')
    noise("tests/logo.png")
    run("check tests/suite.toml --update")
    noise("tests/logo.png", (5, 5))
    message = run("check tests/suite.toml", status=1).err
    assert "layers.logo.image is" in message
    run(message.split("reproduce: seedreel ")[1].splitlines()[0])


@pytest.mark.parametrize("name", ["/etc/hostname", "../logo.png#xxh3:0123456789abcdef", "logo.png"])
def test_a_recipe_cannot_name_a_path(name):
    noise("logo.png")
    text = PngInfo()
    text.add_text("seedreel:recipe", f'kind = "worms"\n[layers.a]\nimage = "{name}"')
    Image.new("RGB", (1, 1)).save("foreign.png", pnginfo=text)
    assert "by its name and its hash" in refused("render foreign.png -o a.png")


@pytest.mark.parametrize("key, name", [("image", "a.png"), ("image", "a.jpg"), ("font", "a.ttf")])
@pytest.mark.parametrize("fault", ["missing", "empty", "cut", "text", "folder", "huge"])
def test_a_bad_asset_is_refused_by_name(key, name, fault):
    shutil.copy(DEJAVU, name) if key == "font" else noise(name, mode="RGB")
    whole = Path(name).read_bytes()
    Path(name).unlink()
    if fault == "folder":
        Path(name).mkdir()
    elif fault != "missing":
        write(name, {"cut": whole[:len(whole) * 3 // 4], "text": b"hello"}.get(fault, b""))
    if fault == "huge":
        subprocess.run(["truncate", "-s", "129M", name], check=True)
    result = run(f"render worms --set layers.a.{key}={name} -o a.mp4" + " --set layers.a.text=a" * (key == "font"),
                 status=2)
    assert name in result.err and not Path("a.mp4").exists()


def test_a_missing_or_other_default_font_is_the_machines_fault():
    elsewhere = {"SEEDREEL_FONT_DIR": "."}
    assert "fonts-open-sans" in run("doctor", status=3, env=elsewhere).err
    shutil.copy(DEJAVU, "OpenSans-Semibold.ttf")
    assert "another version" in run("validate worms --set layers.a.text=a", status=3, env=elsewhere).err


def test_a_jpeg_is_close_to_the_png_and_resumes():
    line = "render pipes --size 321x181 --at 5s -o a.png -o a.jpg -o b.JPEG"
    run(line)
    Image.open("a.png").save("theirs.jpg", quality=92, subsampling=0)
    ours, theirs = (np.abs(pixels(name) - pixels("a.png")).mean() for name in ("a.jpg", "theirs.jpg"))
    assert ours < 1.05 * theirs and out("info b.JPEG") == out("info a.png")
    assert data(f"{line} --resume --json")["frames"] == 0
    whole = Path("a.jpg").read_bytes()
    write("a.jpg", whole[:-200])
    run(f"{line} --resume")
    assert Path("a.jpg").read_bytes() == whole and "no alpha" in refused(f"{line} --transparent")


@pytest.mark.parametrize("alpha", ["", "--transparent"])
def test_hap_holds_the_frames_and_their_alpha(alpha):
    if "PKG_CONFIG_PATH" in os.environ and data("doctor --json")["encoders"]["hap"] == "missing":
        pytest.skip("this FFmpeg is not Debian's, and was built without HAP")
    line = f"platform --duration 1s --fps 4 {alpha}"
    run(f"render {line} --size 160x88 --codec hap --segment 0.5 -o a.mov")
    exact, decoded = frames(line, "160x88"), decode("a.mov")
    assert np.abs(decoded - exact)[exact[..., 3] == 255].mean() < 5 and np.abs(decoded - exact)[..., 3].mean() < 1
    assert "use 160x92" in refused(f"render {line} --size 160x90 --codec hap -o a.mov")
