/*{
  "ISFVSN": "2",
  "DESCRIPTION": "A few flat tones, with the ordered dither of an old computer if you like.",
  "CATEGORIES": ["Color", "Stylize"],
  "OPAQUE": true,
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "levels", "TYPE": "float", "DEFAULT": 4.0, "MIN": 2.0, "MAX": 16.0,
     "DESCRIPTION": "Tones for each of red, green and blue; rounded to a whole number."},
    {"NAME": "dither", "TYPE": "float", "DEFAULT": 0.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "How much of a pattern stands in for the tones between."},
    {"NAME": "dot_size", "TYPE": "float", "DEFAULT": 4.0, "MIN": 1.0, "MAX": 24.0,
     "DESCRIPTION": "The pattern's dots, in pixels of a 1080-line picture."},
    {"NAME": "keep_hue", "TYPE": "float", "DEFAULT": 1.0, "MIN": 0.0, "MAX": 1.0,
     "DESCRIPTION": "At 1 only brightness is stepped."}
  ]
}*/
// A 4x4 Bayer matrix, as thresholds about 0.
float bayer(ivec2 place) {
    int crossed = place.x ^ place.y;
    int rank = (crossed & 1) << 3 | (place.y & 1) << 2 | (crossed & 2) | (place.y & 2) >> 1;
    return (float(rank) - 7.5) / 16.0;
}

void main() {
    vec4 source = IMG_THIS_PIXEL(inputImage);
    float steps = floor(levels - 0.5);
    float dot_pixels = max(floor(dot_size * RENDERSIZE.y / 1080.0 + 0.5), 1.0);
    float nudge = 0.5 + dither * bayer(ivec2(isf_FragNormCoord * RENDERSIZE / dot_pixels));
    vec4 level = vec4(source.rgb, max(source.r, max(source.g, source.b)));
    vec4 stepped = floor(level * steps + nudge) / steps;
    vec3 in_hue = source.rgb * stepped.a / max(level.a, 1e-4);
    gl_FragColor = vec4(mix(stepped.rgb, in_hue, keep_hue), source.a);
}
