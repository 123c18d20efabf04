import os
import random
import resource
import shlex
import signal
import subprocess
import time
from pathlib import Path

import pytest
from tools import command, data, files, measures_memory, out, pixels, refused, run, start, wait_until, write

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


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_at_any_point(number):
    delays = random.Random(number)
    for _ in range(5):
        for name in ("a.mp4", "a.gif"):
            write(name, OLD)
        process = start(f"{SCENE} --duration 10m --fps 25 --segment 0.2s -o a.mp4 -o a.gif -o f/")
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


def test_a_link_is_written_through():
    write("store/a.png", OLD)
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


HASHES = "hash worms --size 1280x720 --duration 4s --set worms.count=9"


def start_hashing_with_a_copy():
    process = start(f"{HASHES} --jobs 2", stdout=subprocess.PIPE)
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
    wait_until(children.read_text, process)
    return process, int(children.read_text())


def test_a_copy_hashes_its_share():
    process, copy = start_hashing_with_a_copy()
    process.send_signal(signal.SIGSTOP)
    facts = Path(f"/proc/{copy}/stat")
    wait_until(lambda: facts.read_text().split()[2] == "Z", process)
    exit_code = facts.read_text().split()[-1]
    process.send_signal(signal.SIGCONT)
    hashes, _ = process.communicate(timeout=120)
    assert exit_code == "0" and hashes.decode() == out(f"{HASHES} --jobs 1")


def test_the_share_of_a_copy_that_dies_is_hashed_all_the_same():
    process, copy = start_hashing_with_a_copy()
    os.kill(copy, signal.SIGSTOP)
    own = b"".join(process.stdout.readline() for _ in range(60))
    with pytest.raises(subprocess.TimeoutExpired):
        process.wait(1)
    os.kill(copy, signal.SIGKILL)
    assert (own + process.stdout.read()).decode() == out(f"{HASHES} --jobs 1") and process.wait() == 0


def test_an_interrupted_hash_leaves_no_copy_behind():
    process, copy = start_hashing_with_a_copy()
    os.kill(copy, signal.SIGSTOP)
    for _ in range(60):
        process.stdout.readline()
    process.send_signal(signal.SIGTERM)
    process.communicate(timeout=60)
    assert process.returncode == 128 + signal.SIGTERM and not Path(f"/proc/{copy}").exists()


def test_egl_stands_in_for_a_missing_osmesa():
    assert "osmesa" in out("doctor")
    facts = data("doctor --json", env=without("libOSMesa.so.8"))
    assert (facts["backend"], facts["known_frames"], facts["encoders"]["h264"]) == ("egl", "exact", "libx264")


@pytest.mark.parametrize("codec", ["h265", "av1"])
def test_a_signal_stops_the_other_encoders_too(codec):
    process = start(f"{SCENE} --duration 10m --segment 1s --codec {codec} -o a.mp4")
    wait_until(Path("a.mp4.parts/00000.segment").exists, process)
    process.terminate()
    assert process.wait(60) == 143
