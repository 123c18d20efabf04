// Positions come in sixteenths of a pixel and the viewport is 8192 wide, so every step here is exact.
// The program defines GROUPS, the number of attribute vectors that the fragment shader takes.

uniform ivec4 place;

layout(location = 0) in ivec2 position;
layout(location = 1) in ivec4 attributes[GROUPS];
flat out ivec4 data[GROUPS];

void main() {
    gl_Position = vec4(vec2(position - place.xy * 16 - place.zw * 2 - 2048 * 16) / 65536.0, 0.0, 1.0);
    for (int i = 0; i < GROUPS; ++i) {
        data[i] = attributes[i];
    }
}
