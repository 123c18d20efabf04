// The code that ribbon.glsl and silk.glsl share. PIECE is the type of the shader's input struct.

// Where a sample lies on the ribbon.
struct Spot {
    ivec4 along;   // The position along the piece, in Q12: 0 at its start and 1 at its end.
    ivec4 across;  // The position across the ribbon, in Q12: -1 to 1 on the body, and more in the halo.
    ivec4 covered; // The fraction of the pixel that the body covers, in Q8.
};

ivec4 ramp_at(Ramp ramp, ivec4 along) { return ramp.start + times(along, ramp.change); }

Spot locate(PIECE piece) {
    ivec4 past_start = max(sampled(piece.past_start) >> 14, 0);
    ivec4 before_end = max(sampled(piece.before_end) >> 14, 1);
    ivec4 along = quotient(past_start << 12, past_start + before_end);
    // `side` is the distance from the piece's arc, which is the distance from its chord plus a term for the
    // curve.
    ivec4 side = (sampled(piece.beside_chord) >> 14) + times(times(before_end, piece.curvature), along);
    ivec4 inside = clamp(ramp_at(piece.half_width, along) - abs(side), -8191, 8191);
    return Spot(along, (clamp(side, -16383, 16383) * ramp_at(piece.inverse_width, along)) >> 8,
                coverage(times(inside, piece.length_to_pixel)));
}
