// The piece of a ribbon between two ribs. Lengths are in Q13 of the piece's size, the rest in Q12.
// STYLE is 0 for glossy, 1 for flat and 2 for glow.

// A value at the first rib, and its change up to the second.
ivec4 between(ivec2 ends, ivec4 along) { return ends.x + ((ends.y * along) >> 12); }

ivec4 times(ivec4 a, ivec4 b) { return (a * b) >> 12; }

ivec4 times(ivec4 a, int b) { return (a * b) >> 12; }

uvec4 shaded(uvec4 color) {
    ivec4 past_first = max(plane(data[0].xyz) >> 14, 0);
    ivec4 before_second = max(plane(data[1].xyz) >> 14, 1);
    ivec4 along = quotient(past_first << 12, past_first + before_second);
    // The distance from the chord, plus the term that makes it the distance from the arc.
    ivec4 side = (plane(data[2].xyz) >> 14) + times(times(before_second, data[0].w), along);
    ivec4 covered = coverage(times(clamp(between(data[3].xy, along) - abs(side), -8191, 8191), data[1].w));
    int body = data[2].w;
#if STYLE == 1
    return blend(color, uvec4(body), covered);
#else
    ivec4 across = (clamp(side, -16383, 16383) * between(data[3].zw, along)) >> 8;
    ivec4 x = clamp(across, -4096, 4096);
    ivec4 x2 = times(x, x);
    // Rings bow towards the head as they pass over the back.
    ivec4 ring = ((between(data[4].xy, along) - (x2 >> 2)) & 4095) * 2 - 4096;
    ivec4 ring2 = times(ring, ring);
    ivec4 dimple = (ring2 * data[5].z) >> 8;
    ivec4 groove = times(times(ring2, ring2), dimple);
#if STYLE == 2
    ivec4 halo = clamp(times(9800 - min(abs(across), 9800), 2900), 0, 4096);
    ivec4 lit = covered + ((times(times(halo, halo), data[5].w) * (256 - covered)) >> 8);
    ivec4 core = times(4096 - x2, 4096 - groove);
    ivec4 white = (times(core, core) * covered * 3) >> 14;
    return mixed(plus(plus(part(color, 256 - lit), part(body, lit - white)), white_part(white)));
#else
    ivec4 light = between(data[4].zw, along);
    ivec4 tone = between(data[5].xy, along);
    ivec4 height = 4096 - ((x2 + times(times(x2, x2), x2)) >> 1);
    ivec4 facing = times(x, light);
    ivec4 shade = max(1150 + min(tone, 0) + ((facing * 1250 + height * 2750) >> 12), 700);
    shade = min((shade * (4096 - ((groove * 3) >> 3))) >> 16, 256);
    ivec4 off_crest = min(abs(across - ((light * 7) >> 4)) * 3, 4096);
    ivec4 gloss = 4096 - times(off_crest, off_crest);
    gloss = times(gloss, gloss);
    ivec4 white = times((times(times(gloss, gloss), 4096 - dimple) >> 1) + max(tone, 0), covered);

    // The shadow falls away from the light, and only darkens what is there: it leaves alpha alone.
    ivec4 shadow = clamp((6000 - abs(across + ((light * 3) >> 3))) * 5 >> 2, 0, 4096);
    ivec4 behind = ((256 - covered) * (256 - times(times(shadow, shadow), data[5].w))) >> 8;
    ivec4 own = ((covered - white) * shade) >> 8;
    Mixture sum = plus(plus(part(color, behind), part(body, own)), white_part(white));
#if OPAQUE == 1
    return mixed(sum) | 0xff000000u;
#else
    uvec4 alpha = (color >> 24) * uvec4(256 - covered) + 255u * uvec4(covered) + 128u;
    return (mixed(sum) & 0x00ffffffu) | ((alpha >> 8) << 24);
#endif
#endif
#endif
}

void main() { set_colors(mix(shaded(old_colors()), old_colors(), negative(within()))); }
