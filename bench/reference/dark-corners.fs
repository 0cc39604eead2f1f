/*{
  "DESCRIPTION": "Darkens the corners.",
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "depth", "TYPE": "float", "DEFAULT": 0.7, "MIN": 0.0, "MAX": 1.0}
  ]
}*/
void main() {
    vec2 uv = isf_FragNormCoord;
    vec4 c = IMG_NORM_PIXEL(inputImage, uv);
    c.rgb *= 1.0 - depth * smoothstep(0.2, 0.75, distance(uv, vec2(0.5)));
    gl_FragColor = c;
}
