"""Runs the commands that the manual and --help show.

A page's `sh` blocks run in order in one folder, after its `toml` blocks are saved under the names on their
first lines. Commands that need a checkout, root or a cluster are in `console` blocks, which other tests cover.
"""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from tools import PROGRAM, ROOT, data, dead_links, out, run, write

PAGES = [ROOT / "README.md", ROOT / "lib/README.md", ROOT / "scenes/README.md", *(ROOT / "app/manual").glob("*.md")]
COMMANDS = re.findall(r"^  (\w+)  ", out("--help").lower().split("subcommands:")[1], re.M)
# The same commands, at a size and a rate that take no time.
SHRUNK = f"""#!/bin/sh
case "$*" in
render*--stamp*) set -- "$@" --size 320x180 ;;
render*--duration\\ 10m*) set -- "$@" --size 32x18 --fps 0.5 ;;
render*--frames*|render*--fps*) set -- "$@" --size 64x36 ;;
render*|compare*--size*) set -- "$@" --size 64x36 --fps 4 ;;
esac
exec {shlex.quote(PROGRAM)} "$@"
"""


def blocks(page, language):
    return re.findall(f"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)


def run_script(script):
    Path(write("bin/seedreel", SHRUNK)).chmod(0o755)
    subprocess.run(["bash", "-euxo", "pipefail", "-c", script], check=True, stdin=subprocess.DEVNULL,
                   env=os.environ | {"PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}"})


def save_files(page):
    for text in blocks(page, "toml"):
        write(text.split()[1], text)


@pytest.mark.slow
@pytest.mark.parametrize("page", sorted(page for page in PAGES if blocks(page, "sh")), ids=lambda page: page.name)
def test_a_pages_commands_work(page):
    save_files(page)
    run_script("".join(blocks(page, "sh")))


@pytest.mark.slow(but_every=5)
@pytest.mark.parametrize("command", COMMANDS)
def test_each_commands_help_has_examples_that_work(command):
    save_files(ROOT / "app/manual/goldens.md")
    write("scene.toml", 'kind = "worms"')
    run("render pipes --size 16x16 --frames 0 -o a.png -o b.png -o still.png")
    run("render pipes --size 16x16 --frames 0 -o film.mp4 --shard 1/1")
    examples = out(f"{command} --help").split("Examples:\n")[1]
    assert f"seedreel {command}" in examples
    run_script(examples)


def test_the_ci_jobs_run_the_suite():
    page = ROOT / "app/manual/ci.md"
    save_files(ROOT / "app/manual/goldens.md")
    shutil.move("suite.toml", write("tests/suite.toml", ""))
    run("check tests/suite.toml --update")
    steps = [re.sub(r"\$\{\{ matrix.shard \}\}", "1", line) for job in blocks(page, "yaml")
             for line in re.findall(r"(?:- |run: )(seedreel (?:check|render).*)", job)]
    assert len(steps) == 4
    # The suite of 200 seeds is only listed, since it has no goldens here.
    save_files(page)
    steps = [step.replace("--report report", "--list") if "seeds.toml" in step else step for step in steps]
    run_script("\n".join(steps))
    assert Path("report/index.html").exists() and Path("results.xml").exists()

    write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.21)\nproject(user NONE)\n" + blocks(page, "cmake")[0])
    run_script("cmake -S . -B build -G Ninja; ctest --test-dir build --no-tests=error")


def test_the_video_job_passes_after_the_pages_steps():
    page = ROOT / "app/manual/verify.md"
    write("transcode.sh", re.findall(r"^ffmpeg .*\"\$2\"$", page.read_text(), re.M)[-1])
    run_script("\n".join(re.findall(r"- ((?:seedreel|sh) .*)", blocks(page, "yaml")[0])))
    assert Path("video.xml").exists()


def test_the_key_tables_match_the_declarations():
    subprocess.run([ROOT / "scripts/update-manual", "--check", "--program", PROGRAM], check=True)


def test_every_flag_is_in_the_manual_and_every_link_leads_somewhere():
    manual = "".join(page.read_text() for page in PAGES)
    flags = {flag for command in COMMANDS for flag in re.findall(r"--[a-z-]+", out(f"{command} --help"))}
    assert flags - set(re.findall(r"--[a-z-]+", manual)) == set()
    assert dead_links(PAGES) == []


def test_the_index_lists_every_page():
    index = ROOT / "app/manual/README.md"
    listed = set(re.findall(r"\]\((\w+\.md)", index.read_text()))
    assert listed == {page.name for page in index.parent.glob("[a-z]*.md")}


@pytest.mark.slow
def test_the_gallery_is_current_and_small():
    pictures = sorted((ROOT / "scenes/pictures").iterdir())
    assert {path.stem for path in pictures} == {path.stem for path in (ROOT / "scenes").glob("*.toml")}
    # Each release adds a record that may never change, so those from 1.1.0 on have a limit of their own.
    sizes = {path: path.stat().st_size for path in [*pictures, *(ROOT / "tests").rglob("*.png")]}
    for record in set((ROOT / "tests/releases").iterdir()) - {ROOT / "tests/releases" / name
                                                              for name in ("1.0.0", "release-2")}:
        assert sum(sizes.pop(path) for path in record.rglob("*.png")) < 500_000
    assert sum(sizes.values()) < 3_000_000
    for picture in pictures:
        # The picture's own recipe would draw it again even after its scene was edited.
        shown = data("info --json", picture)
        run(f"render {picture.stem} --size {shown['size']} --at {shown['at']} -o again.png")
        run("compare again.png", picture)
    summaries = [f"## {scene['name']}\n\n{scene['summary']}." for scene in data("list --json")["scenes"]]
    assert [each for each in summaries if each not in (ROOT / "scenes/README.md").read_text()] == []
