import numpy as np
import pytest
from PIL import Image

from vitrail.glsl.shader import Sampler
from vitrail.media.pictures import pixels_for
from vitrail.problem import Problem


def pixels(path, **options):
    return pixels_for(Sampler("it", "picture", files=(path,), **options))


def test_a_photograph_is_turned_as_its_exif_says(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # the first column is the top
    Image.fromarray(np.array([[255, 0]], np.uint8)).save(tmp_path / "it.png", exif=exif)
    assert pixels(tmp_path / "it.png")[..., 0].tolist() == [[0], [255]]
    assert pixels(tmp_path / "it.png", upright=False)[..., 0].tolist() == [[255], [0]]


def test_sixteen_bits_of_grey_are_scaled_not_clipped(tmp_path):
    Image.fromarray(np.array([[0x8000]], np.uint16)).save(tmp_path / "it.png")
    assert pixels(tmp_path / "it.png").tolist() == [[[128, 128, 128, 255]]]


def test_a_broken_picture_is_named(tmp_path):
    (tmp_path / "it.png").write_text("no picture")
    with pytest.raises(Problem, match=r"it\.png"):
        pixels(tmp_path / "it.png")


def test_the_noise_has_the_next_slice_where_shadertoy_s_functions_look_for_it():
    noise = pixels_for(Sampler("it", "picture", "noise"))
    assert (noise[17:, 37:, 1] == noise[:-17, :-37, 0]).all()
    assert noise[..., 0].std() > 70
