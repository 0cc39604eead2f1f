/*{
  "ISFVSN": "2",
  "DESCRIPTION": "The picture frosts over, and the next one clears out of the same grains.",
  "CATEGORIES": ["Dissolve", "Blur"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "startImage", "TYPE": "image"},
    {"NAME": "endImage", "TYPE": "image"},
    {"NAME": "progress", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "From the first picture to the second."},
    {"NAME": "radius", "TYPE": "float", "DEFAULT": 110.0, "MIN": 0.0, "MAX": 300.0,
     "DESCRIPTION": "The reach of the frost at its thickest, in pixels of a 1080-line picture."},
    {"NAME": "grain", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 24.0,
     "DESCRIPTION": "The size of a grain, in the same pixels; 0 is one pixel of the output."}
  ]
}*/
#include "frost.glsl"

void main() {
    float thickness = 1.0 - abs(2.0 * progress - 1.0);
    float reach = radius * smoothstep(0.0, 1.0, thickness);
    vec2 uv = frosted(isf_FragNormCoord, RENDERSIZE, reach, grain, 0.0);
    float share = smoothstep(0.25, 0.75, progress);
    gl_FragColor = unpremultiply(mix(picture_pixel(startImage, uv), picture_pixel(endImage, uv),
        share));
}
