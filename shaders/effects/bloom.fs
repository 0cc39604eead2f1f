/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Bright parts spill light around them. It costs the same at any radius.",
  "CATEGORIES": ["Blur", "Stylize"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "intensity", "TYPE": "float", "DEFAULT": 1.6, "MIN": 0.0, "MAX": 4.0,
     "DESCRIPTION": "How much light spills."},
    {"NAME": "radius", "TYPE": "float", "DEFAULT": 50.0, "MIN": 4.0, "MAX": 200.0,
     "DESCRIPTION": "How far it spreads, in pixels of a 1080-line picture."},
    {"NAME": "threshold", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How bright a pixel must be to glow."},
    {"NAME": "tint", "TYPE": "color", "DEFAULT": [1.0, 1.0, 1.0, 1.0],
     "DESCRIPTION": "Colours the glow."}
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
    {}
  ]
}*/
#include "picture.glsl"
#include "pyramid.glsl"

// Each level keeps some light and passes the rest on, which gives a bright core and a long skirt.
vec4 climb(sampler2D here, sampler2D coarser) {
    float spread = 2.0 * 1080.0 / RENDERSIZE.y;
    vec4 tighter = texelFetch(here, ivec2(gl_FragCoord.xy), 0);
    return mix(tighter, pyramid_up(coarser), radius / (radius + spread));
}

void main() {
    vec2 uv = isf_FragNormCoord;
    if (PASSINDEX == 0) {
        gl_FragColor = picture_halved(inputImage, uv, 1.0 / RENDERSIZE, threshold);
    }
    else if (PASSINDEX == 1) gl_FragColor = pyramid_down(down1);
    else if (PASSINDEX == 2) gl_FragColor = pyramid_down_wide(down2);
    else if (PASSINDEX == 3) gl_FragColor = pyramid_down_wide(down3);
    else if (PASSINDEX == 4) gl_FragColor = pyramid_down_wide(down4);
    else if (PASSINDEX == 5) gl_FragColor = pyramid_down_wide(down5);
    else if (PASSINDEX == 6) gl_FragColor = pyramid_down_wide(down6);
    else if (PASSINDEX == 7) gl_FragColor = pyramid_down_wide(down7);
    else if (PASSINDEX == 8) gl_FragColor = climb(down7, down8);
    else if (PASSINDEX == 9) gl_FragColor = climb(down6, up7);
    else if (PASSINDEX == 10) gl_FragColor = climb(down5, up6);
    else if (PASSINDEX == 11) gl_FragColor = climb(down4, up5);
    else if (PASSINDEX == 12) gl_FragColor = climb(down3, up4);
    else if (PASSINDEX == 13) gl_FragColor = climb(down2, up3);
    else {
        vec3 spilt = texture(up2, uv * 0.5 * IMG_SIZE(down1) / IMG_SIZE(up2)).rgb;
        vec3 glow = soft_clip(spilt * tint.rgb * tint.a * intensity);
        gl_FragColor = unpremultiply(add_light(premultiply(IMG_THIS_PIXEL(inputImage)), glow));
    }
}
