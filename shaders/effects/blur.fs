/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A smooth blur that costs the same at any radius.",
  "CATEGORIES": ["Blur"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "radius", "TYPE": "float", "DEFAULT": 24.0, "MIN": 0.0, "MAX": 200.0,
     "DESCRIPTION": "Twice the standard deviation, in pixels of a 1080-line picture."},
    {"NAME": "focus", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 2.0,
     "DESCRIPTION": "The radius of a sharp circle at the pointer; 1 spans the shorter side, 0 is none."}
  ],
  "PASSES": [
    {"TARGET": "down1", "WIDTH": "($WIDTH+1)/2", "HEIGHT": "($HEIGHT+1)/2"},
    {"TARGET": "down2", "WIDTH": "($WIDTH+3)/4", "HEIGHT": "($HEIGHT+3)/4"},
    {"TARGET": "down3", "HALF": true, "WIDTH": "($WIDTH+7)/8", "HEIGHT": "($HEIGHT+7)/8"},
    {"TARGET": "down4", "HALF": true, "WIDTH": "($WIDTH+15)/16", "HEIGHT": "($HEIGHT+15)/16"},
    {"TARGET": "down5", "HALF": true, "WIDTH": "($WIDTH+31)/32", "HEIGHT": "($HEIGHT+31)/32"},
    {"TARGET": "down6", "HALF": true, "WIDTH": "($WIDTH+63)/64", "HEIGHT": "($HEIGHT+63)/64"},
    {"TARGET": "down7", "HALF": true, "WIDTH": "($WIDTH+127)/128", "HEIGHT": "($HEIGHT+127)/128"},
    {"TARGET": "down8", "HALF": true, "WIDTH": "($WIDTH+255)/256", "HEIGHT": "($HEIGHT+255)/256"},
    {"TARGET": "up7", "HALF": true, "WIDTH": "($WIDTH+127)/128", "HEIGHT": "($HEIGHT+127)/128"},
    {"TARGET": "up6", "HALF": true, "WIDTH": "($WIDTH+63)/64", "HEIGHT": "($HEIGHT+63)/64"},
    {"TARGET": "up5", "HALF": true, "WIDTH": "($WIDTH+31)/32", "HEIGHT": "($HEIGHT+31)/32"},
    {"TARGET": "up4", "HALF": true, "WIDTH": "($WIDTH+15)/16", "HEIGHT": "($HEIGHT+15)/16"},
    {"TARGET": "up3", "HALF": true, "WIDTH": "($WIDTH+7)/8", "HEIGHT": "($HEIGHT+7)/8"},
    {"TARGET": "up2", "WIDTH": "($WIDTH+3)/4", "HEIGHT": "($HEIGHT+3)/4"},
    {"TARGET": "up1", "WIDTH": "($WIDTH+1)/2", "HEIGHT": "($HEIGHT+1)/2"},
    {}
  ]
}*/
#include "frame.glsl"
#include "picture.glsl"
#include "pyramid.glsl"

// The variance, in pixels of the input, of a trip down to this level and back.
float variance_of(float level) {
    return level < 2.0 ? level : 8.0 + 2.75 * (exp2(2.0 * level) - 16.0) / 3.0;
}

// How much of the next coarser level to take at this one, to arrive at the wanted variance.
float coarser_share(float level) {
    float deviation = 0.5 * radius * IMG_SIZE(inputImage).y / 1080.0;
    float here = variance_of(level);
    return clamp((deviation * deviation - here) / (variance_of(level + 1.0) - here), 0.0, 1.0);
}

vec4 climb(sampler2D here, sampler2D coarser, float level) {
    vec4 sharper = texelFetch(here, ivec2(gl_FragCoord.xy), 0);
    return mix(sharper, pyramid_up(coarser), coarser_share(level));
}

void main() {
    vec2 uv = isf_FragNormCoord;
    if (PASSINDEX == 0) gl_FragColor = picture_halved(inputImage, uv, 1.0 / RENDERSIZE, -1.0);
    else if (PASSINDEX == 1) gl_FragColor = pyramid_down(down1);
    else if (PASSINDEX == 2) gl_FragColor = pyramid_down_wide(down2);
    else if (PASSINDEX == 3) gl_FragColor = pyramid_down_wide(down3);
    else if (PASSINDEX == 4) gl_FragColor = pyramid_down_wide(down4);
    else if (PASSINDEX == 5) gl_FragColor = pyramid_down_wide(down5);
    else if (PASSINDEX == 6) gl_FragColor = pyramid_down_wide(down6);
    else if (PASSINDEX == 7) gl_FragColor = pyramid_down_wide(down7);
    else if (PASSINDEX == 8) gl_FragColor = climb(down7, down8, 7.0);
    else if (PASSINDEX == 9) gl_FragColor = climb(down6, up7, 6.0);
    else if (PASSINDEX == 10) gl_FragColor = climb(down5, up6, 5.0);
    else if (PASSINDEX == 11) gl_FragColor = climb(down4, up5, 4.0);
    else if (PASSINDEX == 12) gl_FragColor = climb(down3, up4, 3.0);
    else if (PASSINDEX == 13) gl_FragColor = climb(down2, up3, 2.0);
    else if (PASSINDEX == 14) gl_FragColor = climb(down1, up2, 1.0);
    else {
        float away = distance(to_frame(uv), to_frame(POINTER));
        float share = coarser_share(0.0)
            * (focus > 0.0 ? smoothstep(0.6 * focus, 1.4 * focus, away) : 1.0);
        vec4 sharp = premultiply(IMG_THIS_PIXEL(inputImage));
        gl_FragColor = unpremultiply(mix(sharp, texture(up1, uv), share));
    }
}
