"""How the benchmark runs commands in turn, times them, and prints its tables."""

import json
import mmap
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

X264 = "-c:v libx264 -preset veryfast -crf 18 -threads 4 -x264-params cpu-independent=1:stitchable=1".split()
# Preloaded into the screensaver: one byte on standard output for each frame that it shows.
SWAP_COUNTER = """
#include <dlfcn.h>
#include <unistd.h>
extern "C" unsigned eglSwapBuffers(void* display, void* surface) {
    static auto swap = reinterpret_cast<unsigned (*)(void*, void*)>(dlsym(RTLD_NEXT, "eglSwapBuffers"));
    return write(1, ".", 1) == 1 ? swap(display, surface) : 0;
}
"""

Command = Sequence[str | Path]


def run(command: Command) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def processor_seconds() -> float:
    """Of all the commands that have ended."""
    return os.times().children_user + os.times().children_system


def warm_memory() -> None:
    """Touches and frees more memory than any one process takes.

    A virtual machine may give idle pages back to its host, and they are slow to touch again. Without this,
    that cost falls on whichever command is larger than the one before it.
    """
    with mmap.mmap(-1, 2**31, mmap.MAP_PRIVATE) as memory:
        memory.madvise(mmap.MADV_HUGEPAGE)
        memory[::mmap.PAGESIZE] = bytes(len(memory) // mmap.PAGESIZE)


def table(header: list[str], rows: list[list[str]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(row) + " |")
    print(flush=True)


def middle(ratios: list[float], digits: int = 1) -> str:
    return f"{statistics.median(ratios):.{digits}f}"


def spread(ratios: list[float], digits: int = 1) -> str:
    return f"{middle(ratios, digits)} ({min(ratios):.{digits}f} to {max(ratios):.{digits}f})"


def folder_bytes(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.iterdir())


@dataclass
class Timing:
    # For each round, the seconds that passed, and those of processor time.
    rounds: list[float]
    processor: list[float]
    # What the last run printed.
    output: str

    @property
    def seconds(self) -> float:
        return statistics.median(self.rounds)

    def over(self, other: "Timing") -> list[float]:
        """Round by round, since the machine's speed drifts."""
        return [own / theirs for own, theirs in zip(self.rounds, other.rounds)]

    def processor_over(self, other: "Timing") -> list[float]:
        return [own / theirs for own, theirs in zip(self.processor, other.processor)]

    def cost(self) -> Any:
        return json.loads(self.output)["cost"]


@dataclass
class Bench:
    program: Path
    runs: int
    scratch: Path
    cold: bool
    # A build of another commit, to time beside this one.
    rival: Path | None

    def race(self, *commands: Command, runs: int = 0) -> list[Timing]:
        """Times each command, taking them in turn."""
        seconds: list[list[float]] = [[] for _ in commands]
        processor: list[list[float]] = [[] for _ in commands]
        outputs = [""] * len(commands)
        for _ in range(runs or self.runs):
            for index, command in enumerate(commands):
                if not self.cold:
                    warm_memory()
                start, used = time.perf_counter(), processor_seconds()
                outputs[index] = run(command)
                seconds[index].append(time.perf_counter() - start)
                processor[index].append(processor_seconds() - used)
        return [Timing(*each) for each in zip(seconds, processor, outputs)]

    def seedreel(self, command: str, *arguments: str | Path) -> Command:
        return [self.program, command, *arguments, "--json", "--quiet"]

    def stream_to(self, path: Path, arguments: list[str], through: Command = ("cat",)) -> None:
        with path.open("wb") as file, subprocess.Popen(
            [self.program, "render", *arguments, "-o", "-", "--quiet"], stdout=subprocess.PIPE
        ) as source:
            subprocess.run(through, stdin=source.stdout, stdout=file, check=True)
            os.fsync(file.fileno())

    def against_x264(self, arguments: list[str]) -> list[Timing]:
        frames = self.scratch / "frames"
        self.stream_to(frames, arguments)
        return self.race(
            self.seedreel("render", *arguments, "-o", self.scratch / "ours.mp4"),
            ["ffmpeg", "-v", "error", "-y", "-i", frames, *X264, self.scratch / "theirs.mp4"],
        )

    def against_png(self, arguments: list[str], size: str) -> tuple[list[Timing], float]:
        frames, ours, theirs = (self.scratch / name for name in ("frames", "ours", "theirs"))
        raw = ["ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-s", size, "-pix_fmt"]
        to_rgb = [*raw, "rgba", "-i", "-", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
        self.stream_to(frames, [*arguments, "--raw"], to_rgb)
        theirs.mkdir()
        timings = self.race(
            self.seedreel("render", *arguments, "-o", f"{ours}/"),
            [*raw, "rgb24", "-i", frames, theirs / "%05d.png"],
        )
        ratio = folder_bytes(ours) / folder_bytes(theirs)
        shutil.rmtree(ours)
        shutil.rmtree(theirs)
        return timings, ratio

    def screensaver_rate(self, size: str, seconds: int = 10) -> float:
        counter = self.scratch / "counter.so"
        compiler: Command = ["c++", "-shared", "-fPIC", "-x", "c++", "-", "-o", counter]
        subprocess.run(compiler, input=SWAP_COUNTER, text=True, check=True)
        display = ["xvfb-run", "--auto-servernum", "--server-args", f"-screen 0 {size}x24 -nolisten tcp"]
        pipes = ["env", f"LD_PRELOAD={counter}", "/usr/libexec/xscreensaver/pipes", "-root", "-delay", "0"]
        swaps = subprocess.run([*display, "timeout", str(seconds), *pipes], capture_output=True).stdout
        if b"." not in swaps:
            sys.exit("benchmark: xscreensaver's pipes showed no frame")
        return swaps.count(b".") / seconds
