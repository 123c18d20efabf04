// The inputs that each fragment shader gets for a polygon. This file is both GLSL and C++: the tessellator
// fills these structs, and tessellate/shader.cpp parses this text to write the GLSL that unpacks them. So
// every line inside a struct must declare exactly one member, and a struct's planes must come first.
//
// "Q12" means a fixed-point number that is scaled by 2^12. A colour is one word, with red in the low byte.

// A value that varies linearly over the frame: base + dx * x + dy * y, modulo 2^32.
struct Plane {
    int base;
    int dx;
    int dy;
};

// A value that varies linearly along a piece of a ribbon: its value at the start, and its total change.
struct Ramp {
    int start;
    int change;
};

// The inputs of outline.glsl: a rounded box in the coordinates u and v, cut by one more edge. Lengths are
// pixels in Q16.
struct OutlineInputs {
    Plane u;
    Plane v;
    Plane cut;      // Nothing is drawn where this plane is below 0.
    Plane gradient; // The place in the gradient, in Q16: 0 is the top colour and 1 the bottom colour.
    int u_limit;    // The limits of |u| and |v| for the inner box, which `radius` then expands.
    int v_limit;
    int radius;
    int radius_shift; // The right shift that reduces the radius to 14 bits, so that squares fit in a word.
    int bend;         // The curvature, in Q12: the shader adds bend * u * u to v.
    int top_color;
    int bottom_color;
    int opacity; // The shape's opacity, in Q8.
};

// The inputs of ribbon.glsl, for the piece of a ribbon between two cross-sections. Lengths are fractions of
// the piece's size in Q13, and the planes give such lengths in Q27.
struct RibbonInputs {
    Plane past_start;
    Plane before_end;
    Plane beside_chord;
    int curvature;       // The tangent of half the angle by which the piece turns, in Q12.
    int length_to_pixel; // The factor from a length to 256ths of a pixel, in Q12.
    int color;
    Ramp half_width;
    Ramp inverse_width; // 2^20 divided by the half width.
    Ramp ring_phase;    // The position in rings, in Q12. There is a groove at each whole number.
    Ramp light_across;  // The component of the light's direction across the body, in Q12.
    Ramp tone;          // A brightness offset, in Q12. It lightens above 0 and darkens below 0.
    int ring_depth;     // The depth of the grooves, in Q8.
    int halo;           // The shadow's or glow's strength, in Q8. smooth_style has one byte for each corner.
};

// The inputs of silk.glsl, for the piece of a silk ribbon between two cross-sections. Members that
// RibbonInputs also has mean the same as they do there.
struct SilkInputs {
    Plane past_start;
    Plane before_end;
    Plane beside_chord;
    int curvature;
    int length_to_pixel;
    Ramp half_width;
    Ramp inverse_width;
    Ramp turn;    // The sine of the ribbon's twist, in Q12. It is 0 where the ribbon lies flat.
    Ramp opacity; // The ribbon's opacity, in Q12.
    int start_color;
    int end_color;
};

// A Plane whose slopes fit in 16 bits each. `slopes` has dx in its low half, and dy in its high half.
struct ShortPlane {
    int base;
    int slopes;
};

// The inputs of face.glsl, for a convex quadrilateral of a solid. The diagonal from its third corner to its
// first splits it into two triangles. Its edges are packed, because each word adds to the cost of a triangle.
struct FaceInputs {
    Plane first_depth; // Each triangle's depth, in Q30: 0 at the camera's far plane and 1 at its near plane.
    Plane second_depth;
    int face_id; // The first triangle's id within the tile. The second triangle has the next id.
    ShortPlane first_edge;
    ShortPlane second_edge;
    ShortPlane third_edge;
    int diagonal_sum; // The sum of the first edge, the second edge and the diagonal, which is constant.
    int fourth_sum;   // The sum of the third and fourth edges less the diagonal, which is constant too.
};

// The inputs of ball.glsl, for a whole ball that is drawn as one flat polygon, or for a large triangle.
struct BallInputs {
    Plane normal_x; // The normal's rightward (x) and upward (y) components in the ViewBasis, in Q28.
    Plane normal_y;
    Plane depth; // The depth in Q30, as in FaceInputs.
    int bulge;   // How much nearer a ball's middle is than its outline, in Q23. It is 0 for a triangle.
    int face_id; // The ball's id within the tile.
};

// The values of STYLE for ribbon.glsl.
const int glossy_style = 0;
const int flat_style = 1;
const int glow_style = 2;
const int smooth_style = 3;
