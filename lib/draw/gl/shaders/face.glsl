// Finds the samples that see a quadrilateral of a solid, which is two flat triangles.

ivec4 sampled(ShortPlane plane) { return sampled(Plane(plane.base, plane.slopes << 16 >> 16, plane.slopes >> 16)); }

void main() {
    FaceInputs face = INPUTS;
    ivec4 first = sampled(face.first_edge);
    ivec4 second = sampled(face.second_edge);
    ivec4 third = sampled(face.third_edge);
    ivec4 diagonal = face.diagonal_sum - first - second;
    ivec4 fourth = face.fourth_sum + diagonal - third;
    bvec4 is_past_diagonal = negative(diagonal);
    keep_nearest(mix(sampled(face.first_depth), sampled(face.second_depth), is_past_diagonal),
                 mix(first | second, third | fourth, is_past_diagonal), face.face_id, diagonal >> 31);
}
