// Positions come in sixteenths of a pixel and the viewport is 8192 wide, so every step here is exact.
// The program defines GROUPS, the number of attribute vectors. The first PLANES of them begin with a
// plane over the frame, which takes STEPS steps to a pixel; here it becomes one over the canvas's pixels.

// xy: the canvas's corner in the frame. zw: the sample's offset from the pixel's centre, in eighths.
uniform ivec4 place;

layout(location = 0) in ivec2 position;
layout(location = 1) in ivec4 attributes[GROUPS];
flat out ivec4 data[GROUPS];

void main() {
    gl_Position = vec4(vec2(position - place.xy * 16 - place.zw * 2 - 2048 * 16) / 65536.0, 0.0, 1.0);
    uvec2 origin = uvec2(place.xy * STEPS + STEPS / 2 + place.zw);
    for (int i = 0; i < GROUPS; ++i) {
        uvec4 terms = uvec4(attributes[i]);
        if (i < PLANES) {
            terms.xyz = uvec3(terms.x + terms.y * origin.x + terms.z * origin.y, terms.yz * uint(STEPS));
        }
        data[i] = ivec4(terms);
    }
}
