"""Where the canvas lands on a screen, and that a venue's settings stay with its screen."""

import asyncio

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from PIL import Image

from vitrail.control import venue
from vitrail.render import placement
from vitrail.render.projection import Projector
from vitrail.render.targets import BYTES, Format, Target
from vitrail.show.output import CORNERS
from vitrail.target import open_target

NOISE = np.random.default_rng(1).integers(1, 256, (18, 32, 3), np.uint8)
WHITE = np.full((90, 160, 3), 255, np.uint8)


@pytest.fixture(scope="module")
def projector(shared_gpu):
    with shared_gpu.ctx:
        return Projector(shared_gpu)


@pytest.fixture
def project(gpu, projector):
    def project(pixels, size, using=projector, **values):
        """Both pictures are top row first."""
        picture, screen = (Target(gpu.ctx, Format(x, BYTES)) for x in (pixels.shape[1::-1], size))
        picture.texture.write(
            np.dstack([pixels[::-1], np.full(pixels.shape[:2], 255, np.uint8)]).tobytes()
        )
        screen.framebuffer.clear(1, 0, 1, 1)
        named = {
            key if "/" in key else f"/output/{key.replace('__', '/')}": x
            for key, x in values.items()
        }
        using.present(picture, screen.framebuffer, size, named)
        seen = np.frombuffer(screen.framebuffer.read(), np.uint8).reshape(size[1], size[0], 3)
        picture.release()
        screen.release()
        return seen[::-1]

    return project


def pinned(corners):
    return {f"corner__{name}": tuple(x) for name, x in zip(CORNERS, corners, strict=True)}


@pytest.mark.parametrize(
    ("size", "values", "expected"),
    [
        ((32, 18), {}, NOISE),
        ((32, 28), {}, np.pad(NOISE, ((5, 5), (0, 0), (0, 0)))),
        ((20, 18), {"fit": "fill"}, NOISE[:, 6:26]),
        ((32, 18), {"flip_x": True}, NOISE[:, ::-1]),
        ((32, 18), {"flip_y": True}, NOISE[::-1]),
        ((18, 32), {"rotate": "90"}, np.rot90(NOISE, -1)),
        ((32, 18), {"rotate": "180"}, np.rot90(NOISE, 2)),
        ((18, 32), {"rotate": "270", "flip_x": True}, np.rot90(NOISE[:, ::-1])),
        ((99, 51), {"fit": "pixels", "offset": (7, 3)}, np.pad(NOISE, ((3, 30), (7, 60), (0, 0)))),
        ((20, 9), {"fit": "pixels", "offset": (-5, -2)}, NOISE[2:11, 5:25]),
        ((20, 9), {"fit": "pixels", "offset": (20, 0)}, np.zeros((9, 20, 3))),
    ],
)
def test_pixels_arrive_unchanged(project, size, values, expected):
    assert np.array_equal(project(NOISE, size, **values), expected)


def test_a_canvas_that_the_governor_shrank_keeps_its_place(project):
    seen = project(WHITE[:9, :16], (99, 51), fit="pixels", offset=(7, 3), canvas=(32.0, 18.0))
    assert Image.fromarray(seen).getbbox() == (7, 3, 39, 21)
    assert project(WHITE, (50, 50), fit="stretch").min() == 255


@settings(max_examples=25)
@given(st.lists(st.tuples(st.floats(0.02, 0.3), st.floats(0.02, 0.3)), min_size=4, max_size=4))
def test_pinned_corners_land_within_a_pixel(project, insets):
    corners = np.abs(np.array(placement.SQUARE) - insets)
    assume(placement.is_convex(corners))
    size = np.array([320, 180])
    cover = project(WHITE, tuple(size), **pinned(corners))[::-1, :, 0] / 255
    points = corners * size
    x, y = np.meshgrid(np.arange(size[0]) + 0.5, np.arange(size[1]) + 0.5)
    # Each pixel's distance from the quadrilateral's nearest side, by plain geometry.
    depth = np.min(
        [
            ((b - a)[0] * (y - a[1]) - (b - a)[1] * (x - a[0])) / np.hypot(*(b - a))
            for a, b in zip(points, np.roll(points, -1, axis=0), strict=True)
        ],
        axis=0,
    )
    assert (cover[depth > 0.1] > 0.5).all()
    assert (cover[depth < -0.1] < 0.5).all()


def test_the_pin_is_in_perspective(project):
    """The centre lands where the diagonals cross, which a bilinear warp gets wrong."""
    dot = np.zeros_like(WHITE)
    dot[44:46, 79:81] = 255
    seen = project(dot, (320, 180), **pinned([(0, 0), (1, 0), (0.75, 1), (0.25, 1)]))[::-1, :, 0]
    centre = [np.average(each + 0.5, weights=seen) for each in np.indices(seen.shape)]
    assert centre == pytest.approx([180 * 2 / 3, 160], abs=0.3)
    crossed = pinned([(0, 0), (1, 0), (0.25, 1), (0.75, 1)])
    assert np.array_equal(project(dot, (320, 180), **crossed)[::-1, :, 0], seen)


def test_masks(project):
    seen = project(WHITE, (160, 90), mask__left=0.25, mask__top=0.1)
    assert Image.fromarray(seen).getbbox() == (40, 9, 160, 90)
    assert seen[9:, 40:].min() == 255
    ramp = project(WHITE, (160, 90), mask__soft=0.2)[45, :20, 0].astype(int)
    assert ramp[0] < 5 and 110 < ramp[8] < 145 and ramp[18] == 255 and (np.diff(ramp) >= 0).all()
    assert project(WHITE, (160, 90), mask__round=1.0).mean() / 255 == pytest.approx(np.pi / 4, 0.01)
    assert project(WHITE, (160, 90), mask__left=0.6, mask__right=0.6).max() == 0


def test_brightness_gamma_and_trim(project):
    seen = project(NOISE, (32, 18), brightness=0.8, gamma=2.0, trim=(1.0, 0.5, 0.25))
    assert np.abs(seen - (NOISE / 255) ** 0.5 * 0.8 * np.array([255, 127.5, 63.75])).max() <= 1.1


def test_the_test_card_has_the_canvas_own_pixels(project):
    seen = project(NOISE, (320, 180), test_card=True, canvas=(320.0, 180.0))
    assert seen[[0, -1]].min() == seen[:, [0, -1]].min() == 255
    assert seen[1, 10].max() < 128
    assert project(NOISE * 0, (32, 18), test_card=True, **{"/master/blackout": True}).max() == 0
    assert np.array_equal(project(NOISE, (32, 18)), NOISE)


def test_scaling_is_sharp_going_up_and_calm_going_down(gpu, project):
    sharp = Projector(gpu)
    sharp.enlarges_with = "LARGER"  # as on a GPU
    soft = np.asarray(Image.fromarray(NOISE // 2 + 64).resize((96, 54), Image.Resampling.BICUBIC))
    error = np.abs(project(NOISE // 2 + 64, (96, 54), using=sharp) - soft.astype(int))[6:-6, 6:-6]
    assert error.mean() < 1 and error.max() < 8
    sharp.release()
    stripes = WHITE * (np.arange(160) % 4 == 0)[:, None].astype(np.uint8)
    assert np.ptp(project(stripes, (40, 22), fit="stretch")) <= 2


def desk():
    board = open_target("solid").board(lambda: 0.0)
    return board, venue.Venue(board)


def show_on(board, part, screen):
    board.report("/status/output/screen", screen)
    part.look()


def shut_down(part):
    async def briefly():
        task = asyncio.create_task(part.run())
        await asyncio.sleep(0)
        task.cancel()

    asyncio.run(briefly())


def test_each_screen_keeps_its_own_settings_outside_the_show():
    board, part = desk()
    board.set("/output/rotate", 90)
    show_on(board, part, 'Проектор "1"')
    board.set("/output/corner/top-left/x", 0.125)
    board.set("/output/test_card", True)
    assert board.history.edits == 0
    show_on(board, part, "LED wall")
    assert board.get("/output/corner/top-left") == (0, 1)
    board.set("/output/fit", "pixels")
    shut_down(part)

    board, part = desk()
    show_on(board, part, 'Проектор "1"')
    names = ("corner/top-left", "rotate", "fit", "test_card")
    assert [board.get(f"/output/{x}") for x in names] == [(0.125, 1), "90", "fit", False]
    board.set("/layer/1/opacity", 0.5)
    board.set("/output/gamma", 2)
    board.set("/show/undo")
    assert board.get("/output/gamma") == 2
    board.set("/output/reset")
    shut_down(part)
    assert "Проектор" not in venue.path().read_text() and "pixels" in venue.path().read_text()


def test_a_broken_file_is_named_and_kept(caplog):
    venue.path().parent.mkdir()
    venue.path().write_text(text := '[[screen]]\nname = "a"\ngama = 2\n')
    board, part = desk()
    show_on(board, part, "a")
    board.set("/output/gamma", 2)
    shut_down(part)
    assert 'screens.toml:3: unknown key "gama"' in caplog.text
    assert venue.path().read_text() == text


def test_a_recording_that_failed_switches_itself_off_and_can_start_again():
    board, part = desk()
    board.set("/record/on", True)
    board.report("/status/record/error", "the disk is full.")
    board.clock = lambda: 9.0
    part.look()
    assert not board.get("/record/on")
    board.set("/record/on", True)
    part.look()
    assert board.get("/record/on")
