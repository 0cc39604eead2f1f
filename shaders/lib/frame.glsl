// The frame and the music, for ISF shaders. Safe in a vertex stage: nothing here takes derivatives.
// Frame units are the same along x and y, 0 in the centre, and -1..1 across the shorter side.
#ifndef VITRAIL_FRAME
#define VITRAIL_FRAME

const float PI = 3.14159265;
const float TAU = 6.28318531;

// From the centre to the top right corner, in frame units.
vec2 frame_corner() { return RENDERSIZE / min(RENDERSIZE.x, RENDERSIZE.y); }

// A place in 0..1, such as isf_FragNormCoord or POINTER, in frame units; and back.
vec2 to_frame(vec2 uv) { return (2.0 * uv - 1.0) * frame_corner(); }
vec2 from_frame(vec2 p) { return 0.5 + 0.5 * p / frame_corner(); }

// The width of one pixel, in frame units.
float frame_pixel() { return 2.0 / min(RENDERSIZE.x, RENDERSIZE.y); }

// The unit vector this many turns anticlockwise from the x axis.
vec2 heading(float turns) { return vec2(cos(TAU * turns), sin(TAU * turns)); }

// How many turns anticlockwise from the x axis `p` lies, -0.5..0.5.
float turns_of(vec2 p) { return atan(p.y, p.x + 1e-20) / TAU; }

// `rotation(turns) * p` turns p anticlockwise.
mat2 rotation(float turns) {
    vec2 x = heading(turns);
    return mat2(x.x, x.y, -x.y, x.x);
}

// How much of a pixel lies inside a shape, from its signed distance and the pixel's width.
float aa_fill(float dist, float pixel) { return clamp(0.5 - dist / pixel, 0.0, 1.0); }

// The same for a line. One thinner than a pixel gets fainter instead of breaking up.
float aa_line(float dist, float half_width, float pixel) {
    return aa_fill(abs(dist) - half_width, pixel) - aa_fill(abs(dist) + half_width, pixel);
}

// Stripes of period 1, lit for `duty` of it, averaged over a pixel: too fine, they turn grey.
float aa_stripes(float x, float duty, float pixel) {
    pixel = max(pixel, 1e-4);
    vec2 ends = fract(x) + vec2(-0.5, 0.5) * pixel;
    vec2 lit = floor(ends) * duty + min(fract(ends), duty);
    return (lit.y - lit.x) / pixel;
}

// A swell in 0..1 for a phase in 0..1: it rises at once, dies away, and never jumps.
float swell(float phase) {
    float left = 1.0 - phase;
    return min(16.0 * phase, 1.2 * left * left * left);
}

// The pulse that a scene's `react` input scales, 0..1. In silence it is a gentle beat; with sound,
// the bass and the onsets take over.
float pulse(float amount) {
    float beat = swell(BEAT_PHASE) * (0.5 - 0.25 * AUDIO_LEVEL);
    return amount * min(beat + 0.55 * AUDIO_BASS * AUDIO_BASS + 0.35 * AUDIO_ONSET, 1.0);
}

// Bass, mid and high, each 0..1 and scaled by `react`. All are 0 in silence.
vec3 bands(float amount) { return amount * vec3(AUDIO_BASS, AUDIO_MID, AUDIO_HIGH); }

#endif
