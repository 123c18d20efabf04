// The depth test that face.glsl and ball.glsl share. It keeps the nearest face's depth and id for each
// sample, and shades nothing.
//
// In place of a colour, a sample has a key. The key holds the depth in Q30, with its lowest 7 bits replaced by
// the highest 7 bits of the face's id. A greater depth is nearer, and a key of 0 means no face.

// The lowest byte of the face's id, for each of the texel's samples.
layout(location = 2) inout uint low_ids;

// The greatest depth in Q30. STYLE is 1 if the depth must later fit in 23 bits, and otherwise 0.
const int nearest_depth = (1 << 30) - STYLE;

// Stores a face at each sample where `outside` is not negative and the face is the nearest so far. Of two
// faces at one depth the one with the greater id stays, so the order of drawing does not matter. `face_id`
// must be even, and a sample gets the next id where `is_next` is -1.
void keep_nearest(ivec4 depth, ivec4 outside, int face_id, ivec4 is_next) {
    const ivec4 bytes = ivec4(0, 8, 16, 24);
    ivec4 key = (clamp(depth, 128, nearest_depth) & ~127) | (face_id >> 8) | (outside & (1 << 31));
    ivec4 old_key = ivec4(old_colors());
    int low = face_id & 255;
    ivec4 old_low = (ivec4(int(low_ids)) >> bytes) & 255;
    bvec4 is_kept = greaterThan(key - ((old_low - low) >> 31), old_key);
    ivec4 lows = mix(old_low, low - is_next, is_kept) << bytes;
    low_ids = uint(lows.x | lows.y | lows.z | lows.w);
    set_colors(uvec4(max(key, old_key)));
}
