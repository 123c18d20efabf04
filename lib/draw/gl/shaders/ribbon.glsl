// Draws the piece of a ribbon between two cross-sections, shaded as a round body. Numbers are Q12 unless a
// comment says otherwise, and weights of colours are Q8.

// The depth of the dip between two rings of a body. `dimple` is broad and dulls the gloss, and `groove` is
// narrow and darkens the colour.
struct Rings {
    ivec4 dimple;
    ivec4 groove;
};

// Returns the dip between rings at each sample. `x2` is the square of the position across the body, which
// makes the rings bow towards the head in the middle.
Rings rings_at(RibbonInputs piece, Spot spot, ivec4 x2) {
    ivec4 ring = ((ramp_at(piece.ring_phase, spot.along) - (x2 >> 2)) & (one - 1)) * 2 - one;
    ivec4 ring2 = times(ring, ring);
    ivec4 dimple = (ring2 * piece.ring_depth) >> 8;
    return Rings(dimple, times(times(ring2, ring2), dimple));
}

// Returns the colours of a neon tube over `behind`. The tube has a white core, and a halo of the body's
// colour that falls off quadratically.
uvec4 glowing(RibbonInputs piece, Spot spot, uvec4 behind) {
    const int halo_reach = 9800; // The halo's reach in half widths is just within ribbon_reach.
    const int halo_slope = 2900;
    ivec4 x = clamp(spot.across, -one, one);
    ivec4 x2 = times(x, x);
    ivec4 halo = clamp(times(halo_reach - min(abs(spot.across), halo_reach), halo_slope), 0, one);
    ivec4 lit = spot.covered + ((times(times(halo, halo), piece.halo) * (256 - spot.covered)) >> 8);
    ivec4 core = times(one - x2, one - rings_at(piece, spot, x2).groove);
    ivec4 white = (times(core, core) * spot.covered * 3) >> 14;
    return packed_colors(
        plus(plus(weighted(behind, 256 - lit), weighted(piece.color, lit - white)), weighted_white(white)));
}

// Returns the Lambertian diffuse light on a cylinder, in Q8. `x` is the position across the cylinder, from -1
// to 1, and `x2` is its square.
ivec4 diffuse_light(ivec4 x, ivec4 x2, ivec4 light_across, ivec4 tone, ivec4 groove) {
    const int ambient = 1150;
    const int from_the_side = 1250;
    const int from_the_front = 2750;
    const int darkest = 700;
    ivec4 height = one - ((x2 + times(times(x2, x2), x2)) >> 1); // This approximates sqrt(1 - x^2).
    ivec4 direct = (times(x, light_across) * from_the_side + height * from_the_front) >> 12;
    ivec4 light = max(ambient + min(tone, 0) + direct, darkest);
    return min((light * (one - ((groove * 3) >> 3))) >> 16, 256);
}

// Returns the strength of the specular highlight, which is a streak along the body on the side towards the
// light.
ivec4 highlight(ivec4 across, ivec4 light_across) {
    ivec4 off_crest = min(abs(across - ((light_across * 7) >> 4)) * 3, one);
    ivec4 gloss = one - times(off_crest, off_crest);
    gloss = times(gloss, gloss);
    return times(gloss, gloss);
}

// Returns the strength of the drop shadow, which is a soft band under the body, shifted away from the light.
ivec4 drop_shadow(ivec4 across, ivec4 light_across) {
    const int shadow_reach = 6000;
    ivec4 shadow = clamp((shadow_reach - abs(across + ((light_across * 3) >> 3))) * 5 >> 2, 0, one);
    return times(shadow, shadow);
}

// Returns the shadow's strength at each sample, in Q8. For smooth_style, `halo` holds four bytes to
// interpolate. From the lowest, they are for the start and the end of the side where `across` is negative,
// and then for the start and the end of the other side.
ivec4 shadow_strength(RibbonInputs piece, Spot spot) {
    ivec4 side = mix(ivec4(piece.halo >> 16), ivec4(piece.halo), negative(spot.across));
    ivec4 start = side & 255;
    return STYLE == smooth_style ? start + times(spot.along, (side >> 8 & 255) - start) : ivec4(piece.halo);
}

uvec4 glossy(RibbonInputs piece, Spot spot, uvec4 behind) {
    ivec4 x = clamp(spot.across, -one, one);
    ivec4 x2 = times(x, x);
    Rings rings = rings_at(piece, spot, x2);
    ivec4 light_across = ramp_at(piece.light_across, spot.along);
    ivec4 tone = ramp_at(piece.tone, spot.along);

    ivec4 shine = times(highlight(spot.across, light_across), one - rings.dimple) >> 1;
    ivec4 white = times(shine + max(tone, 0), spot.covered);
    ivec4 body = ((spot.covered - white) * diffuse_light(x, x2, light_across, tone, rings.groove)) >> 8;
    ivec4 shown = ((256 - spot.covered) * (256 - times(drop_shadow(spot.across, light_across), shadow_strength(piece, spot)))) >> 8;
    uvec4 color =
        packed_colors(plus(plus(weighted(behind, shown), weighted(piece.color, body)), weighted_white(white)));
    if (OPAQUE) {
        return color | 0xff000000u;
    }
    // Except on a matte, the shadow only darkens what is there, and leaves alpha alone.
    ivec4 hidden = MATTE ? 256 - shown : spot.covered;
    uvec4 alpha = (behind >> 24) * uvec4(256 - hidden) + 255u * uvec4(hidden) + 128u;
    return (color & 0x00ffffffu) | ((alpha >> 8) << 24);
}

void main() {
    RibbonInputs piece = INPUTS;
    Spot spot = locate(piece);
    uvec4 behind = old_colors();
    uvec4 color = STYLE == flat_style   ? blend(behind, uvec4(piece.color), spot.covered)
                  : STYLE == glow_style ? glowing(piece, spot, behind)
                                        : glossy(piece, spot, behind);
    set_colors(mix(color, behind, negative(within_polygon())));
}
