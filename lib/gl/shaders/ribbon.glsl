// The piece of a ribbon between two ribs. Lengths are in Q13 of the piece's size, the rest in Q12.

flat in ivec4 data[6];
layout(location = 0) inout uint color;

// Two 16-bit values in a word: one for each rib.
int between(int pair, int share) {
    int first = (pair << 16) >> 16;
    return first + ((((pair >> 16) - first) * share) >> 12);
}

void main() {
    ivec2 at = pixel();
    int past_first = max(plane(data[0].xyz, at) >> 14, 0);
    int span = past_first + max(plane(data[1].xyz, at) >> 14, 0);
    int along = quotient(past_first << 12, max(span, 1));

    // The distance from the centre line: a blend of the distances from the two tangents, plus the
    // term that makes it an arc.
    int side = plane(data[2].xyz, at) >> 14;
    int middle = (along * (4096 - along)) >> 10;
    side += (((plane(data[3].xyz, at) >> 14) - side) * ease(along) + ((span * data[0].w) >> 12) * ((middle * middle) >> 16)) >> 12;

    int half_width = max(between(data[1].w, along), 1);
    int covered = coverage((clamp(half_width - abs(side), -8191, 8191) * data[2].w) >> 12);
    int across = quotient(min(abs(side), half_width * 3) << 12, half_width);
    across = side < 0 ? -across : across;
    int x = clamp(across, -4096, 4096);
    int height = root(4096 * 4096 - x * x);
    int light_across = between(data[4].x, along);

    // Rings bow towards the head as they pass over the back.
    int ring = ((data[4].y + ((data[4].z * along) >> 12) + (height >> 2)) & 4095) * 2 - 4096;
    int ring2 = (ring * ring) >> 12;
    int groove = (((((ring2 * ring2) >> 12) * ring2) >> 12) * data[4].w) >> 8;
    int swell = (((ring * (4096 - ring2)) >> 12) * data[4].w) >> 8;

    int facing = (x * light_across + ((swell * between(data[3].w, along)) >> 1)) >> 12;
    int shade = 1150 + ((facing * 1250 + height * 2750) >> 12);
    shade = (max(shade, 700) * (4096 - ((groove * 1500) >> 12))) >> 12;
    int off_crest = min(abs(x - ((light_across * 1750) >> 12)) * 3, 4096);
    int gloss = 4096 - ((off_crest * off_crest) >> 12);
    gloss = (gloss * gloss) >> 12;
    gloss = (((gloss * gloss) >> 12) * (4096 - ((ring2 * data[4].w) >> 8))) >> 17;

    int style = data[5].w;
    uint body = blend(uint(data[5].x), uint(data[5].y), along >> 4);
    uint lit = blend(0xff000000u, body, min(shade >> 4, 256));
    int core = (((height * height) >> 12) * (4096 - groove)) >> 12;
    body = blend(style == 0 ? lit : body, 0xffffffffu, style == 0 ? gloss : style == 1 ? 0 : (core * core * 3) >> 18);

    // A shadow falls away from the light and only darkens what is there. A glow adds its own colour.
    int reach = style == 2 ? 9800 - abs(across) : 6900 - abs(across + ((light_across * 1700) >> 12));
    int aura = clamp(style == 2 ? (reach * 2900) >> 12 : reach, 0, 4096);
    aura = (((aura * aura) >> 12) * data[5].z) >> 12;
    color = blend(blend(color, style == 2 ? uint(data[5].x) : color & 0xff000000u, aura), body, covered);
}
