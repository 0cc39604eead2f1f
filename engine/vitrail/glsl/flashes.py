"""The flash guard's passes. Thresholds are those of ITU-R BT.1702 and WCAG 2.3.1.

The picture is cut into cells. Each has two trackers, for luminance and for saturated red, which
follow what was *shown* there and remember how long ago its last seven changes were.
"""

from vitrail.glsl.shader import Pass, Sampler, Uniform

CELLS = (48, 27)
# A tracker is three texels. The luminance trackers are the lower half.
STATE_SIZE = (CELLS[0] * 3, CELLS[1] * 2)
# A little under a quarter, since cells on the rim of a faint flash go uncounted.
AREA = 0.24

# Seconds since the last frame; whether to forget the past; whether this frame must pass.
_FRAME = tuple(Uniform(name, "float", (0.0,)) for name in ("step_s", "is_fresh", "must_pass"))

_SHARED = f"""
const ivec2 CELLS = ivec2{CELLS};
const float AREA = {AREA};
// The standards count a change of 0.1.
const float CHANGE = .095;
// Exactly three flashes a second pass. Where there were more, the guard keeps a margin.
const float SECOND = .999, WARY_SECOND = 1.1, LONG_AGO = 9.;
"""

_TRACKER = """
struct Tracker {
    vec4 recent;  // the ages of the last four changes
    vec4 older;   // of the three before them, and of the last one refused
    vec4 swing;   // the low and the high since the last change, its direction, if the high counts
};

// A level, and whether a change between it and a lower one counts.
vec2 level_of(vec3 light, int kind) {
    float luminance = dot(light, vec3(.2126, .7152, .0722));
    if (kind == 0) return vec2(-luminance, luminance < .8);
    // Black has no hue, so the darkest colours are drawn towards grey.
    vec3 c = light + .0005;
    vec3 xyz = mat3(.4124, .2126, .0193, .3576, .7152, .1192, .1805, .0722, .9505) * c;
    float from_red = distance(vec2(4, 9) * xyz.xy / dot(xyz, vec3(1, 15, 3)), vec2(.4507, .5229));
    // Either is enough: 20 in 320 of red excess, or 0.2 in u'v'.
    float redness = max(c.r - c.g - c.b, 0.) * 16. - from_red * 5.;
    return vec2(redness * .1, c.r >= .8 * (c.r + c.g + c.b));
}

Tracker aged(ivec2 cell, int kind, vec2 level) {
    if (is_fresh > 0.) return Tracker(vec4(LONG_AGO), vec4(LONG_AGO), vec4(level.xx, 0, level.y));
    ivec2 at = ivec2(cell.x * 3, cell.y + kind * CELLS.y);
    return Tracker(
        min(texelFetch(state, at, 0) + step_s, LONG_AGO),
        min(texelFetch(state, at + ivec2(1, 0), 0) + step_s, LONG_AGO),
        texelFetch(state, at + ivec2(2, 0), 0));
}

// 1 or -1 if `level` reverses the last change by `least` or more, else 0.
float turn_of(vec4 swing, vec2 level, float least) {
    if (swing.z <= 0. && level.x - swing.x >= least && level.y > 0.) return 1.;
    return swing.z >= 0. && swing.y - level.x >= least && swing.w > 0. ? -1. : 0.;
}

Tracker shown(Tracker t, vec2 level) {
    float turn = turn_of(t.swing, level, CHANGE);
    if (turn != 0.) {
        vec4 older = vec4(t.recent.w, t.older.xyw);
        return Tracker(vec4(0, t.recent.xyz), older, vec4(level.xx, turn, level.y));
    }
    t.swing.x = min(t.swing.x, level.x);
    if (level.x >= t.swing.y) t.swing.yw = level;
    return t;
}

// Whether showing `level` would be a seventh change in a second.
bool is_too_many(Tracker t, vec2 level) {
    return t.older.y < SECOND && turn_of(t.swing, level, CHANGE) != 0.;
}
"""


def _pass(body: str, *textures: str, when: str = "") -> Pass:
    """With `when`, the frame's corners fall together unless it holds, and no pixel is drawn."""
    vertex = f"""{_SHARED}
    void main() {{
        vec4 areas = texelFetch(tally, ivec2(0), 0);
        vt_uv = vt_position * .5 + .5;
        gl_Position = vec4({when} ? vt_position : vec2(2), 0, 1);
    }}"""
    samplers = tuple(Sampler(name, "buffer") for name in textures)
    return Pass(_SHARED + body, _FRAME, samplers, vertex if when else None)


# Each cell's mean colour in linear light. The taps are scattered, so no stripe beats against them.
MEASURE = _pass(
    """
    void main() {
        vec2 size = vec2(textureSize(canvas, 0));
        // A tap on a corner is the mean of four pixels, but would blur the cells of a tiny canvas.
        float corner = size.y >= float(CELLS.y * 6) ? .5 : 0.;
        vec3 sum = vec3(0);
        for (int n = 0; n < 36; n++) {
            vec2 tap = floor(gl_FragCoord.xy) + (vec2(n, n * 13 % 36) + .5) / 36.;
            vec2 at = floor(tap / vec2(CELLS) * size + corner) + .5 - corner;
            vec3 c = textureLod(canvas, at / size, 0.).rgb;
            sum += c * (c * (c * .305306 + .682171) + .012523);
        }
        vt_color = vec4(sum / 36., 1);
    }""",
    "canvas",
)

# For each cell: it should be held (x); it flashes too often (y); its next change may be one too
# many (z).
VOTE = _pass(
    _TRACKER
    + """
    vec3 vote(ivec2 cell, int kind) {
        vec2 level = level_of(texelFetch(light, cell, 0).rgb, kind);
        Tracker t = aged(cell, kind, level), next = shown(t, level);
        bool is_wary = t.older.w < WARY_SECOND;
        // Parts of a cell swing further than its mean, so a wary cell is held sooner.
        bool hold = is_wary ? t.older.y < WARY_SECOND && turn_of(t.swing, level, CHANGE / 2.) != 0.
            : is_too_many(t, level);
        return vec3(hold, is_wary || next.older.z < SECOND, is_wary || next.older.y < SECOND);
    }
    void main() {
        ivec2 cell = ivec2(gl_FragCoord.xy);
        vt_color = vec4(max(vote(cell, 0), vote(cell, 1)), 0);
    }""",
    "light",
    "state",
)

# The votes as parts of the screen, and whether this frame is limited (w).
TALLY = _pass(
    """
    void main() {
        vec3 areas = vec3(0);
        for (int y = 0; y < CELLS.y; y++)
            for (int x = 0; x < CELLS.x; x++) areas += texelFetch(votes, ivec2(x, y), 0).xyz;
        areas /= float(CELLS.x * CELLS.y);
        vt_color = vec4(areas, areas.x > 0. && areas.y > AREA && must_pass == 0.);
    }""",
    "votes",
)

TRACK = _pass(
    _TRACKER
    + """
    void main() {
        ivec2 at = ivec2(gl_FragCoord.xy), cell = ivec2(at.x / 3, at.y % CELLS.y);
        int kind = at.y / CELLS.y;
        vec2 level = level_of(texelFetch(light, cell, 0).rgb, kind);
        Tracker t = aged(cell, kind, level);
        if (texelFetch(tally, ivec2(0), 0).w * texelFetch(votes, cell, 0).x == 0.)
            t = shown(t, level);
        else if (is_too_many(t, level))
            t.older.w = 0.;
        vt_color = at.x % 3 == 0 ? t.recent : at.x % 3 == 1 ? t.older : t.swing;
    }""",
    "light",
    "state",
    "votes",
    "tally",
)

# Blended over the canvas: opaque on held cells, and fading out across their neighbours.
HOLD = _pass(
    """
    void main() {
        vt_color = vec4(texture(picture, vt_uv).rgb, min(texture(votes, vt_uv).x * 4., 1.));
    }""",
    "picture",
    "votes",
    "tally",
    when="areas.w > 0.",
)

# The picture is copied only when the next frame could need it.
KEEP = _pass(
    "void main() { vt_color = texture(picture, vt_uv); }",
    "picture",
    "tally",
    when="areas.z > AREA",
)
