"""A text whose letters would leave the frame wraps or shrinks, and every other text is left alone."""

import numpy as np
import pytest
from one_layer import drawn, extent, scene_of
from tools import frames

SIZE = "90x160"
TEXT = {"text": "Annual intercontinental meeting"}
# This box lays a text out as the default one does, but counts as the layer's own.
OWN_BOX = {"box": [0.9, 0.9001]}


def test_a_text_takes_the_room_beside_its_anchor():
    left = TEXT | {"anchor": "left"}
    fitted = drawn(left | {"box": [0.45, 0.9]}, SIZE)
    assert np.array_equal(drawn(left, SIZE), fitted)
    assert np.array_equal(drawn(left | {"box": [0.9, 0.9]}, SIZE), fitted)
    assert extent(drawn(left | OWN_BOX, SIZE))[2] >= 89


@pytest.mark.parametrize(
    "keys",
    [{"position": [0.5, 0.9], "anchor": "top", "height": 0.3}, {"scale": 3}, {"offset": [-0.25, 0], "rotation": 30}],
    ids=["low", "scaled", "rotated"],
)
def test_no_letter_touches_the_edge(keys):
    def touches(picture):
        return picture[[0, -1], :, 3].any() or picture[:, [0, -1], 3].any()

    picture = drawn(TEXT | keys, SIZE)
    assert picture[:, :, 3].any() and not touches(picture) and touches(drawn(TEXT | keys | OWN_BOX, SIZE))


def test_a_backing_and_a_stroke_may_leave_the_frame():
    layer = {"text": "Hello", "height": 0.18, "anchor": "left", "backing": "red", "padding": 0.2, "stroke": 0.1}
    assert np.array_equal(drawn(layer, SIZE), drawn(layer | OWN_BOX, SIZE))


def test_a_text_that_moves_is_left_alone():
    left = TEXT | {"anchor": "left"}
    moving = scene_of(left, keyframes=[{"at": 1, "set": {"layers.it.position": [0, 0.5]}}])
    assert np.array_equal(frames(moving + " --at 0", SIZE)[0], drawn(left | OWN_BOX, SIZE))
