// What each fragment shader is told about a polygon. This file is both GLSL and C++: the tessellator fills these
// structs, and shader.cpp reads this text to write the GLSL that unpacks them. So keep one member to a line,
// and a struct's planes first. "Q12" means a number times 2^12. A colour is one word, with red in the low byte.

// A value that varies linearly over the frame: base + dx * x + dy * y, modulo 2^32.
struct Plane {
    int base;
    int dx;
    int dy;
};

// A value at the start of a ribbon's piece, and its change up to the end.
struct Ramp {
    int start;
    int change;
};

// A rounded box in the coordinates u and v, cut by one more edge. Lengths are Q16 pixels.
struct OutlineInputs {
    Plane u;
    Plane v;
    Plane cut;      // below 0 where nothing is drawn
    Plane gradient; // Q16: 0 for the top colour and 1 for the bottom one
    int u_limit;    // the box before it is rounded: |u| and |v| stay within these
    int v_limit;
    int radius;
    int radius_shift; // brings the radius down to 14 bits, so that squares fit
    int bend;         // Q12: v gains this times u squared
    int top_color;
    int bottom_color;
    int opacity; // Q8
};

// The piece of a ribbon between two cross-sections. Lengths are Q13 of the piece's size; planes have 14 bits more.
struct RibbonInputs {
    Plane past_start;
    Plane before_end;
    Plane beside_chord;
    int curvature;       // Q12: the tangent of half the turn
    int length_to_pixel; // Q12: from a length to 256ths of a pixel
    int color;
    Ramp half_width;
    Ramp inverse_width; // 2^20 over the half width
    Ramp ring_phase;    // Q12: there is a groove at each whole number
    Ramp light_across;  // Q12: the part of the light's direction that runs across the body
    Ramp tone;          // Q12: lightens above 0 and darkens below
    int ring_depth;     // Q8
    int halo;           // Q8: the strength of the shadow or the glow; for smooth_style, a byte for each corner
};

// The same piece of a silk ribbon.
struct SilkInputs {
    Plane past_start;
    Plane before_end;
    Plane beside_chord;
    int curvature;
    int length_to_pixel;
    Ramp half_width;
    Ramp inverse_width;
    Ramp turn;    // Q12: the sine of its twist, so 0 where it lies flat
    Ramp opacity; // Q12
    int start_color;
    int end_color;
};

// A face of a solid, or a whole ball as one flat polygon.
struct SolidInputs {
    Plane normal_x; // Q28: right and up, as seen along the ray to the eye
    Plane normal_y;
    Plane depth; // Q30: 0 at the camera's far distance and 1 at its near one
    int bulge;   // Q23: how much nearer a ball's middle is than its outline; 0 for a face
    int color;
    int fog;       // a colour, whose alpha is the fog's strength
    int fog_near;  // Q23: the depth at which the fog's range begins
    int fog_shift; // these two turn a depth past that into a Q12 fraction of the range
    int fog_gain;  // Q12
};

// The same, to be stored and not lit.
struct SurfaceInputs {
    Plane normal_x;
    Plane normal_y;
    Plane depth;
    Plane normal_z; // of no use for a ball
    int bulge;
    int color;
};

// The values of STYLE.
const int glossy_style = 0;
const int flat_style = 1;
const int glow_style = 2;
const int smooth_style = 3;
const int plastic_style = 0;
const int metal_style = 1;
// surface.glsl has these three. They store the colour alone; the surface, as light/surface_samples.hpp says; or the
// normal's x and y, each plus 2^15.
const int id_style = 2;
const int surface_style = 3;
const int normal_style = 4;
