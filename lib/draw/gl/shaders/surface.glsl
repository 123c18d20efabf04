// Stores a solid's id, normal or packed surface without lighting it, for a data pass or for studio lighting.
// Numbers are Q14.

void main() {
    SurfaceInputs face = INPUTS;
    uint color = uint(face.color);
    Hit hit = depth_test(face, STYLE == surface_style ? (color >> 14 & 3u) | (color >> 15 & 0x1fcu) : 0u);

    // An interpolated normal is slightly shorter than 1, which would show as stripes at a glancing angle. One
    // step of Newton's method restores its length.
    ivec4 z = clamp(sampled(face.normal_z) >> 14, -20000, 20000);
    ivec4 gain = clamp(((1 << 28) - hit.x * hit.x - hit.y * hit.y - z * z) >> 15, -4096, 4096) & ~(-face.bulge >> 31);
    ivec4 x = hit.x + (hit.x * gain >> 14);
    ivec4 y = hit.y + (hit.y * gain >> 14);

    uvec4 coarse_normal = uvec4(clamp((x + 16384) >> 5, 0, 1023) | clamp((y + 16384) >> 5, 0, 1023) << 10);
    uvec4 stored = STYLE == id_style       ? uvec4(color)
                   : STYLE == normal_style ? uvec4(x + 32768) | uvec4(y + 32768) << 16
                                           : coarse_normal | (color & 0xfeu) << 19 | (color & 0x3e00u) << 18;
    set_colors(mix(stored, old_colors(), hit.is_hidden));
}
