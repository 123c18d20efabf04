import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from tools import (KINDS, PROGRAM, ROOT, command, data, decode, files, frames, measures_memory, out, pixels, probe,
                   refused, run, start, wait_until, write)

# 61 frames: four segments of 15, and one of a single frame.
FILM = "render worms --size 160x90 --fps 29.97 --duration 2.03s --segment 0.5s"
STILLS = "render pipes --size 64x36 --at 5s"
FRAMES = "render platform --size 64x36 --duration 0.4s"


def single_run(line=FILM):
    run(f"{line} -o single.mp4")
    return Path("single.mp4").read_bytes()


def shards(count, *numbers, flags=""):
    for number in numbers:
        run(f"{FILM} {flags} --shard {number}/{count} -o film.mp4")


@pytest.mark.slow(but_every=2)
@pytest.mark.parametrize("count", [1, 3, 7])
def test_shards_join_to_the_single_runs_bytes(count):
    shards(count, *range(count, 0, -1))
    assert not Path("film.mp4").exists()
    assert data("join film.mp4 --json")["frames"] == 61
    assert Path("film.mp4").read_bytes() == single_run() and sorted(os.listdir()) == ["film.mp4", "single.mp4"]
    found = probe("film.mp4")
    assert found["streams"][0]["time_base"] == "1/30000"
    assert [frame["pts"] for frame in found["frames"]] == [1001 * n for n in range(61)]


@pytest.mark.parametrize("jobs", [1, 12])
def test_jobs_change_no_byte(jobs):
    run(f"{FILM} --jobs {jobs} -o film.mp4")
    assert Path("film.mp4").read_bytes() == single_run()


def test_gnu_parallel_runs_shards_at_once():
    subprocess.run(["parallel", "--jobs", "4", "--quote", *command(f"{FILM} --shard {{}}/4 -o film.mp4"),
                    ":::", "1", "2", "3", "4"], check=True)
    run("join film.mp4")
    assert Path("film.mp4").read_bytes() == single_run()


def test_a_killed_run_resumes_to_the_same_bytes():
    line = f"{FILM} --duration 12.02s"
    write("film.mp4", "an earlier video")
    process = start(f"{line} -o film.mp4")
    wait_until(Path("film.mp4.parts/00001.segment").exists, process)
    process.kill()
    process.wait()
    assert Path("film.mp4").read_text() == "an earlier video"
    result = data(f"{line} -o film.mp4 --resume --json")
    assert result["kept"] >= 30 and result["frames"] + result["kept"] == 360
    assert Path("film.mp4").read_bytes() == single_run(line) and sorted(os.listdir()) == ["film.mp4", "single.mp4"]
    assert data(f"{line} -o film.mp4 --resume --json")["frames"] == 0


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("kind", KINDS)
def test_resume_fills_gaps_between_segments(kind):
    line = FILM.replace("worms", kind) + " --jobs 2"
    for number in (2, 4):
        run(f"{line} --shard {number}/5 -o film.mp4")
    assert data(f"{line} -o film.mp4 --resume --json")["kept"] == 30
    assert Path("film.mp4").read_bytes() == single_run(f"{line} -o f/")


@pytest.mark.skipif(os.geteuid() != 0, reason="SVT-AV1 asks for real-time scheduling only as root")
def test_av1_leaves_the_main_thread_as_it_was():
    process = start(f"{FILM} --duration 10m --codec av1 --jobs 2 -o film.mp4")
    wait_until(Path("film.mp4.parts/00000.segment").exists, process)
    policy = os.sched_getscheduler(process.pid)
    process.kill()
    process.wait()
    assert policy == os.sched_getscheduler(0)


def test_join_names_each_bad_segment_and_removes_nothing():
    shards(5, 2, flags="--seed 8")
    shards(5, 1, 3, 5)
    cut = Path("film.mp4.parts/00002.segment")
    cut.write_bytes(cut.read_bytes()[:-40])
    message = refused("join film.mp4")
    assert "00001.segment: error: this segment is foreign: seed is 8 there and 0 here" in message
    assert "00002.segment: error: this segment is cut short" in message
    assert "00003.segment: error: this segment is missing" in message
    assert "seed is 8 there and 0 here" in refused(f"{FILM} -o film.mp4 --resume")
    shards(5, 2)
    assert data(f"{FILM} -o film.mp4 --resume --json")["frames"] == 30
    assert Path("film.mp4").read_bytes() == single_run()


def test_a_flipped_bit_or_a_renamed_segment_is_found():
    shards(1, 1)
    shutil.copy("film.mp4.parts/00000.segment", "film.mp4.parts/00001.segment")
    flipped = bytearray(Path("film.mp4.parts/00003.segment").read_bytes())
    flipped[-30] ^= 1
    write("film.mp4.parts/00003.segment", bytes(flipped))
    message = refused("join film.mp4")
    assert "number 0 under another name" in message and "00003.segment: error: this segment is damaged" in message
    assert "no segments" in refused("join other.mp4")


@pytest.mark.parametrize("flag, key", [("--crf 30", "crf"), ("--set worms.count=3", "worms.count"),
                                       ("--segment 1s", "segment_frames")])
def test_resume_refuses_another_recipe_and_names_the_key(flag, key):
    shards(2, 1)
    assert f"{key} is " in refused(f"{FILM} {flag} -o film.mp4 --resume")


def test_resume_redoes_only_the_frames_that_are_not_whole():
    run(f"{FRAMES} -o f/")
    whole = files()
    write("f/00003.png", whole["f/00003.png"][:-5])
    write("f/00004.png", "")
    os.remove("f/00009.png")
    untouched = os.stat("f/00005.png").st_ino
    assert data(f"{FRAMES} -o f/ --resume --json")["frames"] == 3
    assert files() == whole and os.stat("f/00005.png").st_ino == untouched
    assert "platform.theme is" in refused(f"{FRAMES} -o f/ --resume --set platform.theme=snow")


def test_frames_of_a_longer_run_are_reported_and_left():
    run(f"{FRAMES} -o f/")
    assert "6 frames left by an earlier, longer run, numbered 6 to 11" in run(
        f"{FRAMES} --duration 0.2s -o f/ --resume").err
    assert len(os.listdir("f")) == 12


def test_frame_names():
    run("render pipes --size 8x8 --duration 1h --frames 7 -o a/ -o 'b/%03d.png' -o '{scene}/{frame}/{seed}.png'")
    assert {name for name, content in files().items() if content} == {"a/000007.png", "b/007.png", "pipes/7/0.png"}


def test_shards_divide_frames_and_seeds():
    run(f"{FRAMES} -o whole/")
    for number in (1, 2, 3):
        assert data(f"{FRAMES} -o parts/ --shard {number}/3 --json")["frames"] == 4
        run(f"{STILLS} --seeds 4,9 --shard {number}/3 -o 'art/{{seed}}.png'")
    assert sorted(files("parts").values()) == sorted(files("whole").values())
    assert sorted(os.listdir("art")) == ["4.png", "9.png"]


def test_a_seed_in_a_sweep_equals_that_seed_alone():
    sweep = f"{STILLS} --seeds 128-139 -o 'art/{{seed:04}}.png' --sheet sheet.png --manifest all.json"
    run(sweep)
    run(f"{STILLS} --seed 137 -o alone.png")
    assert Path("art/0137.png").read_bytes() == Path("alone.png").read_bytes()
    listed = json.loads(Path("all.json").read_text())["outputs"]
    assert [(each["path"], each["seed"]) for each in listed] == [(f"art/0{n}.png", n) for n in range(128, 140)]
    assert listed[9]["hash"] == out("hash alone.png").split()[2] and listed[9]["recipe"] == out("info alone.png")
    before = files()
    os.remove("art/0130.png")
    assert data(f"{sweep} --resume --json")["frames"] == 1 and files() == before


def test_the_sheet_shows_each_seed_over_its_label():
    run(f"{STILLS} --seeds 1,88 --sheet sheet.png")
    sheet = pixels("sheet.png")
    cells = [sheet[8:, 8:136], sheet[8:, 136:]]
    for seed, cell in zip((1, 88), cells):
        assert np.array_equal(cell[:36, :64], frames(f"pipes --at 5s --seed {seed}", "64x36")[0])
    assert [np.ptp(np.nonzero(cell[36:, :, 0] > 200)[1]) + 1 for cell in cells] == [10, 22]


def test_a_sweep_of_videos():
    run(f"{FILM} --seeds 0-2 -o '{{seed}}.mp4' --manifest all.json")
    assert Path("0.mp4").read_bytes() == single_run() != Path("1.mp4").read_bytes()
    listed = json.loads(Path("all.json").read_text())["outputs"][2]
    assert listed["hash"] in subprocess.check_output(["xxhsum", "-H3", "2.mp4"], text=True)


@pytest.mark.parametrize("flags", [
    "--seeds 1-2 --at 0 -o a.png", "--seeds 1,11 --frames 1,11 -o '{seed}{frame}.png'", "-o a.mp4 -o ./a.mp4",
    "--seeds 1-2 --at 0 -o '{seed}/../a.png'", "--seeds 1-2 --at 0 -o '{seed}.png' --sheet 2.png",
])
def test_names_that_would_collide_are_refused(flags):
    assert "collide" in refused(f"render pipes {flags}")


@pytest.mark.slow(but_every=3)
@pytest.mark.parametrize("output, rival", [("film.mp4", ""), ("film.mp4", "--shard 1/2"), ("f/", "--seed 1")])
def test_a_second_run_is_kept_from_an_output_in_use(output, rival):
    line = f"{FILM} --duration 10m -o {output}"
    first = start(line)
    wait_until(lambda: list(Path().rglob("00000.*")), first)
    assert "another run is writing" in run(f"{line} {rival}", status=3).err
    first.terminate()
    assert first.wait() == 143


@pytest.mark.parametrize("name", ["c.mp4", "c.gif"])
def test_a_link_is_the_same_output_as_its_target(name):
    os.symlink(f"store/{name}", name)
    assert "collide" in refused(f"{FILM} --fps 25 -o {name} -o store/{name}")
    first = start(f"{FILM} --fps 25 --duration 10m -o store/{name}")
    wait_until(lambda: len(list(Path().rglob(".*"))) > 1, first)
    assert "another run is writing" in run(f"{FILM} --fps 25 --seed 1 -o {name}", status=3).err
    first.terminate()
    assert first.wait() == 143


def test_a_dry_run_writes_nothing_and_estimates_the_size():
    line = "render platform --size 320x180 --duration 4s -o new/a.mp4 -o new/f/ --manifest m.json"
    text, guess = out(f"{line} --dry-run"), data(f"{line} --dry-run --json")
    assert files() == {} and guess["frames"] == 120 and guess["estimated_seconds"] > 0
    assert "new/f/00000.png to new/f/00119.png" in text and "# time: about" in text
    run("validate -", input=text.encode())
    run(line)
    actual = [os.path.getsize("new/a.mp4"), sum(map(len, files("new/f").values()))]
    assert all(0.5 < each["estimated_bytes"] / size < 2 for each, size in zip(guess["outputs"], actual))


@pytest.mark.slow
@measures_memory
@pytest.mark.parametrize("output", ["a.mp4", "f/", "-"])
def test_memory_does_not_grow_with_length(output):
    def peak(seconds):
        process = start(f"render platform --size 480x270 --duration {seconds} --jobs 2 -o {output}",
                        stdout=subprocess.PIPE)
        while process.stdout.read(200_000):
            time.sleep(0.004)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return usage.ru_maxrss

    assert peak(30) < 1.15 * peak(3)


def test_a_closed_pipe_ends_the_run_quietly():
    for line in ("render worms --size 64x36 --duration 1h -o -", "hash worms --state-only --duration 1h"):
        process = start(line, stdout=subprocess.PIPE)
        process.stdout.read(100)
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (141, b"")


def test_cores_follow_the_affinity():
    one = str(min(os.sched_getaffinity(0)))
    assert json.loads(subprocess.check_output(["taskset", "-c", one, PROGRAM, "doctor", "--json"]))["cores"] == 1


def test_shards_replace_the_parts_of_a_longer_run():
    shards(1, 1, flags="--duration 6s")
    shards(2, 1, 2)
    run("join film.mp4")
    assert Path("film.mp4").read_bytes() == single_run()


def test_each_shard_has_a_manifest_of_its_own():
    line = f"{STILLS} --seeds 1-4 --shard 2/2 -o '{{seed}}.png' --manifest"
    assert "{shard}" in refused(f"{line} all.json")
    run(f"{line} 'part{{shard}}.json'")
    assert [each["seed"] for each in json.loads(Path("part2.json").read_text())["outputs"]] == [3, 4]


@pytest.mark.slow
def test_a_sweep_notices_what_another_run_did_to_a_seed_that_it_had_not_reached():
    line = "render worms --size 64x36 --duration 20s -o '{seed}/'"
    run(f"{line} --seed 2 --frames 0-4")
    sweep = start(f"{line} --seeds 1-2 --jobs 1 --resume")
    wait_until(Path("1/00000.png").exists, sweep)
    sweep.send_signal(signal.SIGSTOP)
    run(f"{line} --seed 2 --frames 0-9 --set worms.count=3")
    sweep.send_signal(signal.SIGCONT)
    assert sweep.wait() == 2 and b"worms.count is 3" in sweep.stderr.read()


def zero_the_middle(path, count):
    content = bytearray(Path(path).read_bytes())
    middle = len(content) * 2 // 3
    content[middle:middle + count] = bytes(byte == 0 for byte in content[middle:middle + count])
    write(path, bytes(content))


@pytest.mark.slow(but_every=5)
@pytest.mark.parametrize("count", [1, 4096])
@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.mov"])
def test_resume_makes_a_damaged_video_again(name, count):
    line = f"{FILM} -o {name} --manifest m.json"
    run(line)
    whole = files()
    assert data(f"{line} --resume --json")["frames"] == 0
    zero_the_middle(name, count)
    assert data(f"{line} --resume --json")["frames"] == 61 and files() == whole


def test_resume_finds_damage_in_a_video_from_before_checksums():
    release = ROOT / "tests/releases/1.0.0"
    zero_the_middle(shutil.copy(release / "videos/a.mp4", "."), 512)
    film = json.loads((release / "record.json").read_text())["film"]
    assert data(f"render {film} -o a.mp4 --resume --json")["frames"] == 36


@pytest.mark.parametrize("left", [[], [3, 4]])
def test_a_join_that_was_killed_while_cleaning_up_is_finished(left):
    shards(1, 1)
    shutil.copytree("film.mp4.parts", "saved")
    run("join film.mp4")
    os.rename("saved", "film.mp4.parts")
    for index in {0, 1, 2, 3, 4} - set(left):
        os.remove(f"film.mp4.parts/0000{index}.segment")
    assert data("join film.mp4 --json")["frames"] == 61 and os.listdir() == ["film.mp4"]


def test_join_does_not_take_another_video_for_the_finished_one():
    run(f"{FILM} --seed 1 -o film.mp4")
    shards(2, 2)
    assert "missing" in refused("join film.mp4")


def test_the_scenes_at_chooses_only_the_still():
    line = "render worms --size 160x90 --duration 2s --set at=1.01s -o v.mp4 -o f/ -o v.png"
    assert data(f"{line} -o v.gif --manifest m.json --json")["frames"] == 61
    assert len(decode("v.mp4")) == len(decode("v.gif")) == len(os.listdir("f")) == 60
    assert np.array_equal(pixels("v.png"), frames("worms --at 1.01s")[0])
    assert json.loads(Path("m.json").read_text())["outputs"][61]["frame"] == 30
    assert data(f"{line} --resume --json")["kept"] == 61
    os.remove("v.png")
    assert sum(data(f"{line} --segment 1s --shard {n}/3 --json")["frames"] for n in (1, 2, 3)) == 61
    assert Path("v.png").exists()


def test_a_manifest_does_not_outlive_the_files_that_it_lists():
    line = f"{FRAMES} -o f/ --manifest m.json"
    run(line)
    refused(f"{line} --seed 1 --resume")
    process = start(f"{line} --seed 1 --duration 10m")
    wait_until(Path("f/00020.png").exists, process)
    process.kill()
    process.wait()
    assert not Path("m.json").exists()


def test_a_large_seed_is_also_text():
    seed = 2**53 + 1
    run(f"{STILLS} --seed {seed} -o a.png --manifest 'm{{seed}}.json'")
    assert json.loads(Path(f"m{seed}.json").read_text())["outputs"][0]["seed_text"] == str(seed)
    assert data("info a.png --json")["seed_text"] == str(seed)
    assert "{seed}" in refused(f"{STILLS} --seeds 1-2 --sheet '{{seed}}.png'")


def test_a_bare_percent_d_in_a_stills_name_is_pointed_out():
    assert '"50150iscount.png"' in run(f"{STILLS} -o 50%discount.png").err
    for line in (f"{STILLS} -o a%04d.png", f"{FRAMES} -o b%d.png"):
        assert "warning" not in run(line).err


@pytest.mark.parametrize("old, new", [("f/", "f/"), ("'{frame:5}/a.png'", "'{frame:6}/a.png'")])
def test_frames_with_other_padding_are_reported(old, new):
    run(f"{FRAMES} -o {old}")
    message = run(f"{FRAMES} --duration 1h --frames 0-3 --resume -o {new}").err
    assert "12 frames left by an earlier run" in message and '"00011' in message


def test_a_sheet_passes_over_the_empty_start_of_a_round():
    scene = "pipes --loop --seed 2"
    run(f"render {scene} --size 64x36 --sheet sheet.png")
    shown = frames(scene, "64x36")
    fullness = abs(shown - shown[150, 0, 0]).mean(axis=(1, 2, 3))
    same = [n for n in range(150) if np.array_equal(pixels("sheet.png")[8:44, 8:72], shown[n])]
    assert fullness[150] < 1 and fullness[same[-1]] == pytest.approx(fullness[:150].max(), rel=0.01)
