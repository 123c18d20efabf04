"""An SVG is drawn as Chromium draws it, or is refused with the name of the feature."""

import base64
import io
import subprocess

import numpy as np
import pytest
from one_layer import drawn, extent, scene_of
from PIL import Image
from tools import CHROMIUM, frames, pixels, refused, run, saved, write

SIDE = 32
STOPS = '<stop stop-color="red"/><stop offset="1" stop-color="blue"/>'


def svg(body, root='viewBox="0 0 32 32"', name="a.svg", head=""):
    return write(name, f'{head}<svg xmlns="http://www.w3.org/2000/svg" {root}>{body}</svg>')


def rect(attributes=""):
    return f'<rect x="4" y="4" width="20" height="16" {attributes}/>'


def encoded(kind, **options):
    """An image with one red corner."""
    picture, file = Image.new("RGB", (SIDE, SIDE), "teal"), io.BytesIO()
    picture.paste("red", (0, 0, 16, 16))
    picture.save(file, kind, **options)
    return file.getvalue()


def image(label, data, attributes='width="32" height="32"'):
    return f'<image {attributes} href="data:{label};base64,{base64.b64encode(data).decode()}"/>'


def filtered(primitives, attributes=""):
    region = 'filterUnits="userSpaceOnUse" x="-32" y="-32" width="96" height="96"'
    return f'<filter id="f" {region}>{primitives}</filter>' + rect(f'fill="teal" filter="url(#f)" {attributes}')


def gradient(kind, attributes):
    return f'<{kind}Gradient id="g" {attributes}>{STOPS}</{kind}Gradient>' + rect('fill="url(#g)"')


def turned_by_exif():
    exif = Image.Exif()
    exif[274] = 6
    return encoded("JPEG", exif=exif, subsampling=0)


COLORS = [
    "rgb(10% 160 none / 50%)", "hsl(0.3turn 100 30)", "hwb(200 10% 20%)", "lab(50 40 -60)", "lch(60% 50 140)",
    "oklab(0.6 -0.1 0.1)", "oklch(70% 0.35 150)", "color(display-p3 .9 .3 .1)", "color(prophoto-rgb .3 .5 .6)",
    "color(xyz-d50 .2 .3 .4)", "color-mix(in srgb, red 30%, #00f8)", "color-mix(in oklch longer hue, red, blue)",
    "rgb(from teal b r calc(g / 2))", "light-dark(teal, red)", "var(--fill-0, teal)", "var(--missing)", "nonsense",
]
LIKE_CHROMIUM = {color: '<g fill="orange">' + rect(f'fill="{color}"') + "</g>" for color in COLORS} | {
    "variables": "<style>:root{--a:var(--b);--b:0 128 128;--c:var(--c)}rect{fill:rgb(var(--a));stroke:var(--c,red);"
    "stroke-width:calc(1px + 3px)}</style>" + rect(),
    "variables through use": '<symbol id="s">' + rect('style="fill:var(--c,red)"') + "</symbol>"
    '<use href="#s" style="--c:teal"/><use href="#s" y="14"/>',
    "an invalid declaration": rect('style="FILL:Teal;fill:nonsense"'),
    "selectors": "<style>g>:is(rect,a):nth-child(2n+1):not(.b){fill:teal!important}[id^=r]{opacity:.5}</style><g>"
    + rect('id="r1" style="fill:red"') + "</g>",
    "media queries": "<style>@media screen{rect{fill:teal}}@media (prefers-color-scheme:dark){rect{fill:red}}</style>"
    + rect(),
    "transform-origin": rect('style="transform:rotate(180deg);transform-origin:center"'),
    "transform-box": rect('transform="scale(.5)" style="transform-box:fill-box;transform-origin:bottom right"'),
    "em": '<rect width="1em" height="1.5em"/>',
    "drop shadow": filtered('<feDropShadow dx="4" dy="6" stdDeviation="2" flood-color="red" flood-opacity=".8"/>'),
    "a rotated blur": filtered('<feGaussianBlur stdDeviation="3"/>', 'transform="rotate(45 14 12)"'),
    "filter functions": rect('fill="teal" style="filter:invert(1) sepia(50%) hue-rotate(90deg) contrast(1.5)"'),
    "an alpha mask": '<mask id="m" style="mask-type:alpha"><path d="M0 0H16V32H0" fill="#444"/></mask>'
    + rect('mask="url(#m)"'),
    "overlapping clips": '<clipPath id="c"><path d="M0 0H16V16H0z"/><path d="M8 8V32H32V8z"/></clipPath>'
    + rect('clip-path="url(#c)"'),
    "a clipped clip": '<clipPath id="d"><path d="M0 0H12V32H0"/></clipPath><clipPath id="c" clip-path="url(#d)">'
    '<path d="M0 0H32V12H0"/></clipPath>' + rect('clip-path="url(#c)"'),
    "a symbol's size": '<symbol id="s" width="16" height="12">' + rect() + '</symbol><use href="#s"/>',
    "an extreme radial gradient": gradient("radial", 'gradientTransform="translate(0 -400000) skewY(90)"'),
    "an extreme linear gradient": gradient("linear", 'gradientTransform="translate(400000)"'),
    "a gradient of no length": gradient("linear", 'x2="0"'),
    "a gradient in Oklab": gradient("linear", "").replace("red", "color(display-p3 0 1 0)"),
    "a pattern's view box": '<pattern id="p" patternUnits="userSpaceOnUse" width="16" height="8" viewBox="1 1 2 2">'
    '<rect x="1" y="1" width="2" height="1"/></pattern>' + rect('fill="url(#p)"'),
    "a blend in a clipped group": '<clipPath id="c"><path d="M0 0H32V32H0"/></clipPath>' + rect('fill="teal"')
    + '<g clip-path="url(#c)">' + rect('fill="red" style="mix-blend-mode:multiply"') + "</g>",
    "drop-shadow()": rect('fill="#f008" color="blue" style="filter:drop-shadow(.25em 6px)"'),
    "a wrong label": image("img/jpeg", encoded("PNG")),
    "a WebP with no size": image("", encoded("WEBP", lossless=True), ""),
    "Exif": image("image/jpeg", turned_by_exif()),
    "text that does not show": '<text/><text display="none">a</text><text y="9" fill="none">a</text><defs><text>a'
    "</text></defs><flowRoot><flowPara/></flowRoot>" + rect(),
    "a relative namespace": '<metadata><sfw xmlns="ns_sfw;"/></metadata>' + rect(),
    "a switch": '<switch><foreignObject requiredExtensions="ai"><a/></foreignObject>' + rect() + "</switch>",
}


@pytest.mark.slow
def test_each_feature_is_drawn_as_chromium_draws_it():
    names = [svg(body, name=f"{index}.svg") for index, body in enumerate(LIKE_CHROMIUM.values())]
    names.append(svg(rect(), 'viewBox="0 0 32 32" style="background: gold"', "background.svg"))
    tags = "".join(f'<img src="{name}" width={SIDE} height={SIDE}>' for name in names)
    write("page.html", f'<body style="margin: 0; background: #808080; display: flex">{tags}')
    width = SIDE * len(names)
    subprocess.run([*CHROMIUM, f"--window-size={width},300", "--screenshot=theirs.png", "page.html"], check=True,
                   timeout=120)
    layers = {"grey": {"panel": "#808080"}} | {
        f"n{index}": {"image": name, "height": 1, "anchor": "left", "position": [0, 0.5], "offset": [index, 0]}
        for index, name in enumerate(names)
    }
    ours = frames(saved({"kind": "worms", "layers": layers}) + " --at 0", f"{width}x{SIDE}")[0]
    errors = abs(ours - pixels("theirs.png")[:SIDE]).max(axis=2).reshape(SIDE, -1, SIDE).mean(axis=(0, 2))
    assert {name: error for name, error in zip([*LIKE_CHROMIUM, "background"], errors) if error > 1.5} == {}


@pytest.mark.parametrize(
    "body, feature",
    [
        ('<foreignObject><p xmlns="http://www.w3.org/1999/xhtml"/></foreignObject>', "<foreignObject>"),
        ('<defs><text id="t" fill="none"><tspan fill="red">a</tspan></text></defs><use href="#t"/>', "<text>"),
        ('<rect><set attributeName="width" to="9"/></rect>', "animation with <set>"),
        (rect('style="clip-path: circle(40%)"'), "clip-path: circle(40%)"),
        (rect('style="rotate: 9deg"'), "the CSS property rotate"),
        (rect('stroke="red" vector-effect="non-scaling-stroke"'), "non-scaling-stroke"),
        ('<path d="M0 0H9" style="transform-box:fill-box;transform:scale(2)"/>', "transform-box: fill-box"),
        ("<style>@media (min-width: 9px){rect{fill:red}}</style>" + rect(), "@media (min-width: 9px)"),
        ("<style>svg:has(rect){fill:red}</style>" + rect(), "the selector :has"),
        (filtered('<feColorMatrix values="1 0"/>'), "feColorMatrix"),
        (filtered("<feFlood/>", 'transform="rotate(9)"'), "on a rotated element"),
        (image("image/png", encoded("PNG")[:-30]), "an <image> embedded in this SVG cannot be read"),
    ],
    ids=range(12),
)
def test_a_feature_that_cannot_be_drawn_is_refused_by_name(body, feature):
    assert feature in refused("validate", scene_of({"image": svg(body)}))


def test_a_feature_does_not_matter_where_it_is_not_drawn():
    unused = rect('style="rotate: 9deg"') + '<image href="other.png"/>'
    run("validate", scene_of({"image": svg(f'<defs>{unused}</defs><g display="none">{unused}</g>')}))


@pytest.mark.parametrize("side", ['width="40"', 'height="20"', 'width="100%" height="20"'])
def test_one_side_and_a_view_box_give_the_size(side):
    assert extent(drawn({"image": svg('<rect width="2" height="1"/>', f'{side} viewBox="0 0 2 1"')})) == (
        180, 90, 220, 110)


def test_the_language_is_english_in_any_locale():
    choices = rect('systemLanguage="de" fill="red"') + rect('systemLanguage="fr, en-GB" fill="lime"') + rect()
    scene = scene_of({"image": svg(f"<switch>{choices}</switch>")}, size="32x32")
    run(f"render {scene} --at 0 -o a.png", env={"LANGUAGE": "de", "LANG": "de_DE.UTF-8"})
    assert pixels("a.png")[9, 9].tolist() == [0, 255, 0, 255]


def test_illustrators_entities_are_expanded():
    head = '<!DOCTYPE svg [<!ENTITY st0 "fill:#0f0;">]>'
    assert drawn({"image": svg(rect('style="&st0;"'), head=head)}, "32x32")[9, 9].tolist() == [0, 255, 0, 255]


def test_an_embedded_image_may_be_over_10_mb():
    file = io.BytesIO()
    Image.new("RGB", (1650, 1650), "lime").save(file, "PNG", compress_level=0)
    assert np.all(drawn({"image": svg(image("image/png", file.getvalue()))}, "32x32")[9, 9] == [0, 255, 0, 255])
