"""The portable archive, and the GitHub action that installs it. scripts/check-install tries it in bare roots."""

import fcntl
import hashlib
import http.server
import os
import platform
import re
import shutil
import signal
import subprocess
import threading
from pathlib import Path

import pytest
from tools import PROGRAM, ROOT, children, command, dead_links, files, out, run, wait_until, write

pytestmark = [pytest.mark.no_shader_cache, pytest.mark.slow]
VERSION = out("--version").split()[-1]
RELEASE = f"v{VERSION}/seedreel-{VERSION}-linux-{platform.machine()}.tar.gz"


def bundle(archive, **options):
    return subprocess.check_output([ROOT / "scripts/bundle", archive], text=True, **options)


@pytest.fixture(scope="session")
def archive(tmp_path_factory):
    """Made and unpacked once for all of pytest's workers."""
    if platform.freedesktop_os_release().get("VERSION_CODENAME") != "bookworm":
        pytest.skip("the archive is made from Debian 12's packages")
    if Path(PROGRAM) != ROOT / "build/release/seedreel":
        pytest.skip("the archive holds the release build, and this is another")
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared
    path = shared / "seedreel.tar.gz"
    with open(shared / "archive.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not path.exists():
            Path(f"{path}.sha256").write_text(bundle(path))
            (shared / "our tools").mkdir()
            subprocess.run(["tar", "-xzf", path, "-C", shared / "our tools"], check=True)
    return path


@pytest.fixture
def folder(archive):
    (only,) = (archive.parent / "our tools").iterdir()
    return only


def portable(folder, line):
    return [folder / "bin/seedreel", *command(line)[1:]]


def test_it_is_small_and_a_second_build_has_the_same_bytes(archive):
    assert archive.stat().st_size <= 175e6
    line = bundle("seedreel.tar.gz", umask=0o077, env=os.environ | {"TZ": "Asia/Tokyo"})
    assert line == f"{hashlib.sha256(archive.read_bytes()).hexdigest()}  seedreel.tar.gz\n"


def test_it_says_what_it_holds(folder):
    listed = dict(re.findall(r"^(\S+) (\d\S*) \S+=\S+$", (folder / "PACKAGES.txt").read_text(), re.M))
    for package, version in listed.items():
        assert subprocess.check_output(["dpkg-query", "-Wf", "${Version}", package], text=True) == version
        assert (folder / "share/doc/debian/copyright" / package).stat().st_size > 0
    names = {path.name for path in [*folder.glob("lib/*.so*"), *folder.glob("share/fonts/*")]}
    owners = {name: set() for name in names}
    # `dpkg-query --search` takes half a minute for this many patterns, so the packages' lists are read instead.
    for files_of_package in Path("/var/lib/dpkg/info").glob("*.list"):
        for name in names.intersection(line.rpartition("/")[2] for line in files_of_package.read_text().splitlines()):
            owners[name].add(files_of_package.stem.split(":")[0])
    assert len(owners) > 100 and [name for name in owners if not owners[name] & set(listed)] == []
    for name in ("doc/seedreel/install.md", "man/man1/seedreel.1", "bash-completion/completions/seedreel",
                 "doc/debian/common-licenses/GPL-2", "fonts/DejaVuSans.ttf"):
        assert (folder / "share" / name).exists()
    assert (folder / re.findall(r"share/\S+\.md", (folder / "README.txt").read_text())[0]).exists()
    # The help names the manual's folder, whose end would pass for a checkout at /seedreel.
    assert str(ROOT).encode() not in (folder / "libexec/seedreel").read_bytes().replace(b"share/doc/seedreel", b"")


@pytest.mark.parametrize("gl", ["osmesa", "egl"])
def test_it_writes_the_same_files_with_nothing_of_the_hosts(folder, gl):
    write("rows.csv", "layers.name.text\nZoë €\n".encode("cp1252"))
    lines = [f"render worms-card --table rows.csv --encoding windows-1252 --size 128x72 --duration 0.3s --gl {gl} "
             f"{flags} --audio {ROOT}/tests/fuzz/corpus/sound/beat.mp3" for flags in
             ("-o out/a.mp4 -o out/a.webm -o out/a.mov -o out/a.gif -o out/f/", "-o out/hevc.mp4 --codec hevc",
              "-o out/av1.mp4 --codec av1", "-o out/hap.mov --codec hap")]
    lines[0] += "".join(f" --set layers.{path.stem}.image={path} --set layers.{path.stem}.opacity=0.5"
                        for path in (ROOT / "tests/fuzz/corpus/artwork").iterdir())
    lines.append(f"render pipes-chrome --set pipes.environment={ROOT}/tests/fuzz/corpus/panorama/sky.exr "
                 f"--size 128x72 --frames 30 --gl {gl} -o out/lit.png -o out/lit.mp4 --pass depth=out/z.exr")
    for line in lines:
        run(line)
    expected = files("out")
    shutil.rmtree("out")

    system = f"/usr/lib/{platform.machine()}-linux-gnu"
    hostile = {"LD_LIBRARY_PATH": system, "LD_PRELOAD": f"{system}/libz.so.1", "GCONV_PATH": f"{system}/gconv",
               "LIBGL_DRIVERS_PATH": f"{system}/dri", "SEEDREEL_DRI_DIR": f"{system}/dri",
               "SEEDREEL_FONT_DIR": "/usr/share/fonts/truetype/open-sans",
               "__EGL_VENDOR_LIBRARY_FILENAMES": "/usr/share/glvnd/egl_vendor.d/50_mesa.json"}
    for line in lines:
        subprocess.run(["strace", "--follow-forks", "--successful-only", "--trace=openat", "--output=trace",
                        *portable(folder, line)], env=os.environ | hostile, check=True)
        opened = re.findall(r'"([^"]*(?:\.so[.\d]*|\.ttf|\.json))"', Path("trace").read_text())
        assert len(opened) > 50
        assert [path for path in opened if not path.startswith(str(folder)) and ".parts/" not in path] == []
    assert files("out") == expected


def test_signals_statuses_and_workers_are_the_programs(folder):
    Path("seedreel").symlink_to(folder / "bin/seedreel")
    assert subprocess.run(["./seedreel", "render", "nothing", "-o", "a.png"]).returncode == 2
    ends = []
    for program in (PROGRAM, "./seedreel"):
        process = subprocess.Popen([program, *"render pipes-orbit --size 320x180 --duration 1h -j 2 -o a.mp4".split()])
        wait_until(lambda: len(children(process)) == 2, process)
        assert Path(f"/proc/{process.pid}/comm").read_text() == "seedreel\n"
        workers = children(process)
        process.send_signal(signal.SIGTERM)
        ends.append(process.wait())
        assert not any(Path(f"/proc/{worker}").exists() for worker in workers)
    assert ends[0] == ends[1] != 0


@pytest.mark.parametrize("place, cause", [("alone", "link to bin/seedreel rather than copy it"), ("a:b", "a colon")])
def test_a_launcher_that_cannot_start_says_why(folder, place, cause):
    Path(place, "bin").mkdir(parents=True)
    result = subprocess.run([shutil.copy(folder / "bin/seedreel", f"{place}/bin"), "list"], capture_output=True)
    assert result.returncode == 3 and cause in result.stderr.decode()


def test_the_slurm_script_submits_the_archives_program(folder):
    Path(write("bin/sbatch", '#!/bin/bash\nprintf "%s\\n" "$@" >>words; echo 1\n')).chmod(0o755)
    Path("bin/on-slurm").symlink_to(folder / "bin/seedreel-on-slurm")
    subprocess.run("on-slurm 2 -- worms -o a.mp4".split(), env={"PATH": "bin:/usr/bin"}, check=True)
    assert Path("words").read_text().splitlines().count(str(folder / "bin/seedreel")) == 2


def action(**inputs):
    runner = {"RUNNER_TEMP": str(Path.cwd()), "GITHUB_PATH": write("path", ""), "no_proxy": "127.0.0.1"}
    return subprocess.run(["sh", ROOT / ".github/actions/setup/install"], env=os.environ | runner | inputs,
                          capture_output=True, text=True)


def installed_version():
    return subprocess.check_output([f"{Path('path').read_text().strip()}/seedreel", "--version"], text=True)


def test_the_action_checks_a_local_archive(archive):
    wrong = action(ARCHIVE=str(archive), SHA256="0" * 64)
    assert wrong.returncode == 1 and "SHA-256" in wrong.stderr
    assert Path("path").read_text() == "" and not list(Path().glob("*/bin"))
    right = action(ARCHIVE=str(archive), SHA256=hashlib.sha256(archive.read_bytes()).hexdigest().upper())
    assert right.returncode == 0 and VERSION in installed_version()


@pytest.fixture
def server(archive):
    """The address of a server that has this version's release of the repository `ours`."""
    for suffix in ("", ".sha256"):
        link = Path(f"ours/releases/download/{RELEASE}{suffix}")
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(f"{archive}{suffix}")
    with http.server.HTTPServer(("127.0.0.1", 0), http.server.SimpleHTTPRequestHandler) as serving:
        threading.Thread(target=serving.serve_forever).start()
        yield f"http://127.0.0.1:{serving.server_port}"
        serving.shutdown()


def test_the_action_fetches_its_own_repositorys_release(server):
    assert "cannot fetch" in action(GITHUB_SERVER_URL=server, REPOSITORY="ours", VERSION="0.1.0").stderr
    assert action(GITHUB_SERVER_URL=server, REPOSITORY="ours").returncode == 0 and VERSION in installed_version()


def test_no_link_in_its_manual_is_dead(folder):
    assert dead_links(list((folder / "share/doc/seedreel").glob("*.md"))) == []


@pytest.mark.parametrize("page", ["install.md", "ci.md"])
def test_the_manuals_steps_install_it(archive, server, page):
    text = (ROOT / "app/manual" / page).read_text()
    steps = re.findall(r"^(?:    - )?((?:curl|echo|mkdir|tar|export) .*)", text, re.M)
    variables = {"SEEDREEL_URL": f"{server}/ours/releases/download/{RELEASE}", "no_proxy": "127.0.0.1",
                 "SEEDREEL_SHA256": hashlib.sha256(archive.read_bytes()).hexdigest(), "PATH": "/usr/bin",
                 "HOME": str(Path.cwd())}
    script = "\n".join([*steps, "seedreel --version"])
    assert VERSION in subprocess.check_output(["sh", "-ec", script], env=variables, text=True)
