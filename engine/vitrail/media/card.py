"""The test card that a projector is lined up with."""

from PIL import Image, ImageDraw, ImageFont

_BARS = ("#ffffff", "#ffff00", "#00ffff", "#00ff00", "#ff00ff", "#ff0000", "#0000ff", "#000000")
_GREYS = 16


def alignment_card(size: tuple[int, int]) -> bytes:
    """RGBA, bottom row first. Its lines are one pixel wide, and its cells are square."""
    width, height = size
    card = Image.new("RGBA", size, "#303030")
    pen = ImageDraw.Draw(card)
    cell = max(min(size) // 10, 4)
    x, y = width // 2, height // 2
    for column in range(x % cell, width, cell):
        pen.line((column, 0, column, height), "#b0b0b0")
    for row in range(y % cell, height, cell):
        pen.line((0, row, width, row), "#b0b0b0")
    pen.line((0, 0, width - 1, height - 1), "#707070")
    pen.line((0, height - 1, width - 1, 0), "#707070")
    pen.circle((x, y), 4.5 * cell, outline="white", width=2)
    greys = [f"rgb({level},{level},{level})" for level in range(0, 256, 255 // (_GREYS - 1))]
    for top, colours in ((y + cell, _BARS), (y + 2 * cell, greys)):
        step = 6 * cell / len(colours)
        for place, colour in enumerate(colours):
            left = x - 3 * cell + place * step
            pen.rectangle((left, top, left + step, top + cell), colour)
    font, small = ImageFont.load_default(cell * 0.9), ImageFont.load_default(cell * 0.45)
    pen.text((x, y - 1.5 * cell), f"{width} x {height}", "white", font, "mm")
    for words, anchor, at in (
        ("top left", "lt", (cell / 4, cell / 4)),
        ("top right", "rt", (width - cell / 4, cell / 4)),
        ("bottom left", "lb", (cell / 4, height - cell / 4)),
        ("bottom right", "rb", (width - cell / 4, height - cell / 4)),
    ):
        pen.text(at, words, "#ffd000", small, anchor)
    pen.rectangle((0, 0, width - 1, height - 1), outline="white")
    return card.transpose(Image.Transpose.FLIP_TOP_BOTTOM).tobytes()
