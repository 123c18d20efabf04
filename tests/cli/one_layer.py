"""Draws one layer on nothing, so that its alpha can be measured."""

import numpy as np
from tools import frames, saved

SIZE = "400x200"
EMOJI = "/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf"


def scene_of(layer, **keys):
    empty = {"kind": "platform", "background": "transparent", "platform": {"style": "line", "pan": [0, 2000]}}
    return saved(empty | {"size": SIZE, "layers": {"it": layer}} | keys)


def drawn(layer, size=SIZE):
    return frames(scene_of(layer) + " --at 0", size)[0]


def extent(picture):
    """Left, top, right and bottom of what is at least half opaque."""
    rows, columns = np.nonzero(picture[:, :, 3] >= 128)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def area(picture):
    return picture[..., 3].sum(axis=(-2, -1)) / 255


def on_grey(picture):
    return (picture[..., :3] - 128) * picture[..., 3:] / 255 + 128
