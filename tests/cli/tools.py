"""Ways to run the real binary, and to read what it wrote with other people's decoders."""

import csv
import json
import math
import os
import re
import shlex
import struct
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("SEEDREEL", str(ROOT / "build/release/seedreel"))
KINDS = ["worms", "pipes", "platform"]
SCENES = sorted(path.stem for path in (ROOT / "scenes").glob("*.toml"))
CHROMIUM = ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
            "--disable-background-networking", "--disable-component-update", "--user-data-dir=profile",
            *(["--no-sandbox"] if os.geteuid() == 0 else [])]

measures_memory = pytest.mark.skipif(bool(os.environ.get("SEEDREEL_SANITIZE")),
                                     reason="a sanitizer's own memory and time swamp the program's")


def command(line, *words):
    return [PROGRAM, *shlex.split(line), *map(str, words)]


def run(line, *words, status=0, env=None, launcher=(), **options):
    result = subprocess.run([*launcher, *command(line, *words)], capture_output=True, timeout=300,
                            env=os.environ | (env or {}), **options)
    result.err = result.stderr.decode(errors="replace")
    assert status in (None, result.returncode), result.err
    return result


def out(line, *words, **options):
    return run(line, *words, **options).stdout.decode()


def data(line, *words, **options):
    return json.loads(out(line, *words, **options))


def files(folder="."):
    return {str(path): path.read_bytes() if path.is_file() else None for path in Path(folder).rglob("*")}


def refused(line, *words, **options):
    """The message of a run that must end with status 2 and touch nothing."""
    before = files()
    result = run(line, *words, status=2, **options)
    assert files() == before
    assert json.loads(result.stdout)["errors"] if "--json" in command(line, *words) else result.stdout == b""
    return result.err


def start(line, *words, **options):
    return subprocess.Popen(command(line, *words), stderr=subprocess.PIPE, **options)


def peak_memory(line):
    """In bytes, of the largest process of a run that must succeed. That is often a worker.

    Linux starts a child's peak at its parent's size, so a small interpreter starts the run.
    """
    script = ("import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
              "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)")
    return 1024 * int(subprocess.check_output([sys.executable, "-c", script, *command(line)]))


def wait_until(condition, process):
    while not condition():
        assert process.poll() is None, "it ended too early"
        time.sleep(0.005)


def frames(line, size="160x90"):
    """Frames as RGBA: frame, row, column, channel."""
    width, height = map(int, size.split("x"))
    raw = run(f"render {line} --size {size} -o - --raw").stdout
    return np.frombuffer(raw, np.uint8).reshape(-1, height, width, 4).astype(int)


def pixels(path):
    return np.array(Image.open(path).convert("RGBA")).astype(int)


def probe(path):
    return json.loads(subprocess.check_output(
        ["ffprobe", "-v", "error", "-of", "json", "-show_streams", "-show_format", "-show_frames", f"file:{path}"]))


def decode(path):
    stream = probe(path)["streams"][0]
    decoder = ["-c:v", "libvpx-vp9"] if stream["codec_name"] == "vp9" else []
    result = subprocess.run(
        ["ffmpeg", "-v", "error", *decoder, "-i", f"file:{path}", "-fps_mode", "passthrough", "-sws_flags",
         "accurate_rnd+full_chroma_int", "-f", "rawvideo", "-pix_fmt", "rgba", "-"], capture_output=True, check=True)
    assert result.stderr == b""
    return np.frombuffer(result.stdout, np.uint8).reshape(-1, stream["height"], stream["width"], 4).astype(int)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}" = {toml(item)}' for key, item in value.items()) + "}"
    return "[" + ", ".join(map(toml, value)) + "]" if isinstance(value, list) else json.dumps(value, ensure_ascii=False)


def saved(scene, name="scene.toml"):
    return write(name, "".join(f"{key} = {toml(value)}\n" for key, value in scene.items()))


def mock(name):
    """The environment that preloads one of the libraries in mocks/."""
    if os.environ.get("SEEDREEL_SANITIZE"):
        pytest.skip("a sanitizer must be the first to replace the C library's functions")
    return {"LD_PRELOAD": str(Path(PROGRAM).parent / f"tests/lib{name}.so")}


def children(process):
    return [int(word) for word in Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()]


def has_osmesa():
    return subprocess.run(command("doctor --gl osmesa"), capture_output=True).returncode == 0


def ffmpeg(line):
    return subprocess.run(["ffmpeg", "-v", "error", "-y", *shlex.split(line)], check=True,
                          stdout=subprocess.PIPE).stdout


def write_turned(source, degrees, name):
    """Turns a track clockwise by its matrix, for which FFmpeg's flags differ by version."""
    whole = Path(source).read_bytes()
    cosine, sine = (round(65536 * part(math.radians(degrees))) for part in (math.cos, math.sin))
    # The matrix lies 44 bytes after the type of the track's header, in 16.16 fixed point.
    at = whole.index(b"tkhd") + 44
    write(name, whole[:at] + struct.pack(">5i", cosine, sine, 0, -sine, cosine) + whole[at + 20:])


AWKWARD = {row["name"]: row for row in csv.DictReader((ROOT / "scenes/awkward.csv").read_text().splitlines())}
TO_SDR = "zscale=t=bt709:p=bt709"


def awkward(name, scene):
    """Renders one row of the built-in table, and gives its file's name."""
    write("row.csv", ",".join(AWKWARD[name]) + "\n" + ",".join(AWKWARD[name].values()))
    run(f"render {scene} --table row.csv -o '{{name}}.mp4'")
    return f"{name}.mp4"


def dead_links(pages):
    """The links and pictures in these Markdown files that lead to no file, or to no heading."""
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    assert pages
    dead = []
    for page in pages:
        for link, anchor in re.findall(r'''(?:\]\(|<img src=")([^)"#]*)#?([^)"]*)''', page.read_text()):
            target = page.parent / link if link else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                dead.append(f"{page}: {link}#{anchor}")
    return dead
