// What ribbon.glsl and silk.glsl share. PIECE is the type of their inputs.

// Where a sample lies on the ribbon.
struct Spot {
    ivec4 along;   // from 0 at the piece's start to 1 at its end
    ivec4 across;  // -1 to 1 over the body, and beyond that in its halo
    ivec4 covered; // Q8: how much of the pixel the body covers
};

ivec4 ramp_at(Ramp ramp, ivec4 along) { return ramp.start + times(along, ramp.change); }

Spot locate(PIECE piece) {
    ivec4 past_start = max(sampled(piece.past_start) >> 14, 0);
    ivec4 before_end = max(sampled(piece.before_end) >> 14, 1);
    ivec4 along = quotient(past_start << 12, past_start + before_end);
    // The distance from the chord, plus the term that makes it the distance from the arc.
    ivec4 side = (sampled(piece.beside_chord) >> 14) + times(times(before_end, piece.curvature), along);
    ivec4 inside = clamp(ramp_at(piece.half_width, along) - abs(side), -8191, 8191);
    return Spot(along, (clamp(side, -16383, 16383) * ramp_at(piece.inverse_width, along)) >> 8,
                coverage(times(inside, piece.length_to_pixel)));
}
