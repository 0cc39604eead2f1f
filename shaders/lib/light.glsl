// What shiny things reflect. Directions are unit vectors: y is up, and z points at the viewer.
#ifndef VITRAIL_LIGHT
#define VITRAIL_LIGHT

// A step from 0 to 1 where `x` passes 0, spread over 1 / sharpness.
float light_edge(float x, float sharpness) { return clamp(0.5 + x * sharpness, 0.0, 1.0); }

// How much more a surface mirrors as it turns away: 0 face on, and 1 at its outline.
float fresnel(float facing) {
    float away = 1.0 - clamp(facing, 0.0, 1.0);
    return away * away * away;
}

// The linear light that comes from one direction of a photographer's studio: tiers of softboxes,
// each white along its lower edge and fading up through a colour to black. For edges that do not
// alias, `blur` is at least how far the direction moves from one pixel to the next.
vec3 studio(vec3 to, float blur, vec3 sky, vec3 ground) {
    float height = to.y + 0.3 * to.x + 0.5 * to.x * to.z;
    float soft = min(2.4 * blur, 0.5);
    float rise = fract(2.1 * height + 0.2 + 0.5 * soft);
    float fade = min((1.0 - rise) / (1.0 - soft), rise / soft);
    // Tiers too fine to draw give way to one bright horizon.
    fade = mix(fade, max(1.0 - 1.1 * abs(height - 0.45), -0.6 * height), smoothstep(0.08, 0.3, blur));
    float white = fade * fade;
    vec3 tint = mix(ground, sky, smoothstep(-0.6, -0.1, to.y));
    float lit = 1.0 + 0.45 * to.y - 0.35 * to.x;
    return (0.004 + 1.3 * white) * tint + 2.6 * lit * lit * white * white * fade;
}

const vec3 KEY_LAMP = vec3(-0.48, 0.72, 0.5);

// The highlights of a glossy thing: a large lamp on the upper left, and a sliver opposite.
// `sharpness` is at most how many pixels the direction takes to move by 1.
float lamps(vec3 to, float sharpness) {
    float across = max(0.45 + 0.75 * (to.y - to.z), 0.1);
    float sliver = max(dot(to, vec3(0.66, -0.45, -0.6)) - 0.65, 0.0);
    return light_edge(dot(to, KEY_LAMP) - 0.86, 1.6 * sharpness) * across * across * 2.5
        + sliver * sliver * 5.0;
}

#endif
