// Draws the piece of a translucent ribbon between two cross-sections. Numbers are Q12, and weights of colours
// are Q8.

// Returns the extra density near the cloth's edges, where it curls away. `x2` is the square of the position
// across the ribbon.
ivec4 hems(ivec4 x2) {
    ivec4 x8 = times(times(x2, x2), times(x2, x2));
    return times(x8, x8);
}

// Returns the strength of a soft highlight, which slides across the cloth as it twists.
ivec4 sheen(ivec4 x, ivec4 turn) {
    ivec4 off_crest = min(abs(x - turn * 2) * 3 >> 1, one);
    ivec4 band = one - times(off_crest, off_crest);
    return times(band, times(band, band));
}

void main() {
    SilkInputs piece = INPUTS;
    Spot spot = locate(piece);
    ivec4 x = clamp(spot.across, -one, one);
    ivec4 turn = ramp_at(piece.turn, spot.along);
    ivec4 hem = hems(times(x, x));
    ivec4 shine = sheen(x, turn);

    // One side is denser than the other, as if the cloth hung in a curve.
    ivec4 density = 2500 + (times(x, x) >> 3) + (x >> 2) + (hem >> 1) + (shine >> 2);
    ivec4 opacity = min(times(density, ramp_at(piece.opacity, spot.along)), one);
    ivec4 cloth = times(opacity, spot.covered);
    ivec4 white = times((shine >> 2) + (hem >> 2), cloth);
    uvec4 color = blend(uvec4(piece.start_color), uvec4(piece.end_color), spot.along >> 4);

    uvec4 behind = old_colors();
    WeightedSum sum = plus(plus(weighted(behind, 256 - cloth), weighted(color, cloth - white)), weighted_white(white));
    set_colors(mix(packed_colors(sum), behind, negative(within_polygon())));
}
