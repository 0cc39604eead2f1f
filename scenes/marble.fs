/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Wet paint, stirred for ever: glossy bands of colour folded by slow eddies.",
  "CATEGORIES": ["Fluid"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "speed", "TYPE": "float", "DEFAULT": 0.25, "MIN": -2.0, "MAX": 2.0,
     "PHASE": "drift", "PERIOD": 400.0,
     "DESCRIPTION": "How fast it flows."},
    {"NAME": "stir", "TYPE": "float", "DEFAULT": 0.55, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How far the eddies drag the paint."},
    {"NAME": "scale", "TYPE": "float", "DEFAULT": 1.0, "MIN": 0.3, "MAX": 3.0,
     "DESCRIPTION": "More eddies, and smaller."},
    {"NAME": "stripes", "TYPE": "float", "DEFAULT": 1.5, "MIN": 0.3, "MAX": 4.0,
     "DESCRIPTION": "How many bands of colour there are."},
    {"NAME": "palette", "TYPE": "float", "DEFAULT": 4.0, "MIN": 0.0, "MAX": 7.0,
     "DESCRIPTION": "Neon, ember, ocean, aurora, sunset, glass, candy, silver; fractions blend."},
    {"NAME": "gloss", "TYPE": "float", "DEFAULT": 0.6, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From flat ink to raised, shining paint."},
    {"NAME": "react", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "The music shoves the paint and brightens its shine."}
  ]
}*/
#include "color.glsl"
#include "frame.glsl"
#include "noise.glsl"

// One step along the contours of the noise, which stirs without squeezing.
vec2 eddy(vec2 p, float size, vec2 shift, float strength) {
    vec2 slope = noise_slope(p / size + shift).xy;
    return p + strength * size * vec2(slope.y, -slope.x);
}

void main() {
    vec2 p = scale * to_frame(isf_FragNormCoord);
    // The eddies travel in circles: far from 0, floats are too coarse for the slope taken below.
    vec2 path = 8.0 * heading(drift / 400.0);
    float strength = 0.55 * stir;
    p = eddy(p, 0.45, 2.0 * path.yx + 3.3, 0.5 * strength * (1.0 + 0.3 * pulse(react)));
    p = eddy(p, 0.8, 7.7 - 2.0 * path, strength);
    p = eddy(p, 1.2, path + 1.5, 1.3 * strength);
    float band = stripes * (0.35 * p.x + 0.5 * p.y);

    vec2 slope = vec2(dFdx(band), dFdy(band));
    float pixel = length(slope);
    band += fract(drift / 4.0);
    // Ridges that crowd closer than a pixel are smoothed away.
    float ridge = TAU * 3.0 * band + 1.3 * sin(TAU * 2.0 * band);
    float relief = 1.0 - smoothstep(0.015, 0.07, pixel);
    vec2 tilt = slope / (pixel + 0.6 * scale * stripes * frame_pixel()) * sin(ridge) * relief;
    vec3 normal = normalize(vec3(1.2 * gloss * tilt, 1.0));

    vec3 color = palette_loop(palette, band) * (0.78 + 0.22 * cos(ridge) * relief);
    // Pale hairlines, combed through the paint, keep it crisp on a large wall.
    float vein = aa_stripes(9.0 * band + 0.15 * sin(ridge), 0.1, 13.0 * pixel);
    color = color * (0.75 + 0.3 * color) + vein * (0.5 * color + 0.07);
    color *= 0.45 + 0.9 * max(dot(normal, vec3(-0.45, 0.55, 0.7)), 0.0);
    float shine = max(dot(normal, normalize(vec3(-0.3, 0.36, 0.88))), 0.0);
    color += pow(shine, 90.0) * gloss * (1.0 + bands(react).z);
    gl_FragColor = vec4(min(color, 1.0), 1.0);
}
