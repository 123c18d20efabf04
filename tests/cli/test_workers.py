"""The worker processes that draw for every command."""

import os
import select
import signal
import subprocess
from pathlib import Path

import pytest
from tools import children, data, files, measures_memory, mock, out, run, start, wait_until, write

pytestmark = pytest.mark.no_shader_cache

ORBIT = "pipes --size 320x180 --set pipes.camera=orbit --set start=4s"
LONG = f"{ORBIT} --duration 10m --jobs 3"
SUITE = '[[case]]\nname = "a"\nscene = "pipes-orbit"\nsize = "640x360"\nframes = "100-299"'
COMMANDS = [f"hash {LONG}", f"render {LONG} -o f/", f"render {LONG} -o a.mp4", "check suite.toml --update --jobs 3",
            f"render {LONG} --seeds 1-3 -o '{{seed}}.mp4'"]


def has_mesa(child):
    return "LLVM" in Path(f"/proc/{child}/maps").read_text()


def start_with_busy_workers(line):
    write("suite.toml", SUITE)
    process = start(line, stdout=subprocess.DEVNULL)
    wait_until(lambda: sum(map(has_mesa, children(process))) >= 2, process)
    return process, [child for child in children(process) if has_mesa(child)]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("line", COMMANDS)
def test_several_workers_share_a_heavy_scene_and_none_outlives_the_run(line, number):
    process, _ = start_with_busy_workers(line)
    workers = [os.pidfd_open(child) for child in children(process)]
    os.kill(children(process)[0], signal.SIGSTOP)
    process.send_signal(number)
    assert process.wait(60) in (128 + number, -number) and len(workers) == 3
    assert all(select.select([worker], [], [], 60)[0] for worker in workers)


@pytest.mark.parametrize("line", COMMANDS)
def test_a_worker_that_dies_is_a_clear_error(line):
    process, workers = start_with_busy_workers(line)
    os.kill(workers[1], signal.SIGKILL)
    assert process.wait(120) == 3 and b"worker process that draws frames ended with signal 9" in process.stderr.read()
    assert not list(Path().rglob(".*"))


@pytest.mark.slow
@pytest.mark.parametrize("scene", [ORBIT, f"{ORBIT} --transparent", "pipes --size 720p --set start=8.5s"])
def test_bytes_do_not_depend_on_which_worker_drew_a_frame(scene):
    results = []
    for jobs in (1, 4):
        line = f"render {scene} --duration 1.2s --jobs {jobs}"
        run(f"{line} -o a.webm")
        results.append((run(f"{line} -o f/ -o - --raw").stdout, files(), out(line.replace("render", "hash"))))
    assert results[0] == results[1]


@pytest.mark.slow
def test_a_killed_run_of_several_workers_resumes_to_the_same_bytes():
    line = f"render {ORBIT} --duration 3s --segment 0.4s -o a.mp4 -o f/"
    process, _ = start_with_busy_workers(f"{line} --jobs 3")
    wait_until(Path("a.mp4.parts/00000.segment").exists, process)
    process.kill()
    process.wait()
    assert 0 < data(f"{line} --jobs 4 --resume --json")["frames"] < 90
    resumed = files()
    run(f"{line} --jobs 1")
    assert files() == resumed


def peak_memory(process):
    return int(Path(f"/proc/{process}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024


@pytest.mark.slow
@measures_memory
@pytest.mark.parametrize("scene", [
    "worms --at 1 --set worms.count=512 --set worms.segments=2048 --set worms.segment_length=.0001"
    " --set worms.thickness=.5 --set worms.scale=2 --set worms.twistiness=1 --set worms.variety=0",
    "pipes --at 59s --set pipes.grid=49x49x49 --set pipes.max_length=1000 --set pipes.pipes_per_round=9999"
    " --set pipes.concurrent=20 --set pipes.speed=100 --set pipes.fittings=1 --set pipes.hold=1m"])
def test_a_crowded_scenes_geometry_is_not_all_in_memory(scene):
    process = start(f"hash {scene} --size 160x90")
    wait_until(lambda: children(process), process)
    worker = children(process)[0]
    # Two seconds of the worker's time, by when it is well into the drawing.
    wait_until(lambda: int(Path(f"/proc/{worker}/stat").read_text().split()[13]) > 200, process)
    peak = peak_memory(worker)
    process.terminate()
    assert process.wait(30) == 143 and peak < 300e6


@measures_memory
def test_av1s_memory_follows_jobs_and_not_the_hosts_size():
    line = "render pipes --size 720p --duration 0.3s --codec av1 --jobs 1 --json -o a.mp4"
    usual = data(line)["cost"]["peak_memory"]
    assert data(line, env=mock("large_host"))["cost"]["peak_memory"] < 1.1 * usual


def test_leaving_out_hidden_faces_changes_no_pixel():
    # Nothing is left out of a still, whose camera is not known to move.
    track = """pipes-maze --size 640x360 --set pipes.camera=manual --set 'keyframes=[{at=9, set={"pipes.yaw"=200}}]'"""
    moving = out(f"hash {track} --frames 120-200:20 --jobs 1").splitlines()
    assert [out(f"hash {track} --frames {frame}").strip() for frame in (140, 200)] == [moving[1], moving[4]]
