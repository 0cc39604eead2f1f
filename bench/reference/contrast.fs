/*{
  "DESCRIPTION": "Stretches colours about mid grey.",
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "gain", "TYPE": "float", "DEFAULT": 1.2, "MIN": 0.0, "MAX": 3.0}
  ]
}*/
void main() {
    vec4 c = IMG_NORM_PIXEL(inputImage, isf_FragNormCoord);
    gl_FragColor = vec4((c.rgb - 0.5) * gain + 0.5, c.a);
}
