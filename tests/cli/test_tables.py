import json
from pathlib import Path

import pytest
from tools import data, files, out, pixels, refused, run, write

CLEAN = 'name,seed,layers.name.text,worms.scale\nann,1,"Ann, Zo\u00eb",1.5\nbo,2,"Bo\n""B""",\n'
LINE = "render worms-card --size 64x36 --frames 0 --table rows.csv -o 'out/{name}.png'"


def rows():
    recipes = {path.stem: data("info --json", path) for path in Path("out").iterdir()}
    return {name: (own["seed"], own["layers"]["name"]["text"], own["worms"]["scale"]) for name, own in recipes.items()}


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("table, encoding", [
    (CLEAN, None), ("\ufeff" + CLEAN.replace("\n", "\r\n"), None), (CLEAN.replace("\n", "\r")[:-1], None),
    ('name;seed;layers.name.text;worms.scale\nann;1;Ann, Zo\u00eb;1,5\nbo;2;"Bo\n""B""";\n', "windows-1252"),
    ('name\tseed\tlayers.name.text\tworms.scale\nann\t1\tAnn, Zo\u00eb\t1,50\nbo\t2\t"Bo\n""B"""\n', "utf-16"),
    ("Guests, by name,,\n,,,\n\n" + CLEAN.replace("\nbo", "\n,,,\n\nbo") + ",,,\n \n", None), ("sep=,\n" + CLEAN, None),
    (' Name , SEED,Layers.Name.Text\u00a0,worms.scale,,\n ann ,1.0, "Ann, Zo\u00eb" ,"1,5",,\nbo,2,"Bo\n""B""",,,\n',
     None)])
def test_a_table_as_spreadsheets_save_it_reads_as_a_clean_one(table, encoding):
    write("rows.csv", table.encode(encoding or "utf-8"))
    if encoding:
        assert "--encoding" in refused(LINE)
    result = run(LINE + f" --encoding {encoding}" * bool(encoding))
    own_scale = data("render worms-card --dry-run --size 8x8 --frames 0 -o a.png --json")["scene"]["worms"]["scale"]
    assert rows() == {"ann": (1, "Ann, Zo\u00eb", 1.5), "bo": (2, 'Bo\n"B"', own_scale)}
    assert "set these keys: seed, layers.name.text, worms.scale" in result.err and "warning" not in result.err


@pytest.mark.parametrize("table, messages", [
    ("name,seed\na,1\nb,x\n\nc,-1\n", ["row 3: error: seed", "row 5: error: seed"]),
    ("name,seed\na,1\nb,2,3\n", ["row 3", "3 cells"]), ('name,seed\na,1\n"b,2\nc,3\n', ["row 3", "quote"]),
    ("name;seed\na;1.000\n", ["row 2", "could mean 1000 or 1.000"]), ("name,seed\na,1.2E+15\n", ["rounded"]),
    ("name,seed\na,1\nA,2\na,3\n", ["row 4", "collide", "row 2"]), ("name,seed\n,1\n", ["row 2", "{name}", "empty"]),
    ("name,Name\na,b\n", ["two columns"]), ("nmae,seed\na,1\n", ['did you mean "nmae"']), ("name,seed\n", ["no rows"]),
    ("a,1\nb,2\n", ["needs a header"]), ("", ["empty"]), ("name|seed\na|1\n", ["commas, semicolons or tabs"]),
    ("name,layers.name.text\na,\u4e2d\n", ["row 2", "U+4E2D"]), ("PK\3\4", ["save it as CSV"]),
    ("name\n" + "x" * 300, ["row 2", "limit"]), ("name\n" + "a\n" * 10001, ["limit of 10000 rows"])],
    ids=lambda case: str(case)[:24])
def test_a_wrong_table_is_refused_before_any_row_is_drawn(table, messages):
    write("rows.csv", table)
    message = refused(LINE)
    assert [each for each in messages if each not in message] == [], message


@pytest.mark.parametrize("column, key", [("sed", "seed"), ("layers.nmae.text", "layers.name.text"),
                                         ("thickness", "worms.thickness"), ("pipes.radius", "no key")])
def test_a_column_that_nearly_names_a_key_is_pointed_out(column, key):
    write("rows.csv", f"name,{column}\na,1\n")
    assert key in next(line for line in run(LINE).err.splitlines() if "warning" in line)


def test_a_cell_stays_in_its_folder_and_is_not_expanded():
    write("rows.csv", "name\n../up\n/abs/x\n..\n{seed}%d\na, b\n")
    run("render worms --size 8x8 --frames 0 --table rows.csv -o 'out/{name}/{row:02}.png'")
    assert sorted(name for name in files() if name.endswith("png")) == [
        "out/__/03.png", "out/___up/01.png", "out/_abs_x/02.png", "out/a, b/05.png", "out/{seed}%d/04.png"]


def test_a_path_in_a_table_counts_from_the_table():
    run("render pipes --size 8x8 --at 5s -o data/logo.png")
    write("data/rows.csv", "layers.logo.image,size\nlogo.png,32x18\nlogo.png,18x32\n")
    run("render worms --frames 0 --table data/rows.csv -o '{size}.png' --sheet sheet.png")
    assert pixels("18x32.png").shape == (32, 18, 4) and pixels("32x18.png")[9, 16, 3] == 255


def test_update_redoes_only_a_corrected_row():
    table = "name,layers.name.text\n" + "".join(f"n{n},Guest {n}\n" for n in range(12))
    line = ("render worms-card --size 64x36 --fps 5 --set at=2s --table rows.csv -o 'out/{name}.mp4' "
            "-o 'out/{name}.jpg' --json")
    write("rows.csv", table)
    assert data(line)["frames"] == 12 * 31
    before = files("out")
    write("rows.csv", table.replace("Guest 7", "Gast 7"))
    assert "layers.name.text is" in refused(f"{line} --resume")
    assert data(f"{line} --update")["frames"] == 31
    after = files("out")
    assert len(after) == 24 and {name for name in after if after[name] != before[name]} == {"out/n7.mp4", "out/n7.jpg"}
    run(line)
    assert files("out") == after


def test_update_replaces_the_segments_of_a_longer_recipe():
    line = "render worms --size 64x36 --segment 0.5 -o a.mp4"
    run(f"{line} --duration 3s --shard 1/1")
    run(f"{line} --duration 1s --update")
    updated = files()
    run(f"{line} --duration 1s")
    assert files() == updated


def test_vary_gives_every_combination_across_shards_and_manifests():
    line = ("render pipes --size 32x18 --at 3s --vary pipes.radius=0.1,0.3 --seeds 4-5 "
            "--vary 'pipes.colors=[\"red\", \"blue\"],ember' -o 'out/{row}-{pipes.radius}-{seed}.png'")
    for shard in (1, 2, 3):
        run(f"{line} --shard {shard}/3 --manifest 'm{{shard}}.json'")
    listed = [each for shard in (1, 2, 3) for each in json.loads(Path(f"m{shard}.json").read_text())["outputs"]]
    assert [(each["row"], each["seed"]) for each in listed] == [(row, seed) for row in (1, 2, 3, 4) for seed in (4, 5)]
    assert sorted(each["path"] for each in listed) == sorted(files("out"))
    alone = out("hash pipes --size 32x18 --at 3s --seed 5 --set pipes.radius=0.3 --set pipes.colors=red,blue")
    assert listed[5]["path"] == "out/3-0.3-5.png" and listed[5]["hash"] == alone.split()[2]


def test_a_sheet_is_labelled_with_the_values():
    for name, values in (("a", "0.75,0.5"), ("b", "0.750,0.5")):
        run(f"render pipes --size 160x90 --at 3s --vary pipes.fog={values} --sheet {name}.png")
    differing = (pixels("a.png") != pixels("b.png")).any(2).nonzero()
    assert differing[0].min() > 98 and differing[0].max() < 128


@pytest.mark.parametrize("flags, message", [
    ("--vary pipes.radius=0.1,9 -o '{row}.png'", "--vary pipes.radius=9"), ("--vary seed=1,2 -o a.png", "collide"),
    ("--vary seed=1,2 --seeds 1-2 -o '{seed}.png'", "both choose"), ("--vary seed -o a.png", "KEY=A,B"),
    ("--vary seed=1,2 -o -", "one stream"), ("--encoding latin1 -o a.png", "--table")])
def test_wrong_variants_are_refused(flags, message):
    assert message in refused(f"render pipes --frames 0 {flags}")


def test_a_pasted_fence_is_no_row_and_a_total_gets_a_warning():
    line = "render worms --size 16x16 --frames 0 -o {name}.png --json --table"
    assert data(line, write("fenced.csv", "```csv\nname,seed\nann,1\n```\n"))["rows"] == 1
    assert "row 3: warning: this row looks like a total" in run(line, write("t.csv", "name,seed\nann,1\nTotal,1")).err


def test_a_poster_beside_a_video_is_explained():
    line = "render worms --size 16x16 --duration 0.2s -o a.mp4 -o a.jpg"
    assert "--set at=" in refused(line) and "gets one frame" in run(f"{line} --at 1s").err


@pytest.mark.parametrize("table, texts", [
    ('name\tlayers.name.text\na\t12" pizza\nb\t"Weird Al" Y\n', ['12" pizza', '"Weird Al" Y']),
    ('name,layers.name.text\na,12" or 14"\nb,"x, ""y"""\n', ['12" or 14"', 'x, "y"']),
    ("name,layers.name.text\r\na,Ann\r\n\x1a", ["Ann"]), ("name,layers.name.text\na,Ann\x1a", ["Ann"])])
def test_quotes_inside_cells_and_a_closing_ctrl_z(table, texts):
    write("rows.csv", table)
    run(LINE)
    assert [row[1] for row in rows().values()] == texts


@pytest.mark.parametrize("values, texts", [
    ("'80s,'90s", ["'80s", "'90s"]), (":-},ok,fine", [":-}", "ok", "fine"]), (":-[,it's,5\"", [":-[", "it's", '5"']),
    ("\"a,b\",'c,d',e [f,g]", ["a,b", "c,d", "e [f,g]"])])
def test_only_closed_quotes_and_brackets_hold_commas(values, texts):
    run("render worms-card --size 8x8 --at 0 -o '{row}.png' --vary", f"layers.name.text={values}")
    assert [data("info --json", path)["layers"]["name"]["text"] for path in sorted(Path().glob("*.png"))] == texts


def test_a_column_named_as_an_image_layer_is_pointed_to_its_image():
    run("render worms --size 8x8 --at 0 -o a.png")
    write("rows.csv", "name,photo\na,a.png\n")
    assert 'did you mean "layers.photo.image"' in run(f"{LINE} --set layers.photo.image=a.png").err
