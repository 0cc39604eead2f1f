"""The settings of the projection and of the recorder. They pass through a show, unsaved."""

from vitrail.param import Param, choice, number, switch, text, whole

CANVAS = "/output/canvas"  # its full size, whatever the governor has made of it
# Anticlockwise, as the audience sees them.
CORNERS = {
    "bottom-left": (0.0, 0.0),
    "bottom-right": (1.0, 0.0),
    "top-right": (1.0, 1.0),
    "top-left": (0.0, 1.0),
}
SIDES = ("left", "bottom", "right", "top")
_TURNS = (0, 90, 180, 270)

# Kept for each screen.
VENUE = {
    "/output/fit": choice(
        "fit",
        ("fit", "fill", "stretch", "pixels"),
        "Letterboxes the canvas, crops it, stretches it, or places it pixel for pixel.",
    ),
    "/output/offset": Param(
        "point", (0.0, 0.0), ((-8192, 8192),) * 2, "For `pixels`: right and down from the top left."
    ),
    "/output/rotate": Param(
        "choice",
        "0",
        description="Turns the picture clockwise.",
        choices=tuple(map(str, _TURNS)),
        codes=_TURNS,
    ),
    "/output/flip_x": switch(False, "Mirrors left and right, for rear projection."),
    "/output/flip_y": switch(False, "Mirrors top and bottom. A ceiling mount needs both flips."),
    **{
        f"/output/corner/{name}": Param(
            "point", place, ((-0.5, 1.5),) * 2, "Where this corner of the picture lands; y is up."
        )
        for name, place in CORNERS.items()
    },
    **{f"/output/mask/{side}": number(0, 0, 1, "How much of this side is cut.") for side in SIDES},
    "/output/mask/round": number(0, 0, 1, "Rounds the mask's corners, up to an ellipse."),
    "/output/mask/soft": number(0, 0, 0.5, "The width of its edge, as a part of the height."),
    "/output/brightness": number(1, 0, 1, "Dims this screen, but not a recording."),
    "/output/gamma": number(1, 0.5, 2.5, "Above 1 lifts the dark tones."),
    "/output/trim": Param("color", (1.0, 1.0, 1.0), ((0, 1),) * 3, "What white is shown as."),
}
TEST_CARD, NDI, NDI_NAME = "/output/test_card", "/output/ndi", "/output/ndi_name"
RECORD, RECORD_FPS = "/record/on", "/record/fps"
# Every run starts with these at their defaults.
PASSING = {
    TEST_CARD: switch(False, "Shows a grid and colour bars in place of the picture."),
    NDI: switch(False, "Offers the picture to everyone on the network, over NDI."),
    NDI_NAME: text("Vitrail", "The name that NDI receivers see."),
    RECORD: switch(False, "Records the picture and the audio input to a new file."),
    RECORD_FPS: whole(30, 10, 60, "The frame rate of the next recording."),
}
