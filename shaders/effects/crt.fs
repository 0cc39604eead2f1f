/*{
  "ISFVSN": "2",
  "DESCRIPTION": "An old television: a curved tube, scan lines, coloured phosphors and a rolling bar.",
  "CATEGORIES": ["Stylize"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "scanlines", "TYPE": "float", "DEFAULT": 0.7, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How dark the gaps between lines are."},
    {"NAME": "lines", "TYPE": "float", "DEFAULT": 135.0, "MIN": 40.0, "MAX": 360.0,
     "DESCRIPTION": "Lines from top to bottom."},
    {"NAME": "curve", "TYPE": "float", "DEFAULT": 0.4, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How much the tube bulges."},
    {"NAME": "phosphors", "TYPE": "float", "DEFAULT": 0.4, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How strong the red, green and blue stripes are."},
    {"NAME": "wobble", "TYPE": "float", "DEFAULT": 0.3, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How much the rolling bar bends and lights the picture."},
    {"NAME": "roll", "TYPE": "float", "DEFAULT": 0.2, "MIN": -2.0, "MAX": 2.0,
     "PHASE": "roll_cycles", "PERIOD": 1.0,
     "DESCRIPTION": "Bars a second."}
  ]
}*/
#include "frame.glsl"
#include "picture.glsl"
#include "sdf.glsl"

void main() {
    vec2 p = 2.0 * isf_FragNormCoord - 1.0;
    p *= 1.0 + 0.18 * curve * p.yx * p.yx;
    vec2 uv = 0.5 + 0.5 * p;
    float bar = 1.0 - smoothstep(0.0, 0.12, abs(fract(uv.y + roll_cycles) - 0.5));
    vec4 color = unpremultiply(picture_at(inputImage, uv + vec2(0.012 * wobble * bar, 0.0)));

    float pixel = lines / RENDERSIZE.y;
    // Bright lines are fatter, as a real beam is.
    float duty = 0.5 + 0.3 * luma(color.rgb);
    float line = aa_stripes(uv.y * lines + 0.5 * duty, duty, max(1.5 * pixel, 0.4));
    vec3 stripe = abs(fract(isf_FragNormCoord.x * RENDERSIZE.x * pixel + vec3(0.0, 2.0, 1.0) / 3.0)
        - 0.5);
    vec3 mask = 1.0 + phosphors * (4.0 * stripe - 1.0) * (1.0 - smoothstep(0.25, 0.45, pixel));
    float corner = 0.25 * curve;
    float outside = sd_box(p * frame_corner(), frame_corner() - corner) - corner;
    float tube = aa_fill(outside, frame_pixel()) * (1.0 - 0.3 * curve * dot(p, p));
    float light = mix(1.0, 1.6 * line, scanlines) * (1.0 + 0.4 * wobble * bar) * tube;
    gl_FragColor = vec4(min(color.rgb * mask * light, 1.0), color.a);
}
