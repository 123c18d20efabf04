// Draws flat shapes, using the signed distance to a rounded box.

// Returns each sample's signed distance from the inner box, before rounding. It is negative inside the box.
ivec4 box_distance(OutlineInputs shape) {
    ivec4 u = sampled(shape.u);
    ivec4 v = sampled(shape.v) + shape.bend * (((u >> 12) * (u >> 12)) >> 4);
    ivec4 beyond_u = abs(u) - shape.u_limit;
    ivec4 beyond_v = abs(v) - shape.v_limit;
    const int largest_squarable = 32000;
    ivec4 corner_u = clamp(beyond_u >> shape.radius_shift, 0, largest_squarable);
    ivec4 corner_v = clamp(beyond_v >> shape.radius_shift, 0, largest_squarable);
    ivec4 outside = root(corner_u * corner_u + corner_v * corner_v) << shape.radius_shift;
    return outside + min(max(beyond_u, beyond_v), 0);
}

void main() {
    OutlineInputs shape = INPUTS;
    ivec4 inside = min(shape.radius - box_distance(shape), sampled(shape.cut));
    ivec4 covered = coverage(inside >> 8) & ~(within_polygon() >> 31);

    // Gradients are always vertical, and a constant 0 for dx lets the compiler drop the work on x.
    ivec4 t = clamp(sampled(Plane(shape.gradient.base, 0, shape.gradient.dy)) >> 8, 0, 256);
    uvec4 paint = blend(uvec4(shape.top_color), uvec4(shape.bottom_color), t);
    set_colors(blend(old_colors(), paint, (covered * shape.opacity) >> 8));
}
