import subprocess

import pytest

from tests.rig.gl import write
from vitrail.check.shaders import staged
from vitrail.glsl.load import load_shader
from vitrail.glsl.program import Source, source_of
from vitrail.problem import Problem
from vitrail.render.grouping import Fusion
from vitrail.render.offline import compile_shader


@pytest.fixture
def load(tmp_path):
    """Loads `text` from a file, with other files beside it."""

    def loaded(text, name="it.fs", beside=None):
        write(tmp_path, {name: text, **(beside or {})})
        return load_shader(tmp_path / name)

    return loaded


@pytest.fixture
def draw(gpu):
    """The last of a shader's frames as signed RGB, top row first."""

    def drawn(shader, *settings, size=(8, 4), times=(0.0,), fusion=Fusion.STEPS):
        offline = staged(gpu, shader, size, fusion, *settings)
        pictures = [offline.picture(now) for now in times]
        offline.release()
        return pictures[-1].astype(int)

    return drawn


@pytest.fixture
def colour(draw):
    """The colour, 0..1, of a shader that draws only one."""

    def only(shader, *settings, **options):
        pixels = draw(shader, *settings, **options).reshape(-1, 3)
        assert (abs(pixels - pixels[0]) <= 1).all(), "it is not one colour"
        return pytest.approx(tuple(pixels[0] / 255), abs=1.1 / 255)

    return only


@pytest.fixture
def fault(gpu, load):
    """The Problem that loading or compiling gives."""

    def found(*arguments, **options):
        with pytest.raises(Problem) as caught:
            compile_shader(gpu, load(*arguments, **options))
        return caught.value

    return found


@pytest.fixture
def glslang(tmp_path):
    """The log of Khronos's own compiler, which is stricter than Mesa; "" if all is well."""

    def log(shader):
        source = shader if isinstance(shader, Source) else source_of(shader.passes[-1])
        write(tmp_path, {"strict.vert": source.vertex, "strict.frag": source.fragment})
        command = ["glslangValidator", "strict.vert", "strict.frag"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        return done.stdout if done.returncode else ""

    return log
