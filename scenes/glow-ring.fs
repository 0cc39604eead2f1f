/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A turning two-colour ring set in an embossed disc, lit by a blurred copy of itself.",
  "CATEGORIES": ["Generator", "Light"],
  "INPUTS": [
    {"NAME": "glow", "TYPE": "float", "DEFAULT": 1.3, "MIN": 0, "MAX": 2.5, "DESCRIPTION": "The strength of the blurred copy"},
    {"NAME": "radius", "TYPE": "float", "DEFAULT": 0.58, "MIN": 0.2, "MAX": 1.3, "DESCRIPTION": "1 touches the nearer edges of the frame"},
    {"NAME": "spin", "TYPE": "float", "DEFAULT": 0.25, "MIN": -2, "MAX": 2, "PHASE": "spin_turns", "PERIOD": 2, "DESCRIPTION": "Turns a second"},
    {"NAME": "blur", "TYPE": "float", "DEFAULT": 0.18, "MIN": 0.03, "MAX": 0.5, "DESCRIPTION": "How far the copy spreads, in radii"},
    {"NAME": "thickness", "TYPE": "float", "DEFAULT": 0.24, "MIN": 0.04, "MAX": 0.8, "DESCRIPTION": "The ring's width, in radii"},
    {"NAME": "ripples", "TYPE": "float", "DEFAULT": 0.6, "MIN": 0, "MAX": 1, "DESCRIPTION": "Waves around the disc that catch its light"},
    {"NAME": "emboss", "TYPE": "float", "DEFAULT": 0.6, "MIN": 0, "MAX": 1, "DESCRIPTION": "The disc's highlight and shadow"},
    {"NAME": "mode", "TYPE": "long", "DEFAULT": 0, "VALUES": [0, 1], "LABELS": ["plus-lighter", "color-dodge"], "DESCRIPTION": "How the copy is added"},
    {"NAME": "first", "TYPE": "color", "DEFAULT": [0.13, 0.59, 0.95, 1], "DESCRIPTION": "One side of the ring"},
    {"NAME": "second", "TYPE": "color", "DEFAULT": [0.91, 0.12, 0.39, 1], "DESCRIPTION": "Its other side"},
    {"NAME": "disc", "TYPE": "color", "DEFAULT": [0.08, 0.09, 0.14, 1], "DESCRIPTION": "The disc; make it clear to see through the ring"},
    {"NAME": "page", "TYPE": "color", "DEFAULT": [0.74, 0.8, 0.86, 0], "DESCRIPTION": "What the disc lies on; clear at first"},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1, "DESCRIPTION": "The beat swells the disc and its glow, and the mids lift the ripples"}
  ]
}*/
#include "color.glsl"
#include "frame.glsl"

// A straight edge under a Gaussian blur: how much of the inside reaches this signed distance.
float blurred(float dist, float sigma) { return smoothstep(-2.4, 2.4, -dist / sigma); }

// Paint over a premultiplied colour.
vec4 over(vec4 under, vec3 paint, float alpha) { return mix(under, vec4(paint, 1.0), alpha); }

void main() {
    float beat = pulse(react);
    float scale = radius * POINTER_ZOOM * (1.0 + 0.06 * beat);
    vec2 p = to_frame(isf_FragNormCoord) / scale;
    float pixel = frame_pixel() / scale;
    float r = length(p);
    float along = dot(p, heading(spin_turns + 0.25));
    float to_lamp = dot(p, vec2(-0.707, 0.707)) / max(r, 1e-6);

    // The disc stands out of the page: light on its upper left, and a shadow opposite.
    vec4 color = premultiply(page);
    vec3 highlight = min(disc.rgb * 1.2 + 0.25, 1.0);
    float relief = emboss * disc.a;
    color = over(color, highlight, relief * blurred(r - 1.0 - 0.075 * to_lamp, 0.045));
    color = over(color, 0.25 * disc.rgb, 0.7 * relief * blurred(r - 1.0 + 0.06 * to_lamp, 0.065));
    float outer = 0.96, inner = outer - thickness;
    float bevel = blurred(0.97 - r, 0.025) - blurred(inner - 0.07 - r, 0.05) * step(r, outer);
    vec3 face = disc.rgb + relief * to_lamp * (0.3 * bevel + 0.04 * r);
    color = over(color, clamp(face, 0.0, 1.0), disc.a * aa_fill(r - 1.0, pixel));

    vec3 ring = mix(second.rgb, first.rgb, clamp(0.5 + 0.52 * along, 0.0, 1.0));
    color = over(color, ring, aa_line(r - outer + 0.5 * thickness, 0.5 * thickness, pixel));

    // A blur leaves a linear gradient as it is, so only the ring's two edges need blurring.
    float spread = blur * (1.0 + 0.4 * beat);
    vec3 copy = ring * glow * (1.0 + 0.4 * beat)
        * (blurred(r - outer, spread) - blurred(r - inner, spread) * inner / (inner + 0.1 * spread));
    copy = clamp(copy, 0.0, 1.0);
    // Dodging leaves black as it is, so where nothing lies below, the copy shows as itself.
    vec3 dodged = min(color.rgb / max(1.0 - copy, 1e-3), color.a) + copy * (1.0 - color.a);
    vec3 light = mode == 0 ? color.rgb + copy : dodged;

    // Each wave has a lit face that ends in a crest, and its colours lag behind the ring's.
    float past = max(r - 1.0, 0.0);
    float wave = fract(5.0 * log(1.0 + past) - 2.0 * spin_turns);
    float crest = wave * wave * wave * min((1.0 - wave) * r / (7.0 * pixel), 1.0);
    float lag = dot(p, heading(spin_turns + 0.25 - 0.12 * past)) / max(r, 1e-6);
    light += mix(second.rgb, first.rgb, smoothstep(-0.8, 0.8, lag)) * (0.14 + crest)
        * ripples * (2.0 + bands(react).y) * smoothstep(0.0, 0.3, past) / (1.0 + past + 0.6 * past * past);

    light = min(light, 1.0);
    gl_FragColor = unpremultiply(vec4(light, max(color.a, alpha_from_light(light).a)));
}
