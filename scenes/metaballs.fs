/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Two shoals of glossy drops that melt together, or leave only what they share.",
  "CATEGORIES": ["Generator", "Shapes"],
  "INPUTS": [
    {"NAME": "k", "TYPE": "float", "DEFAULT": 0.35, "MIN": -0.6, "MAX": 1, "DESCRIPTION": "Above 0, a smooth minimum joins the shoals; below, a smooth maximum keeps their overlap"},
    {"NAME": "size", "TYPE": "float", "DEFAULT": 0.26, "MIN": 0.1, "MAX": 0.5, "DESCRIPTION": "The drops' radius"},
    {"NAME": "speed", "TYPE": "float", "DEFAULT": 0.4, "MIN": -3, "MAX": 3, "PHASE": "swim", "PERIOD": 256, "DESCRIPTION": "How fast they swim"},
    {"NAME": "spread", "TYPE": "float", "DEFAULT": 0.8, "MIN": 0.4, "MAX": 1.1, "DESCRIPTION": "How much of the frame they roam"},
    {"NAME": "contours", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1, "DESCRIPTION": "Lines of equal distance around them"},
    {"NAME": "gloss", "TYPE": "float", "DEFAULT": 0.7, "MIN": 0, "MAX": 1, "DESCRIPTION": "From flat ink to wet glass"},
    {"NAME": "palette", "TYPE": "float", "DEFAULT": 4, "MIN": 0, "MAX": 7, "DESCRIPTION": "Neon, ember, ocean, aurora, sunset, glass, candy, silver"},
    {"NAME": "count", "TYPE": "float", "DEFAULT": 10, "MIN": 4, "MAX": 10, "DESCRIPTION": "How many drops"},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1, "DESCRIPTION": "The drops swell, each to the beat or to a band"}
  ]
}*/
#include "color.glsl"
#include "frame.glsl"
#include "light.glsl"
#include "sdf.glsl"

flat in vec3 drops[10];  // centre and radius
flat in vec3 deep, middle, bright;

// A shape is (the direction out of it, its shade, its distance). All three melt by the same share.
vec4 drop(vec2 p, vec3 ball, float shade) {
    vec2 from = p - ball.xy;
    float dist = length(from);
    return vec4(from / max(dist, max(ball.z, 1e-3)), shade, dist - ball.z);
}

vec4 melt(vec4 a, vec4 b, float width) {
    float share = smoothstep(0.0, 1.0, smooth_share(a.w, b.w, 1.4 * width));
    return vec4(mix(a.xyz, b.xyz, share), smooth_min(a.w, b.w, width));
}

vec4 shoal(vec2 p, vec3 a, vec3 b, vec3 c, vec3 d, vec3 e, float shade) {
    float width = abs(k);
    vec4 shape = melt(drop(p, a, shade), drop(p, b, shade + 0.3), width);
    shape = melt(shape, drop(p, c, shade - 0.1), width);
    shape = melt(shape, drop(p, d, shade + 0.2), width);
    return melt(shape, drop(p, e, shade + 0.1), width);
}

void main() {
    vec2 p = to_frame(isf_FragNormCoord);
    float pixel = frame_pixel();
    vec4 one = shoal(p, drops[0], drops[2], drops[4], drops[6], drops[8], 0.1);
    vec4 two = shoal(p, drops[1], drops[3], drops[5], drops[7], drops[9], 0.7);
    // Just below 0 the union shrinks to the overlap, so that the knob never makes a cut.
    float apart = clamp(-10.0 * k, 0.0, 1.0);
    vec4 shape = mix(melt(one, two, abs(k)), melt(one, two, -abs(k)), apart);
    vec3 ink = mix(mix(deep, middle, min(2.0 * shape.z, 1.0)), bright, max(2.0 * shape.z - 1.0, 0.0));

    vec3 normal = normalize(vec3(shape.xy, sqrt(max(-shape.w, 1e-5) * 1.4 / size)));
    vec3 mirrored = 2.0 * normal.z * normal - vec3(0.0, 0.0, 1.0);
    float shine = lamps(mirrored, 1.0 / (length(fwidth(mirrored)) + 0.02));
    // Light comes through a drop and pools on the side away from the lamp.
    vec3 body = to_linear(ink) * (0.75 + 0.65 * dot(normal.xy, vec2(0.5, -0.85)));
    vec3 wet = from_linear(soft_clip(1.7 * body * (0.15 + normal.z * normal.z + 1.5 * fresnel(normal.z)) + shine));
    float inside = aa_fill(shape.w, pixel);

    float away = max(shape.w, 0.0);
    float to_line = (fract(away * 11.0 - 2.0 * swim) - 0.5) / (11.0 * length(shape.xy) + 0.1);
    float lines = aa_line(to_line, 0.004, pixel);
    float halo = contours * (0.45 + 2.4 * lines) / (1.0 + 5.0 * away + 8.0 * away * away);
    // What the overlap leaves out stays as two veils.
    vec4 color = vec4(deep, 1.0) * 0.5 * apart * aa_fill(one.w, pixel);
    color = mix(color, vec4(middle, 1.0), 0.25 * apart * aa_fill(two.w, pixel));
    color = mix(color, vec4(mix(mix(deep, middle, 0.6), ink, lines), 1.0), min(halo, 1.0));
    color = mix(color, vec4(mix(ink, wet, sqrt(gloss)), 1.0), inside);
    gl_FragColor = unpremultiply(color);
}
