"""A strict reader of ProRes alpha, after SMPTE RDD 36. FFmpeg's own decoder forgives what Apple's does not."""

import re
import struct


def alpha_is_complete(payload, pixels):
    """Eight-bit alpha is pairs of a difference and a run, which must cover the slice exactly."""
    pair = re.compile(r"(?:1[01]{8}|0[01]{4})(?:1|00000([01]{11})|0(?!0000)([01]{4}))")
    bits, at = "".join(f"{byte:08b}" for byte in payload), 0
    while pixels > 0 and (found := pair.match(bits, at)):
        pixels -= 1 + int(found[1] or found[2] or "0", 2)
        at = found.end()
    return pixels == 0


def prores_faults(movie):
    faults = []
    for frame in re.finditer(b"icpf", movie):
        header_size, version, _, width = struct.unpack_from(">HH4sH", movie, frame.end())
        faults += ["version 0"] * (version == 0)
        picture = frame.end() + header_size
        picture_size, count = struct.unpack_from(">IH", movie, picture + 1)
        sizes = struct.unpack_from(f">{count}H", movie, picture + 8)
        frame_size, = struct.unpack_from(">I", movie, frame.start() - 4)
        assert picture_size == 8 + 2 * count + sum(sizes) == frame_size - 8 - header_size
        blocks = (width + 15) // 16
        row = [8] * (blocks // 8) + [part for part in (4, 2, 1) if blocks & part]
        at = picture + 8 + 2 * count
        for index, size in enumerate(sizes):
            colour = movie[at] // 8 + sum(struct.unpack_from(">3H", movie, at + 2))
            if not alpha_is_complete(movie[at + colour:at + size], 256 * row[index % len(row)]):
                faults.append("no last run")
            at += size
    assert b"icpf" in movie
    return faults
