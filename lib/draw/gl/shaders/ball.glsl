// Finds the samples that see a ball, or a triangle that is too large for face.glsl.

void main() {
    BallInputs ball = INPUTS;
    // The normal is in Q14. Its components are clamped so that their squares fit in a word.
    ivec4 x = clamp(sampled(ball.normal_x) >> 14, -20000, 20000);
    ivec4 y = clamp(sampled(ball.normal_y) >> 14, -20000, 20000);
    ivec4 z2 = (1 << 28) - x * x - y * y;
    ivec4 z = root(max(z2, 0)) >> 2;
    // The bulge is multiplied by z in two parts, so that each product fits in a word.
    ivec4 raised = (ball.bulge >> 12) * z + times(z, ball.bulge & (one - 1));
    ivec4 depth = clamp((sampled(ball.depth) >> 7) + raised, 1, 1 << 23);
    keep_nearest(depth << 7, within_polygon() | (z2 & -ball.bulge), ball.face_id, ivec4(0));
}
