// The points within `radius` of the region where |u| and |v| are inside their limits, cut by a third edge.
// Distances are in Q16 pixels.

void main() {
    int radius = data[2].w;
    int shift = data[4].y; // brings the radius down to 14 bits, so that squares fit
    ivec4 u = plane(data[0].xyz);
    ivec4 v = plane(data[1].xyz) + data[4].z * (((u >> 12) * (u >> 12)) >> 4);
    ivec4 beyond_u = abs(u) - data[0].w;
    ivec4 beyond_v = abs(v) - data[1].w;
    ivec4 corner_u = clamp(beyond_u >> shift, 0, 32000);
    ivec4 corner_v = clamp(beyond_v >> shift, 0, 32000);
    ivec4 outside = root(corner_u * corner_u + corner_v * corner_v) << shift;
    ivec4 distance = outside + min(max(beyond_u, beyond_v), 0);
    ivec4 covered = coverage(min(radius - distance, plane(data[2].xyz)) >> 8) & ~(within() >> 31);

    // A vertical gradient, whose plane runs from 0 to 2^16.
    ivec4 lower = clamp(plane(ivec3(data[3].x, 0, data[3].z)) >> 8, 0, 256);
    uvec4 paint = blend(uvec4(data[3].w), uvec4(data[4].x), lower);
    set_colors(blend(old_colors(), paint, (covered * data[4].w) >> 8));
}
