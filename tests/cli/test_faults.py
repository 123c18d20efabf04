import fcntl
import os
import pty
import random
import resource
import shlex
import signal
import subprocess
import termios
import time
from pathlib import Path

import pytest
from tools import (command, data, files, has_osmesa, measures_memory, mock, pixels, refused, run, start, wait_until,
                   write)

pytestmark = pytest.mark.no_shader_cache

OLD = "the earlier file"
SCENE = "render platform --size 320x180 --duration 1s"
WRITERS = {
    "a.png": f"{SCENE} --at 0 -o a.png",
    "00000.png": f"{SCENE} -o ./",
    "a.mp4": f"{SCENE} -o a.mp4",
    "b.mp4": f"{SCENE} --segment 0.1s --crf 35 -o b.mp4",
    "a.gif": f"{SCENE} -o a.gif",
    "a.tmj": "export platform -o a.tmj",
}


def assert_only_the_old_file_is_left(name):
    left = {path: content for path, content in files().items() if content and not path.endswith(".segment")}
    assert left == {name: OLD.encode()}


@pytest.mark.parametrize("name", WRITERS)
def test_a_file_size_limit(name):
    write(name, OLD)
    result = run(WRITERS[name], status=3, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000)))
    assert "File too large" in result.err
    assert_only_the_old_file_is_left(name)


@pytest.mark.parametrize("fault, cause", [("cat /dev/zero >filler", "No space left"),
                                          ("mount -o remount,ro,bind .", "Read-only")])
@pytest.mark.parametrize("name", WRITERS)
def test_a_full_or_read_only_disk(name, fault, cause):
    namespace = ["unshare", "--map-root-user", "--mount"]
    Path("disk").mkdir()
    if subprocess.run([*namespace, "mount", "-t", "tmpfs", "none", "disk"]).returncode != 0:
        pytest.skip("this machine allows no private mount, which a small disk needs")
    # The spare page lets a write begin before the disk is full.
    script = f"""mount -t tmpfs -o size=64k none disk && cd disk && printf %s '{OLD}' >{name} && echo >spare
        {fault} 2>/dev/null; rm spare 2>/dev/null
        {shlex.join(command(WRITERS[name]))}; status=$?
        cp -a . .. && rm -f ../filler ../spare; exit $status"""
    result = subprocess.run([*namespace, "sh", "-c", script], capture_output=True, text=True)
    assert result.returncode == 3 and cause in result.stderr
    assert_only_the_old_file_is_left(name)


def test_a_full_standard_output():
    with open("/dev/full", "wb") as full:
        for line in ("list", f"{SCENE} -o -"):
            assert subprocess.run(command(line), stdout=full, stderr=subprocess.DEVNULL).returncode == 3


@pytest.mark.slow(but_every=4)
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1, signal.SIGKILL])
def test_a_signal_at_any_point(number):
    delays = random.Random(number)
    for _ in range(5):
        for name in ("a.mp4", "a.gif"):
            write(name, OLD)
        process = start(f"{SCENE} --duration 10m --fps 25 --jobs 3 --segment 0.2s -o a.mp4 -o a.gif -o f/")
        time.sleep(delays.uniform(0, 1.2))
        process.send_signal(number)
        assert process.wait() in (128 + number, -number)
        assert Path("a.mp4").read_text() == Path("a.gif").read_text() == OLD
        assert all(pixels(path).shape == (180, 320, 4) for path in Path("f").glob("*.png"))
        assert number == signal.SIGKILL or not list(Path().rglob(".*"))


def test_the_next_run_clears_what_sigkill_left():
    line = f"{SCENE} --fps 25 -o a.mp4 -o a.gif -o f/"
    process = start(f"{line} --duration 10m")
    wait_until(Path("f/00003.png").exists, process)
    process.kill()
    process.wait()
    assert len(list(Path().rglob(".*"))) >= 3
    run(line)
    assert not list(Path().rglob(".*")) and sorted(os.listdir()) == ["a.gif", "a.mp4", "f"]


def test_a_signal_reaches_a_run_whose_reader_sleeps_or_whose_writer_is_silent():
    for line, pipes in ((f"{SCENE} --duration 1h -o -", {"stdout": subprocess.PIPE}),
                        ("validate -", {"stdin": subprocess.PIPE})):
        process = start(line, **pipes)
        time.sleep(1.5)
        process.terminate()
        assert process.wait(30) in (143, -15)


def test_an_output_that_is_an_input_is_refused():
    run(f"{SCENE} --frames 3 -o a.png -o f/")
    write("scene.json", 'kind = "pipes"')
    write("suite.toml", '[[case]]\nname = "a"\nscene = "pipes"')
    os.symlink("a.png", "link.png")
    for line in ("render a.png -o ./a.png", "render a.png -o link.png", "render f/00003.png -o f/",
                 "render scene.json -o a.mp4 --manifest scene.json", "export scene.json -o scene.json",
                 "compare a.png f/00003.png --diff a.png", "check suite.toml --junit suite.toml"):
        assert "also an input" in refused(line)


@pytest.mark.parametrize("exists", [True, False])
def test_a_link_is_written_through(exists):
    write("store/a.png" if exists else "store/other", OLD)
    os.symlink("store/a.png", "a.png")
    run(f"{SCENE} --at 0 -o a.png")
    assert Path("a.png").is_symlink() and pixels("store/a.png").shape == (180, 320, 4)


def without(*libraries):
    """An environment in which the loader finds these libraries unusable."""
    for name in libraries:
        write(f"hidden/{name}", "")
    return {"LD_LIBRARY_PATH": "hidden"}


def test_without_mesa_only_drawing_fails_and_says_what_to_install():
    env = without("libOSMesa.so.8", "libEGL.so.1")
    for line in ("validate pipes", "export pipes", "export platform -o a.tmj", "hash pipes --state-only", "--help"):
        run(line, env=env)
    for line in ("render pipes -o new/a.mp4", "doctor"):
        assert "apt install libosmesa6" in run(line, env=env, status=3).err
    assert not Path("new").exists()


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("library", ["libavutil", "libavcodec", "libavformat"])
def test_without_libav_only_video_fails_and_says_what_to_install(library):
    version = subprocess.check_output(["pkg-config", "--modversion", library], text=True).split(".")[0]
    env = without(f"{library}.so.{version}")
    run(f"{SCENE} --at 0 -o a.png", env=env)
    run(f"{SCENE} -o old.mp4")
    for line in (f"{SCENE} -o new/a.mp4", "info old.mp4", "doctor"):
        assert "apt install libav" in (error := run(line, env=env, status=3).err) and library in error
    assert not Path("new").exists()


@measures_memory
def test_peak_memory_leaves_out_the_parents():
    ballast = b"x" * 2**28
    assert 2**20 < data("hash worms --state-only --at 0 --json")["cost"]["peak_memory"] < len(ballast) / 4


def test_egl_stands_in_for_a_missing_osmesa():
    assert data("doctor --json")["backend"] == ("osmesa" if has_osmesa() else "egl")
    facts = data("doctor --json", env=without("libOSMesa.so.8"))
    assert (facts["backend"], facts["known_frames"], facts["encoders"]["h264"]) == ("egl", "exact", "libx264")
    assert (facts["known_states"], facts["encoders"]["av1"]) == ("exact", "libsvtav1")


@pytest.mark.parametrize("codec", ["h265", "av1"])
def test_a_signal_stops_the_other_encoders_too(codec):
    process = start(f"{SCENE} --duration 10m --segment 1s --codec {codec} -o a.mp4")
    wait_until(Path("a.mp4.parts/00000.segment").exists, process)
    process.terminate()
    assert process.wait(60) == 143


@pytest.mark.parametrize("name", WRITERS)
def test_a_replaced_file_keeps_its_permissions(name):
    Path(write(name, OLD)).chmod(0o640)
    run(WRITERS[name])
    assert os.stat(name).st_mode & 0o777 == 0o640 and Path(name).read_bytes() != OLD.encode()


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.mov", "a.gif", "f/"])
def test_a_file_system_with_mandatory_locks(name):
    run(f"{SCENE} -o {name}", env=mock("mandatory_locks"))
    written = files()
    run(f"{SCENE} -o {name}")
    assert written == files()


def test_shards_on_nodes_that_do_not_see_each_others_locks():
    line, env = f"{SCENE} --duration 20s -o a.mp4 --shard", mock("node_local_locks")
    first = start(f"{line} 1/2", env=os.environ | env)
    wait_until(lambda: list(Path().glob("a.mp4.parts/.*")), first)
    first.send_signal(signal.SIGSTOP)
    run(f"{line} 2/2", env=env)
    first.send_signal(signal.SIGCONT)
    assert first.wait() == 0 and data("join a.mp4 --json")["frames"] == 600


def test_another_machines_scratch_file_is_cleared_only_when_it_is_old():
    new, old = (write(f".seedreel-0123456789abcdef-999999999-{number}.tmp", "") for number in (1, 2))
    os.utime(old, (0, time.time() - 25 * 3600))
    run(WRITERS["a.png"])
    assert sorted(os.listdir()) == [new, "a.png"]


def test_ctrl_c_ends_a_shells_loop():
    ours, theirs = pty.openpty()
    render = shlex.join(command(f"{SCENE} --duration 10m -q -o f/"))
    shell = subprocess.Popen(["bash", "-c", f"for n in 1; do {render}; done; touch went-on"], stdin=theirs,
                             start_new_session=True, preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0))
    wait_until(Path("f/00000.png").exists, shell)
    os.write(ours, b"\x03")
    assert shell.wait(60) == -signal.SIGINT and os.listdir() == ["f"] and not list(Path().rglob(".*"))


def test_a_sigint_from_a_program_gives_status_130():
    process = start(f"{SCENE} --duration 10m -o f/")
    wait_until(Path("f/00000.png").exists, process)
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130


@pytest.mark.parametrize("line", [
    f"{SCENE} -o f/ --manifest file/m.json", f"{SCENE} -o f/ --sheet file/s.png", f"{SCENE} -o f/ -o link.mp4",
    f"{SCENE} -o f/ -o {'n' * 300}.gif", "check suite.toml --update --junit file/j.xml",
    "check suite.toml --update --report file"])
def test_what_cannot_be_written_is_found_before_drawing(line):
    write("suite.toml", '[[case]]\nname = "a"\nscene = "pipes"')
    os.symlink(f"{write('file', OLD)}/a.mp4", "link.mp4")
    run(line, status=3)
    assert not list(Path().rglob("*.png"))


@measures_memory
@pytest.mark.parametrize("mebibytes", [60, 150, 250, 350])
def test_a_low_address_limit_is_named_and_no_package_is_blamed(mebibytes):
    limit = (mebibytes << 20, mebibytes << 20)
    error = run("render pipes -o a.mp4", status=3, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, limit)).err
    assert "ulimit -v" in error and "apt install" not in error


def test_control_characters_in_a_path_do_not_reach_the_terminal():
    name = "a\x1b[2J\x07\x9b"
    write(f"{name}/suite.toml", '[[case]]\nname = "a"\nscene = "s.toml"')
    write(f"{name}/s.toml", 'kind = "pipes"\nsize = "8x8"')
    for words, status in ((["render", "pipes", "--at", "0", "-o", f"{name}.png"], 0), (["info", name], 2),
                          (["render", "pipes", "--at", "0", "--dry-run", "-o", f"{name}.png"], 0),
                          (["validate", f"{name}/s.toml"], 0), (["check", f"{name}/suite.toml"], 1)):
        result = run("", *words, status=status)
        shown = result.err + result.stdout.decode()
        assert r"a\x1b[2J" in shown and not set("\x1b\x07\x9b") & set(shown)
