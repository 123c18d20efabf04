import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from tools import data, ffmpeg, frames, measures_memory, out, peak_memory, probe, refused, run, saved, write


def flat(color, **keys):
    """A shot of one colour."""
    return {"scene": {"kind": "worms", "layers": {"all": {"panel": color}}}, "duration": 1} | keys


def pictures(line):
    return [row.split()[2] for row in out(f"hash {line}").splitlines()]


THREE = {
    "size": "96x54",
    "fps": 8,
    "bpm": 120,
    "shots": [
        {"scene": "pipes-clay", "duration": "2 beats", "set": {"start": "3s"}},
        {"scene": "worms-card", "duration": "3 beats", "transition": "fade", "transition_time": "1 beat"},
        {"scene": "platform-dusk", "duration": "2 beats", "transition": "wipe", "transition_time": "1 beat"},
    ],
}


def test_away_from_a_transition_a_frame_is_that_of_the_shots_own_scene():
    edit = pictures(saved(THREE))
    own = "--size 96x54 --fps 8 --frames"
    assert len(edit) == 28
    assert edit[:8] == pictures(f"pipes-clay --set start=3s {own} 0-7")
    assert edit[12:20] == pictures(f"worms-card {own} 4-11")
    assert edit[24:] == pictures(f"platform-dusk {own} 4-7")
    # A transition begins with the shot before, which has run on.
    assert [edit[8]] == pictures(f"pipes-clay --set start=3s {own} 8")


def test_a_shot_repeats_if_it_loops_and_else_runs_on():
    scene = {"kind": "worms", "duration": 1}
    edit = pictures(
        saved(
            {
                "size": "64x36",
                "fps": 4,
                "shots": [{"scene": scene | {"loop": True}, "duration": 2}, {"scene": scene, "duration": 2}],
            }
        )
    )
    assert edit[:4] == edit[4:8]
    assert edit[8:] == pictures(saved(scene | {"size": "64x36", "fps": 4, "duration": 2}))


def test_a_shots_seed_is_its_own_plus_the_outer_one():
    edit = saved({"shots": [{"scene": "worms", "set": {"seed": 2**63 - 2}}]})
    assert pictures(f"{edit} --seed 5 --size 64x36 --at 1s") == pictures("worms --seed 3 --size 64x36 --at 1s")


def test_a_fade_mixes_evenly():
    shown = frames(saved({"fps": 4, "shots": [flat("#c80000"), flat("#0000c8", transition="fade", transition_time=1)]}))
    assert shown[4:, 0, 0].tolist() == [[200 - 50 * n, 0, 50 * n, 255] for n in range(4)]


@pytest.mark.parametrize(
    "angle, new, old", [(90, (45, 0), (45, -1)), (180, (0, 80), (-1, 80)), (-90, (45, -1), (45, 0))]
)
def test_a_wipe_runs_towards_its_angle(angle, new, old):
    shots = [flat("black"), flat("white", transition="wipe", transition_time=1, angle=angle)]
    halfway = frames(saved({"shots": shots}) + " --at 1.5s")[0, :, :, 0]
    assert (halfway[new], halfway[old]) == (255, 0) and abs(halfway.mean() - 127.5) < 1


def test_clear_shots_fade_without_a_dark_fringe():
    clear = {
        "scene": {"kind": "worms", "layers": {"all": {"panel": "red", "opacity": 0}}, "worms": {"count": 1}},
        "duration": 1,
    }
    edit = saved({"background": "transparent", "shots": [clear, flat("#ff8000", transition="fade", transition_time=1)]})
    assert frames(f"{edit} --at 1.5s")[0, 0, 0].tolist() == [255, 128, 0, 128]


def test_the_outer_layers_lens_keyframes_and_stamp_lie_over_all_shots():
    edit = {
        "fps": 2,
        "shots": [flat("#808080"), flat("#808080")],
        "lens": {"vignette": 1},
        "layers": {"dot": {"panel": "red", "box": [0.1, 0.1]}},
        "keyframes": [{"at": 1.5, "set": {"layers.dot.position": [0.25, 0.5]}}],
    }
    shown = frames(saved(edit))
    assert shown[0, 45, 80].tolist() == shown[3, 45, 40].tolist() == [255, 0, 0, 255]
    assert (shown[:, 0, 0, 0] < 100).all()
    run(f"render {saved(THREE)} --stamp --size 320x180 -o stamped.mp4")
    run("verify stamped.mp4")


def test_any_frame_alone_and_any_workers_give_the_same():
    edit = saved(THREE | {"lens": {"shutter": 180, "shutter_samples": 2}})
    full = out(f"hash {edit} --jobs 1").splitlines()
    assert out(f"hash {edit} --jobs 3").splitlines() == full
    for chosen in ([9], [7, 8, 21, 27]):
        assert out(f"hash {edit} --frames {','.join(map(str, chosen))}").splitlines() == [full[n] for n in chosen]


def test_the_recipe_holds_each_shot_and_update_sees_a_change_in_one():
    write("parts/own.toml", 'extends = "worms"\nstamp = true\n')
    run("render pipes --size 32x18 --seed 4 --at 1s -o parts/still.png")
    edit = write(
        "parts/edit.toml",
        (
            'size = "64x36"\nfps = 4\n[[shots]]\nscene = "own.toml"\nduration = 1\n'
            '[[shots]]\nscene = "still.png"\nduration = 1\ntransition = "fade"\n'
        ),
    )
    expected = pictures(edit)
    assert expected[:4] == pictures("worms --size 64x36 --fps 4 --frames 0-3")
    run(f"render {edit} -o a.mp4")
    assert data(f"render {edit} -o a.mp4 --update --json")["frames"] == 0
    shutil.copy("a.mp4", "first.mp4")
    write("parts/own.toml", 'extends = "worms"\nseed = 9\n')
    run(f"render {edit} -o a.mp4 --update")
    assert pictures("a.mp4") == pictures(edit) != expected
    shutil.rmtree("parts")
    assert pictures("first.mp4") == expected


def test_shards_and_check_work_with_an_edit_and_its_sound():
    ffmpeg("-f lavfi -i sine=440:d=3 a.wav")
    ffmpeg("-f lavfi -i sine=660:d=3 b.flac")
    edit = saved(THREE | {"audio": ["a.wav", "b.flac"], "sound": {"start": 1, "fade_out": 1}})
    run(f"render {edit} --segment 1s -o whole.mp4")
    for shard in ("2/2", "1/2"):
        run(f"render {edit} --segment 1s --shard {shard} -o parts.mp4")
    run("join parts.mp4")
    assert Path("parts.mp4").read_bytes() == Path("whole.mp4").read_bytes() and not Path("parts.mp4.parts").exists()
    assert [stream["codec_type"] for stream in probe("whole.mp4")["streams"]] == ["video", "audio"]
    write("suite.toml", f'[[case]]\nname = "edit"\nscene = "{edit}"\nframes = "10,22"\n')
    run("check suite.toml --update")
    run("check suite.toml")
    write(edit, Path(edit).read_text().replace('"wipe"', '"fade"'))
    run("check suite.toml", status=1)


def test_a_shot_reacts_to_the_outer_sound_at_its_own_cue():
    ffmpeg("-f lavfi -i 'aevalsrc=sin(2000*t)*between(t\\,1.4\\,1.8):d=2' beep.wav")
    shot = {
        "duration": 1,
        "scene": {
            "kind": "worms",
            "layers": {"all": {"panel": "black"}},
            "react": [{"key": "layers.all.panel", "amount": "white", "release": 0}],
        },
    }
    shown = frames(saved({"fps": 4, "audio": "beep.wav", "shots": [shot, shot]}))[:, 0, 0, 0]
    assert (shown > 128).tolist() == [False] * 6 + [True] * 2


@pytest.mark.parametrize(
    "scene, message",
    [
        ({"shots": [{"scene": "shots-intro"}]}, "shots do not nest"),
        ({"shots": [{"duration": 1}]}, 'a shot needs a "scene"'),
        ({"shots": [{"scene": "wroms"}]}, "wroms"),
        ({"shots": [{"scene": "worms", "set": {"worms.cuont": 1}}]}, 'did you mean "count"'),
        ({"shots": [flat("red", transition="fade", transition_time=2)]}, "longer than its shot"),
        ({"shots": [flat("red")], "lens": {"aperture": 0.01}}, "no depth to blur by"),
        ({"shots": [flat("red")], "kind": "worms"}, "either a kind or shots"),
        ({"shots": [{"scene": "worms"}] * 1001}, "limit of 1000"),
        ({"shots": [{"scene": "pipes", "duration": "13h"}] * 2}, "24 hours"),
    ],
)
def test_a_wrong_edit_gets_a_located_message(scene, message):
    error = refused("render -o a.mp4", saved(scene))
    assert message in error and re.match(r"[\w.-]+:\d+:\d+: error", error)


@pytest.mark.slow
@measures_memory
def test_memory_does_not_grow_with_the_shots(monkeypatch):
    # By default, glibc keeps tens of megabytes of freed frames for reuse. A fixed threshold makes it return them.
    monkeypatch.setenv("MALLOC_MMAP_THRESHOLD_", "131072")

    def peak(count):
        edit = saved(
            {
                "size": "720p",
                "fps": 4,
                "shots": [
                    {"scene": "pipes", "duration": 0.5, "transition": "fade", "set": {"seed": n}} for n in range(count)
                ],
            }
        )
        return peak_memory(f"hash {edit} --jobs 1")

    assert peak(24) < 1.2 * peak(3)


def test_export_gives_the_state_of_the_shot_that_shows():
    assert data(f"export {saved(THREE)} --at 1.5s") == data("export worms-card --size 96x54 --at 0.5s")


def test_a_retracting_round_starts_and_ends_empty_and_the_manuals_stinger_covers_the_frame():
    page = (Path(__file__).parents[2] / "app/manual/edits.md").read_text()
    write("stinger.toml", page[page.index("# stinger.toml"):].split("```")[0])
    alpha = frames("stinger.toml")[:, :, :, 3]
    assert alpha[0].max() == 0 and alpha[25].min() == 255 and alpha[-1].max() == 0
    bare = frames("stinger.toml --set layers.cover.height=0")[:, :, :, 3].mean(axis=(1, 2))
    assert (np.diff(bare[:25]) >= -1).all() and (np.diff(bare[25:]) <= 1).all() and bare[25] > 128
