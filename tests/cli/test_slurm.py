import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from tools import PROGRAM, ROOT, run, write

SCENE = "worms --size 320x180 --fps 29.97 --duration 30s --segment 1s"
VIDEO = "my film; $(false).mp4"
# Kills the first task once it has finished a segment, and requeues it without Slurm's usual wait.
SCRIPT = """
array=$("$@" | head -n 1)
until [ -e "$VIDEO.parts/00000.segment" ]; do sleep 0.02; done
scontrol requeue "${array}_1"
while [ -n "$(squeue --noheader)" ]; do
    scontrol update JobId="${array}_1" StartTime=now 2>/dev/null || true
    sleep 1
done
"""


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("slurmctld"), reason="Slurm is not installed; scripts/setup slurm does that")
def test_an_array_with_a_requeued_task_gives_the_single_runs_bytes():
    if os.geteuid() != 0 or subprocess.run(["unshare", "--net", "--pid", "--fork", "true"]).returncode != 0:
        pytest.skip("a private cluster needs root and namespaces")
    submit = [ROOT / "scripts/render-on-slurm", "3", "--output=task-%a.log", "--", *shlex.split(SCENE), "-o", VIDEO]
    subprocess.run([ROOT / "tests/cli/slurm-cluster", "sh", "-ec", SCRIPT, "sh", *submit], check=True,
                   env=os.environ | {"SEEDREEL": PROGRAM, "VIDEO": VIDEO}, timeout=240)
    log = Path("task-1.log").read_text()
    assert "REQUEUE" in log and " kept" in log
    run(f"render {SCENE} -o single.mp4")
    assert Path(VIDEO).read_bytes() == Path("single.mp4").read_bytes() and not Path(f"{VIDEO}.parts").exists()


def submit(options, scene=SCENE, **more):
    """What the script does with an sbatch that only notes its arguments."""
    Path(write("bin/sbatch", '#!/bin/sh\necho "$*" >>submitted\necho 77\n')).chmod(0o755)
    line = [ROOT / "scripts/render-on-slurm", "16", *options.split(), "--", *scene.split(), "-o", "a.mp4"]
    result = subprocess.run(line, capture_output=True, text=True, **more,
                            env=os.environ | {"SEEDREEL": PROGRAM, "PATH": f"bin:{os.environ['PATH']}"})
    return result, Path("submitted").read_text().splitlines() if Path("submitted").exists() else []


@pytest.mark.parametrize("options", ["--array=1-16%4 --dependency=afterok:5", "-a 1-16%4 -d afterok:5",
                                     "--array 1-16%4 --dependency afterok:5", "-a1-16%4 -dafterok:5"])
def test_a_throttle_and_a_dependency_hold_for_the_array_alone(options):
    result, (array, join) = submit(f"--mem=1G {options}")
    assert result.stderr == "" and "--mem=1G" in array and "--mem=1G" in join
    assert array.count("1-16") == array.count("1-16%4") == array.count("afterok:5") == 1
    assert "1-16" not in join and "afterok:5" not in join and "afterok:77" in join


def test_jobs_that_must_fail_are_not_submitted():
    result, jobs = submit("", "-", input='kind = "worms"')
    assert (result.returncode, jobs) == (2, []) and "standard input" in result.stderr
    run(f"render {SCENE} --seed 1 --shard 30/30 -o a.mp4")
    result, jobs = submit("")
    assert (result.returncode, jobs) == (2, []) and "seed is 1 there" in result.stderr
