// A glossy surface under studio lights. Its normal is given as seen along the ray to the eye, so z follows
// from x and y. A ball is one flat square: `bulge` raises its depth, and what lies outside it is dropped.
// look.y: the fog's colour. look.z: its depth, 0 to 256. look.w: 1 for metal.

flat in ivec4 data[3];
layout(location = 0) out uint color;

// A soft-edged ellipse of normals that mirror a light. `scale` is 256 over its radii. Q12.
int reflection(ivec2 normal, ivec2 centre, ivec2 scale) {
    ivec2 offset = min(abs(((normal - centre) * scale) >> 8), 4096);
    return ease(clamp((4096 - ((offset.x * offset.x + offset.y * offset.y) >> 12)) * 3 / 2, 0, 4096));
}

void main() {
    ivec2 at = pixel() * 8 + 4 + place.zw;
    ivec2 fine = clamp(ivec2(plane(data[0].xyz, at), plane(data[1].xyz, at)) >> 14, -20000, 20000);
    int rest = (1 << 28) - fine.x * fine.x - fine.y * fine.y;
    int bulge = data[1].w;
    if (rest < 0 && bulge > 0) {
        discard;
    }
    int z = root(max(rest, 0)) >> 2;
    ivec2 n = fine >> 2;
    int depth = clamp((plane(data[2].xyz, at) >> 7) + (bulge >> 12) * z + (((bulge & 4095) * z) >> 12), 1, 1 << 23);
    gl_FragDepth = float(depth) / 8388608.0;

    int key = max((n.x * -1640 + n.y * 2380 + z * 2900) >> 12, 0);
    int bounce = max((n.x * 2460 + n.y * -3070 - z * 1000) >> 12, 0);
    int sheen = (key * key) >> 12;
    int diffuse = look.w == 0 ? 620 + ((key * 2300 + sheen * 1150 + bounce * 1100) >> 12)
                              : 420 + ((key * 700 + ((sheen * sheen) >> 12) * 2950 + bounce * 2100) >> 12);
    int above = reflection(n, ivec2(-450, 2000), ivec2(520, 1500));
    int beside = reflection(n, ivec2(-2150, 350), ivec2(1900, 640));
    int rim = reflection(n, ivec2(3150, -300), ivec2(2300, 420));
    int gloss = (max(above * 185, beside * 150) + rim * 40) >> 12;

    uint base = uint(data[0].w);
    uint lit = blend(0xff000000u, base, min(diffuse >> 4, 256));
    lit = blend(lit, blend(0xffffffffu, base, look.w * 100), min(gloss + look.w * (gloss >> 2), 256));
    color = blend(lit, uint(look.y), (((1 << 23) - depth) >> 11) * look.z >> 12);
}
