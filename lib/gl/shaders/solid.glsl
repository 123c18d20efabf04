// A glossy surface under studio lights. Its normal is given as seen along the ray to the eye, so z follows
// from x and y. A ball is one flat polygon: `bulge` raises its depth, and what lies outside it is dropped.
// STYLE is 0 for plastic and 1 for metal.

layout(location = 0) out uint color;

// The normals that mirror a light form an ellipse, whose radii are 256 over `scale`. This is above 0
// inside it, and 4096 at its centre.
int mirror(ivec2 normal, ivec2 centre, ivec2 scale) {
    ivec2 offset = min(abs(((normal - centre) * scale) >> 8), 4096);
    return 4096 - ((offset.x * offset.x + offset.y * offset.y) >> 12);
}

void main() {
    ivec2 fine = clamp(ivec2(plane(data[0]), plane(data[1])) >> 14, -20000, 20000);
    int rest = (1 << 28) - fine.x * fine.x - fine.y * fine.y;
    int bulge = data[1].w;
    int z = root(max(rest, 0)) >> 2;
    ivec2 n = fine >> 2;
    int depth = (plane(data[2]) >> 7) + (bulge >> 12) * z + (((bulge & 4095) * z) >> 12);
    depth = clamp(depth, 1, 1 << 23);
    // Depth 0 never passes the test.
    gl_FragDepth = rest < 0 && bulge > 0 ? 0.0 : float(depth) / 8388608.0;

    int key = max((n.x * -1640 + n.y * 2380 + z * 2900) >> 12, 0);
    int bounce = max((n.x * 2460 + n.y * -3070 - z * 1000) >> 12, 0);
    int sheen = (key * key) >> 12;
#if STYLE == 0
    int diffuse = 1000 + ((key * 2850 + sheen * 600 + bounce * 1300) >> 12);
#else
    int diffuse = 1000 + ((key * 900 + ((sheen * key) >> 12) * 3300 + bounce * 3400) >> 12);
#endif
    int above = mirror(n, ivec2(-450, 2000), ivec2(520, 1500));
    int beside = mirror(n, ivec2(-2150, 350), ivec2(1900, 640)) - 500;
    int glint = clamp(max(above, beside) * 5 >> 2, 0, 4096);
    glint = (((glint * glint) >> 10) * (12288 - 2 * glint)) >> 14;

    // The fog's colour has its strength in place of alpha. It gathers towards the back.
    uint fog = uint(data[2].w);
    int far = max(((((1 << 23) - depth) >> 11) * 5461 >> 12) - 1365, 0);
    int fogged = (((far * far) >> 12) * int(fog >> 24)) >> 12;
    int white = (glint * (256 - fogged) * (STYLE == 0 ? 215 : 190)) >> 20;
    int own = ((256 - fogged - white) * min(diffuse + STYLE * glint, 4096)) >> 12;
    uvec2 sum = spread(uint(data[0].w)) * uint(own) + spread(fog) * uint(fogged) + uint(white) * even_bytes;
    color = gather(sum) | 0xff000000u;
}
