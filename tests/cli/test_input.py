import os
import resource
import shlex
from pathlib import Path

import pytest
from tools import PROGRAM, data, measures_memory, out, pixels, refused, run, write

CLEAN = '''# Café
kind = "worms"
seed = 100
size = "64x36"
fps = 30
duration = "2s"
background = "#ff8800"

[worms]
count = 30
edges = "clamp"
'''
SUITE = '# Café\n[[case]]\nname = "a"\nscene = "pipes"\nsize = "32x18"\nseed = 30\n'
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "code page 437": lambda text: text.replace("é", "ü").encode("cp437"),
    "latin-1": lambda text: text.encode("latin-1"),
    "real": lambda text: text.replace("= 30\n", "= 30.0\n").encode(),
    "quoted": lambda text: text.replace("= 30\n", '= "30"\n').encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}


def resolved(*words, **options):
    return out("render --dry-run --at 0 -o a.png", *words, **options).split("# frames")[0]


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("form", SAVED)
def test_files_as_people_save_them(form):
    assert resolved(write("saved.toml", SAVED[form](CLEAN))) == resolved(write("clean.toml", CLEAN))
    run("check --update", write("suite.toml", SUITE))
    run("check", write("suite.toml", SAVED[form](SUITE)))


@pytest.mark.parametrize("flags", [
    "--seed 0100", "--size 64X36", "--size 64×36", "--set 'size=[64, 36]'", "--fps 30.0", "--fps 60/2",
    "--duration 2S", "--duration 2000MS", "--duration 0:02", "--duration '2 s'", "--set background=#F80",
    "--set kind=Worms --set worms.edges=CLAMP", "--set 'worms.count=\"30\"'", "--seed=5 --seed=100",
])
def test_flags_as_people_type_them(flags):
    write("clean.toml", CLEAN)
    assert resolved("clean.toml", *shlex.split(flags)) == resolved("clean.toml")


def test_named_values():
    scene = data("render PIPES --size 4K --fps 29.97 --duration 1:30 --set background=DarkOrange"
                 " --dry-run --json --sheet s.png")["scene"]
    assert [scene[key] for key in ("size", "fps", "duration", "background")] == [
        "3840x2160", "30000/1001", "90s", "#ff8c00"]


def test_a_scene_from_a_pipe():
    expected = resolved(write("clean.toml", CLEAN))
    assert resolved("-", input=CLEAN.encode("utf-16")) == resolved("/dev/stdin", input=CLEAN.encode()) == expected


def test_awkward_paths_and_extensions():
    write("my scènes/100% 12:30.TOML", CLEAN)
    run("render 'my scènes/100% 12:30.TOML' --frames 0 -o 12:30.MP4 -o 'é 5%/{scene}%.PNG'")
    assert pixels("é 5%/100% 12:30%.PNG").shape == (36, 64, 4) and "seed = 100" in out("info 12:30.MP4")


def test_a_folder_does_not_hide_a_built_in_scene():
    Path("pipes").mkdir()
    run("render pipes --size 16x16 --frames 7 -o pipes")
    assert os.listdir("pipes") == ["00007.png"]


@pytest.mark.parametrize("old, new, place, cause", [
    ("count", "cuont", "10:1", 'unknown key "worms.cuont"; did you mean "count"?'),
    ("count", "Count", "10:1", 'lower case: did you mean "count"?'),
    ("count = 30", "count = 0", "10:9", "worms.count: expected a whole number from 1 to 10000, not 0"),
    ("count = 30", "count = 2.5", "10:9", "whole number"),
    ("count = 30", "count = true", "10:9", "not true"),
    ("count = 30", "speed = 0,002", "10:10", "decimal point"),
    ("count = 30", "speed = nan", "10:9", "not nan"),
    ("count = 30", "loop = true", "10:1", "belongs at the top"),
    ("fps = 30", "speed = 1", "5:1", "belongs in the table [worms]"),
    ("[worms]", "[pipes]", "9:2", "its table is [worms]"),
    ('"clamp"', '"clmap"', "11:9", 'did you mean "clamp"?'),
    ('"clamp"', "“clamp”", "11:9", "curly quotes"),
    ('"2s"', "10s", "6:14", 'duration = "10s"'),
    ('"#ff8800"', "#ff0000", "7:14", 'background = "#ff0000"'),
    ('"#ff8800"', '"ornage"', "7:14", 'did you mean "orange"?'),
    ("= 100", "= -1", "3:8", "from 0 to 9223372036854775807"),
    ("= 100", "= 99999999999999999999", "3:28", "too large"),
    ("# Café", "```toml", "1:1", "code fence"),
    ("seed = 100", "format = 2", "3:10", "upgrade"),
    ('kind = "worms"', "", "1:1", '"kind" is missing'),
    ("count = 30", 'events = [{at = 1, keys = "QZ"}]', "10:27", "the keys are"),
    ("count = 30", "events = [{at = 1, set = {}}]", "10:26", "changes nothing"),
    ("count = 30", "events = [{at = 1, set = {cont = 3}}]", "10:27", 'did you mean "count"?'),
])
def test_a_mistake_gets_its_place_and_its_mend(old, new, place, cause):
    write("old.mp4", "an earlier video")
    message = refused("render -o old.mp4", write("scene.toml", CLEAN.replace(old, new, 1)))
    assert message.startswith(f"scene.toml:{place}: error: ") and cause in message


def test_all_of_a_files_wrong_keys_come_at_once_after_the_first_mistake_of_syntax():
    text = CLEAN.replace("= 100", "= -1").replace("count", "cuont").replace('"clamp"', '"a"')
    for text, places in ((text, ["3", "10", "11"]), (text.replace('"2s"', "2s").replace('"a"', "“a”"), ["6"])):
        assert [line.split(":")[1] for line in refused("validate", write("scene.toml", text)).splitlines()] == places


def test_a_repeated_key_gets_no_advice_on_quotes():
    message = refused("validate", write("scene.toml", CLEAN + "count = 2.5"))
    assert message.startswith("scene.toml:12:") and "not valid TOML" in message


@pytest.mark.parametrize("text, cause", [
    ('{"kind": "worms"}', "JSON"), ("kind: worms\nseed: 3\n", "YAML"), ("", "empty"), (b"\0\0\0\1\2", "not a text"),
])
def test_what_is_no_scene_is_named(text, cause):
    for command in ("validate", "check"):
        assert cause in refused(command, write("file.toml", text))


@pytest.mark.parametrize("line, cause", [
    ("render . -o a.mp4", "folder"),
    ("render pipse -o a.mp4", 'did you mean "pipes"?'),
    ("rendr pipes", 'did you mean "render"?'),
    ("render pipes --sede 1", 'did you mean "--seed"?'),
    ("render pipes", "-o video.mp4"),
    ("render --out= pipes", "--out: error: the value is empty"),
    ("render pipes -o a.mp4 --seed ''", "--seed: error: the value is empty"),
    ("render pipes -o --loop", "the value is missing"),
    ("render pipes -o a.mp4 --seed -1", "from 0 to"),
    ("render pipes -o a.mp4 --seed 9223372036854775808", "from 0 to"),
    ("render pipes -o a.mp4 --fps nan", "frame rate"),
    ("render pipes -o a.mp4 --fps 29,97", "decimal point"),
    ("render pipes -o a.mp4 --duration 0", "above 0"),
    ("render pipes -o a.mp4 --jobs 0", "from 1 to"),
    ("render pipes -o a.mp4 --set pipes.speed", "KEY=VALUE"),
    ("render pipes -o a.mp4 --frames 300", "frames 0 to 299"),
    ("render pipes -o a.mp4 --frames 9-3", "3-9"),
    ("render pipes -o a.png --frames 1 --at 1", "one of them"),
    ("render pipes -o a.png", "--at 5s or --frames 0, or number them with -o 'a_{frame:04}.png'"),
    ("render pipes -o a.avi", ".mp4"),
    ("render pipes -o a.mp4 --shard 0/3", "from 1 to 3"),
    ("render platform-classic -o a.png --seed 2147483647", "Flash"),
])
def test_wrong_arguments_name_their_cause(line, cause):
    assert cause in refused(line)


def test_validate_goes_on_after_a_bad_scene():
    result = data("validate --json", write("bad.toml", "kind = 3"), "pipes", status=2)
    assert [scene["valid"] for scene in result["scenes"]] == [False, True]


def one_gibibyte_and_one_second():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (1, 1))


@measures_memory
@pytest.mark.parametrize("line", [
    "render large.toml", "render /dev/zero", "render dotted.toml", "render nested.toml",
    "render pipes --size 16385x2", "render pipes --size 16384x4098", "render pipes --fps 241",
    "render pipes --duration 25h", "render pipes --set start=23h --duration 2h", "render pipes --at 86401",
    "render pipes --seeds 0-100000", "render pipes --seeds 0-9223372036854775807",
    "render worms --set worms.count=10000 --set worms.segments=2048",
    "render worms --set worms.count=10000 --duration 24h",
    "render pipes --set pipes.grid=256x256x256 --set pipes.max_length=100000",
    "render pipes --set pipes.speed=1000 --set pipes.concurrent=256 --duration 24h",
    "render platform --set platform.view=level --set platform.length=10000",
])
def test_past_a_limit_the_refusal_is_cheap_and_names_it(line):
    write("large.toml", CLEAN + "#" * 2**20)
    write("dotted.toml", "a" + ".a" * 50_000 + " = 1")
    write("nested.toml", "a = " + "[" * 100_000)
    assert "limit" in refused(f"{line} -o '{{seed}}.mp4'", preexec_fn=one_gibibyte_and_one_second)


def test_the_program_prints_its_version():
    assert out("--version").startswith(Path(PROGRAM).name + " 1.")
