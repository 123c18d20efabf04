// A glossy surface under studio lights. Its normal is given as seen along the ray to the eye, so z follows
// from x and y. A ball is one flat polygon: `bulge` raises its depth, and what lies outside it is dropped.
// STYLE is 0 for plastic and 1 for metal.

// The depth of the nearest surface so far: greater is nearer, and 0 is none.
layout(location = 2) inout uvec2 first_depths;
layout(location = 3) inout uvec2 last_depths;

// The normals that mirror a light form an ellipse, whose radii are 256 over `scale`. This is above 0
// inside it, and 4096 at its centre.
ivec4 mirror(ivec4 x, ivec4 y, ivec2 centre, ivec2 scale) {
    x = min(abs(((x - centre.x) * scale.x) >> 8), 4096);
    y = min(abs(((y - centre.y) * scale.y) >> 8), 4096);
    return 4096 - ((x * x + y * y) >> 12);
}

uvec4 shaded(ivec4 x, ivec4 y, ivec4 z, ivec4 depth) {
    ivec4 key = max((x * -1640 + y * 2380 + z * 2900) >> 12, 0);
    ivec4 bounce = max((x * 2460 + y * -3070 - z * 1000) >> 12, 0);
    ivec4 sheen = (key * key) >> 12;
#if STYLE == 0
    ivec4 diffuse = 1000 + ((key * 2850 + sheen * 600 + bounce * 1300) >> 12);
#else
    ivec4 diffuse = 1000 + ((key * 900 + ((sheen * key) >> 12) * 3300 + bounce * 3400) >> 12);
#endif
    ivec4 above = mirror(x, y, ivec2(-450, 2000), ivec2(520, 1500));
    ivec4 beside = mirror(x, y, ivec2(-2150, 350), ivec2(1900, 640)) - 500;
    ivec4 glint = clamp(max(above, beside) * 5 >> 2, 0, 4096);
    glint = (((glint * glint) >> 10) * (12288 - 2 * glint)) >> 14;

    // The fog's colour has its strength in place of alpha. It gathers towards the back.
    int fog = data[2].w;
    ivec4 far = max(((((1 << 23) - depth) >> 11) * 5461 >> 12) - 1365, 0);
    ivec4 fogged = (((far * far) >> 12) * int(uint(fog) >> 24)) >> 12;
    ivec4 white = (glint * (256 - fogged) * (STYLE == 0 ? 215 : 190)) >> 20;
    ivec4 own = ((256 - fogged - white) * min(diffuse + STYLE * glint, 4096)) >> 12;
    return mixed(plus(plus(part(data[0].w, own), part(fog, fogged)), white_part(white))) | 0xff000000u;
}

void main() {
    ivec4 x = clamp(plane(data[0].xyz) >> 14, -20000, 20000);
    ivec4 y = clamp(plane(data[1].xyz) >> 14, -20000, 20000);
    ivec4 rest = (1 << 28) - x * x - y * y;
    int bulge = data[1].w;
    ivec4 z = root(max(rest, 0)) >> 2;
    ivec4 depth = (plane(data[2].xyz) >> 7) + (bulge >> 12) * z + (((bulge & 4095) * z) >> 12);
    depth = clamp(depth, 1, 1 << 23);

    uvec4 nearest = uvec4(first_depths, last_depths);
    bvec4 hidden = negative(within() | (rest & -bulge) | (depth - 1 - ivec4(nearest)));
    nearest = mix(uvec4(depth), nearest, hidden);
    first_depths = nearest.xy;
    last_depths = nearest.zw;
    set_colors(mix(shaded(x >> 2, y >> 2, z, depth), old_colors(), hidden));
}
