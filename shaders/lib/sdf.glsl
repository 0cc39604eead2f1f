// Signed distances, negative inside, and ways to join them. Shapes sit at the origin.
#ifndef VITRAIL_SDF
#define VITRAIL_SDF

// A disc, or a ball.
float sd_circle(vec2 p, float radius) { return length(p) - radius; }
float sd_sphere(vec3 p, float radius) { return length(p) - radius; }

// A band of this half width along a circle.
float sd_ring(vec2 p, float radius, float half_width) {
    return abs(length(p) - radius) - half_width;
}

// A rectangle, or a block. Subtract a number from the result to round its corners.
float sd_box(vec2 p, vec2 half_size) {
    vec2 past = abs(p) - half_size;
    float inside = max(past.x, past.y);
    return inside < 0.0 ? inside : length(max(past, 0.0));
}
float sd_box(vec3 p, vec3 half_size) {
    vec3 past = abs(p) - half_size;
    float inside = max(past.x, max(past.y, past.z));
    return inside < 0.0 ? inside : length(max(past, 0.0));
}

// The line from `a` to `b`.
float sd_segment(vec2 p, vec2 a, vec2 b) {
    vec2 along = b - a;
    float share = dot(p - a, along) / max(dot(along, along), 1e-12);
    return distance(p, a + along * clamp(share, 0.0, 1.0));
}

// A regular polygon with a flat top, whose sides lie `radius` from its centre.
float sd_polygon(vec2 p, float radius, float sides) {
    float wedge = 6.28318531 / sides;
    float angle = abs(mod(atan(p.x, p.y + 1e-20) + 0.5 * wedge, wedge) - 0.5 * wedge);
    vec2 q = length(p) * vec2(sin(angle), cos(angle));
    vec2 past = vec2(max(q.x - radius * tan(0.5 * wedge), 0.0), q.y - radius);
    return past.y < 0.0 ? past.y : length(past);
}

// How much of `b` there is in smooth_min(a, b, k), 0..1: for mixing colours and gradients.
float smooth_share(float a, float b, float k) {
    return clamp(0.5 + 0.5 * (a - b) / (k < 0.0 ? min(k, -1e-9) : max(k, 1e-9)), 0.0, 1.0);
}

// The lesser of two, rounded where they are within `k` of each other. A negative k gives the greater.
float smooth_min(float a, float b, float k) {
    float overlap = max(abs(k) - abs(a - b), 0.0);
    float fillet = 0.25 * overlap * overlap / max(abs(k), 1e-9);
    return k < 0.0 ? max(a, b) + fillet : min(a, b) - fillet;
}

// The greater of two, rounded likewise.
float smooth_max(float a, float b, float k) { return -smooth_min(-a, -b, k); }

// How far along a unit `ray` it enters and leaves a ball. On a miss, the first exceeds the second.
vec2 ray_sphere(vec3 origin, vec3 ray, float radius) {
    float nearest = -dot(origin, ray);
    float square = radius * radius - dot(origin, origin) + nearest * nearest;
    float half_chord = sign(square) * sqrt(abs(square));
    return vec2(nearest - half_chord, nearest + half_chord);
}

#endif
