/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Frosted glass: each pixel is read from a random place nearby. A clear lens can follow the pointer.",
  "CATEGORIES": ["Blur", "Stylize"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "radius", "TYPE": "float", "DEFAULT": 24.0, "MIN": 0.0, "MAX": 200.0,
     "DESCRIPTION": "The reach each way on each axis, in pixels of a 1080-line picture."},
    {"NAME": "lens", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 2.0,
     "DESCRIPTION": "The radius of a clear circle at the pointer; 1 spans the shorter side, 0 is none."},
    {"NAME": "softness", "TYPE": "float", "DEFAULT": 0.3, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How much of the lens's radius its edge takes."},
    {"NAME": "grain", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 24.0,
     "DESCRIPTION": "The size of a grain, in pixels of a 1080-line picture; 0 is one pixel of the output."},
    {"NAME": "grain_rate", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 60.0,
     "PHASE": "grain_count", "PERIOD": 1024.0,
     "DESCRIPTION": "New grain this many times a second; 0 keeps it still."},
    {"NAME": "invert", "TYPE": "bool", "DEFAULT": false,
     "DESCRIPTION": "Frost the inside of the lens, and leave the rest clear."}
  ]
}*/
#include "frame.glsl"
#include "frost.glsl"

void main() {
    vec2 uv = isf_FragNormCoord;
    float from_rim = distance(to_frame(uv), to_frame(POINTER)) - lens;
    float half_edge = max(softness * lens, 0.5 * frame_pixel());
    float frost = lens > 0.0 ? smoothstep(-half_edge, half_edge, from_rim) : 1.0;
    // The edge shortens the reach. Fading between two pictures would show both.
    float reach = radius * (invert ? 1.0 - frost : frost);
    vec2 source = frosted(uv, RENDERSIZE, reach, grain, grain_count);
    gl_FragColor = unpremultiply(picture_pixel(inputImage, source));
}
