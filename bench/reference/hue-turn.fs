/*{
  "DESCRIPTION": "Turns colours about the grey axis.",
  "INPUTS": [
    {"NAME": "inputImage", "TYPE": "image"},
    {"NAME": "turn", "TYPE": "float", "DEFAULT": 0.1, "MIN": 0.0, "MAX": 1.0}
  ]
}*/
void main() {
    vec4 c = IMG_THIS_PIXEL(inputImage);
    vec3 axis = vec3(0.57735);
    float angle = turn * 6.28318;
    vec3 turned = c.rgb * cos(angle) + cross(axis, c.rgb) * sin(angle)
        + axis * dot(axis, c.rgb) * (1.0 - cos(angle));
    gl_FragColor = vec4(turned, c.a);
}
