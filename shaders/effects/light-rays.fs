/*{
  "ISFVSN": "2",
  "DESCRIPTION": "Shafts of light stream out of the bright parts, away from the pointer.",
  "CATEGORIES": ["Blur", "Stylize"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "intensity", "TYPE": "float", "DEFAULT": 1.4, "MIN": 0.0, "MAX": 4.0,
     "DESCRIPTION": "How bright the shafts are."},
    {"NAME": "reach", "TYPE": "float", "DEFAULT": 0.7, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How far they stream."},
    {"NAME": "threshold", "TYPE": "float", "DEFAULT": 0.6, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How bright a pixel must be to cast one."},
    {"NAME": "tint", "TYPE": "color", "DEFAULT": [1.0, 0.95, 0.85, 1.0],
     "DESCRIPTION": "Colours the shafts."}
  ],
  "PASSES": [
    {"TARGET": "bright", "WIDTH": "$WIDTH/2", "HEIGHT": "$HEIGHT/2"},
    {"TARGET": "short_rays", "WIDTH": "$WIDTH/3", "HEIGHT": "$HEIGHT/3"},
    {"TARGET": "middle_rays", "WIDTH": "$WIDTH/3", "HEIGHT": "$HEIGHT/3"},
    {"TARGET": "long_rays", "WIDTH": "$WIDTH/3", "HEIGHT": "$HEIGHT/3"},
    {}
  ]
}*/
#include "picture.glsl"

// Five reads on the way to the pointer. Three such passes, each five times as long, make 125.
vec4 smear(sampler2D light, float share) {
    float doublings = 0.4 * reach * share;
    vec2 from_pointer = isf_FragNormCoord - POINTER;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 5; i++) {
        vec2 uv = POINTER + from_pointer * exp2(-doublings * float(i));
        sum += vec4(texture(light, uv).rgb, 1.0) * exp2(-0.5 * share * float(i));
    }
    return sum / sum.a;
}

void main() {
    vec2 uv = isf_FragNormCoord;
    if (PASSINDEX == 0) {
        gl_FragColor = picture_halved(inputImage, uv, 1.0 / RENDERSIZE, threshold);
    }
    else if (PASSINDEX == 1) gl_FragColor = smear(bright, 0.04);
    else if (PASSINDEX == 2) gl_FragColor = smear(short_rays, 0.2);
    else if (PASSINDEX == 3) gl_FragColor = smear(middle_rays, 1.0);
    else {
        vec3 rays = soft_clip(texture(long_rays, uv).rgb * tint.rgb * tint.a * intensity);
        gl_FragColor = unpremultiply(add_light(premultiply(IMG_THIS_PIXEL(inputImage)), rays));
    }
}
