// The vertex shader for all polygons. Positions come in 256ths of a texel and the viewport is 16384 texels
// wide, so every floating-point step here is exact.

layout(location = 0) in ivec2 position;
layout(location = 1) in ivec4 attributes[VECTORS];
flat out ivec4 data[VECTORS];

void main() {
    gl_Position = vec4(vec2(position) / (8192.0 * 256.0), 0.0, 1.0);
    data = attributes;
}
