"""One GL context, and what every picture drawn with it shares."""

import sys
from collections.abc import Iterable

import moderngl

from vitrail.glsl.fuse import alone
from vitrail.glsl.program import Source
from vitrail.glsl.shader import Shader
from vitrail.problem import Problem
from vitrail.render.images import Images, identity
from vitrail.render.programs import Programs

_SOFTWARE = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")


class Gpu:
    def __init__(self, ctx: moderngl.Context) -> None:
        self.ctx = ctx
        self.programs = Programs(ctx)
        self.images = Images(ctx)
        self.name = str(ctx.info["GL_RENDERER"])
        self.is_software = any(word in self.name.lower() for word in _SOFTWARE)
        self.max_side = int(ctx.info["GL_MAX_TEXTURE_SIZE"])

    def trim(self, shaders: Iterable[Shader], drawing: Iterable[Source]) -> None:
        """Releases programs and pictures that belong to none of `shaders`."""
        passes = [step for shader in shaders for step in shader.passes]
        self.programs.trim({*drawing, *(alone(step).source for step in passes)})
        self.images.trim({identity(each) for step in passes for each in step.samplers})


def headless() -> Gpu:
    """A context with no window. On Linux that is EGL, which needs no display."""
    options = {"backend": "egl"} if sys.platform == "linux" else {}
    try:
        return Gpu(moderngl.create_context(require=330, standalone=True, **options))  # type: ignore[arg-type]
    except Exception as error:  # glcontext raises bare Exceptions
        mend = "Update the graphics driver."
        if sys.platform == "linux":
            mend = "On Debian or Ubuntu: sudo apt-get install libegl1 libgl1 libgl1-mesa-dri"
        raise Problem(f"OpenGL 3.3 is not available ({error}). {mend}") from None
