// The points within `radius` of the region where |u| and |v| are inside their limits, cut by a third edge.
// Distances are in Q16 pixels.

layout(location = 0) inout uint color;

void main() {
    int radius = data[2].w;
    int shift = data[4].y; // brings the radius down to 14 bits, so that squares fit
    int u = plane(data[0]);
    int v = plane(data[1]) + data[4].z * (((u >> 12) * (u >> 12)) >> 4);
    ivec2 beyond = abs(ivec2(u, v)) - ivec2(data[0].w, data[1].w);
    ivec2 corner = clamp(beyond >> shift, 0, 32000);
    int outside = root(corner.x * corner.x + corner.y * corner.y) << shift;
    int distance = outside + min(max(beyond.x, beyond.y), 0);
    int covered = coverage(min(radius - distance, plane(data[2])) >> 8);
    color = blend(color, paint(data[3], data[4].x), (covered * data[4].w) >> 8);
}
