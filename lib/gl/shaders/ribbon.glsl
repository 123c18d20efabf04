// The piece of a ribbon between two ribs. Lengths are in Q13 of the piece's size, the rest in Q12.
// STYLE is 0 for glossy, 1 for flat and 2 for glow.

layout(location = 0) inout uint color;

// A value at the first rib, and its change up to the second.
int between(ivec2 ends, int along) { return ends.x + ((ends.y * along) >> 12); }

int times(int a, int b) { return (a * b) >> 12; }

void main() {
    int past_first = max(plane(data[0]) >> 14, 0);
    int before_second = max(plane(data[1]) >> 14, 1);
    int along = quotient(past_first << 12, past_first + before_second);
    // The distance from the chord, plus the term that makes it the distance from the arc.
    int side = (plane(data[2]) >> 14) + times(times(before_second, data[0].w), along);
    int covered = coverage(times(clamp(between(data[3].xy, along) - abs(side), -8191, 8191), data[1].w));
    uvec2 body = spread(uint(data[2].w));
#if STYLE == 1
    color = gather(spread(color) * uint(256 - covered) + body * uint(covered));
#else
    int across = (clamp(side, -16383, 16383) * between(data[3].zw, along)) >> 8;
    int x = min(abs(across), 4096);
    int x2 = times(x, x);
    // Rings bow towards the head as they pass over the back.
    int ring = ((between(data[4].xy, along) - (x2 >> 2)) & 4095) * 2 - 4096;
    int ring2 = times(ring, ring);
    int dimple = (ring2 * data[5].z) >> 8;
    int groove = times(times(ring2, ring2), dimple);
#if STYLE == 2
    int halo = clamp(times(9800 - min(abs(across), 9800), 2900), 0, 4096);
    int lit = covered + ((times(times(halo, halo), data[5].w) * (256 - covered)) >> 8);
    int core = times(4096 - x2, 4096 - groove);
    int white = (times(core, core) * covered * 3) >> 14;
    color = gather(spread(color) * uint(256 - lit) + body * uint(lit - white) + uint(white) * even_bytes);
#else
    int light = between(data[4].zw, along);
    int tone = between(data[5].xy, along);
    int height = 4096 - ((x2 + times(times(x2, x2), x2)) >> 1);
    int facing = times(clamp(across, -4096, 4096), light);
    int shade = max(1150 + min(tone, 0) + ((facing * 1250 + height * 2750) >> 12), 700);
    shade = min((shade * (4096 - ((groove * 3) >> 3))) >> 16, 256);
    int off_crest = min(abs(across - ((light * 7) >> 4)) * 3, 4096);
    int gloss = 4096 - times(off_crest, off_crest);
    gloss = times(gloss, gloss);
    int white = (((times(times(gloss, gloss), 4096 - dimple) >> 1) + max(tone, 0)) * covered) >> 12;

    // The shadow falls away from the light, and only darkens what is there: it leaves alpha alone.
    int shadow = clamp((6000 - abs(across + ((light * 3) >> 3))) * 5 >> 2, 0, 4096);
    int behind = ((256 - covered) * (256 - times(times(shadow, shadow), data[5].w))) >> 8;
    uvec2 sum = spread(color) * uint(behind) + body * uint(((covered - white) * shade) >> 8);
    uint alpha = (color >> 24) * uint(256 - covered) + 255u * uint(covered) + 128u;
    color = (gather(sum + uint(white) * even_bytes) & 0x00ffffffu) | ((alpha >> 8) << 24);
#endif
#endif
}
