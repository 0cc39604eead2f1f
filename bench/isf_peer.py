"""Compares Vitrail's pixels with those of the npm package interactive-shader-format in Chromium.

    python -m bench.isf_peer PACKAGE_FOLDER SHADER... [--pictures FOLDER]

Both draw the same frames from the same pictures. Where they differ, the peer is run again with
its known departures from the ISF specification undone, so that each difference gets a cause.
"""

import argparse
import base64
import os
import shutil
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from vitrail.check.shaders import staged
from vitrail.glsl.isf_header import find_header
from vitrail.glsl.load import load_shader
from vitrail.glsl.sources import read
from vitrail.media.pictures import pixels_for, test_card
from vitrail.render.frame import FIXED_DATE
from vitrail.render.gpu import headless

SIZE = (192, 108)
TIMES_S = (1.0, 1.25, 1.5, 1.75)
# Alike: at most this part of the pixels differs by more than this many levels of 255.
PART, LEVELS = 0.01, 3
# Tried in this order, each on top of those before it.
MENDS = {
    "order": "alike once the peer's later passes see this frame",
    "commas": "alike once the peer keeps IMG_ functions' arguments whole",
    "floats": "alike once the peer filters its input in floats",
}
# On Mesa's own GL, as Vitrail is, so that hashes made with sin() agree.
CHROMIUM = ["--use-gl=angle", "--use-angle=gl-egl", "--ignore-gpu-blocklist", "--enable-gpu"]

LOAD = """sources => {
  const require = path => {
    const module = {exports: {}}, name = path.split('/').pop().replace('.js', '');
    new Function('module', 'exports', 'require', sources[name])(module, module.exports, require);
    return module.exports;
  };
  window.Renderer = require('main').Renderer;
}"""
DRAW = """({fragment, vertex, values, images, times, date, size, mends}) => {
  const canvas = Object.assign(document.createElement('canvas'), {width: size[0], height: size[1]});
  const gl = canvas.getContext('webgl', {antialias: false, premultipliedAlpha: false});
  for (const name of ['OES_texture_float', 'OES_texture_float_linear', 'WEBGL_color_buffer_float'])
    gl.getExtension(name);
  if (mends.includes('commas')) {
    // The peer cuts these functions' arguments at every comma, so it is not shown the calls.
    fragment = fragment.replace(/IMG_NORM_PIXEL\\s*\\(/g, 'texture2D(')
      .replace(/IMG_PIXEL\\s*\\(\\s*(\\w+)/g, 'byPixel($1, _$1_imgSize')
      .replace('*/', `*/
        vec4 byPixel(sampler2D s, vec2 size, vec2 at) { return texture2D(s, at / size); }`);
  }
  if (mends.includes('floats')) {
    // Vitrail hands an effect 16 bits a channel, which the driver filters more finely than 8.
    const upload = gl.texImage2D.bind(gl), compile = gl.shaderSource.bind(gl);
    gl.shaderSource = (shader, text) => compile(shader, 'precision highp sampler2D;' + text);
    gl.texImage2D = (...all) => upload(...(all[5].isInput ? all.with(4, gl.FLOAT) : all));
  }
  const peer = new Renderer(gl);
  try {
    peer.loadSource(fragment, vertex ?? undefined);
    if (!peer.valid) return {error: JSON.stringify(peer.error)};
    for (const [name, value] of Object.entries(values)) peer.setValue(name, value);
    const pictures = Object.entries(images).map(([name, [width, height, data]]) => {
      const picture = Object.assign(document.createElement('canvas'), {width, height});
      const bytes = Uint8ClampedArray.from(atob(data), each => each.charCodeAt(0));
      picture.getContext('2d').putImageData(new ImageData(bytes, width, height), 0, 0);
      picture.isInput = /^(input|start|end)Image$/.test(name);
      return [name, picture];
    });
    let frame = 0;
    peer.setDateUniforms = () => {
      // Past the units that the peer gives its buffers, and never the one that it unbinds.
      peer.contextState.textureIndex = peer.renderBuffers.length + 1;
      for (const [name, picture] of pictures) peer.setValue(name, picture);
      peer.contextState.textureIndex = 0;
      peer.setValue('TIME', times[frame]);
      peer.setValue('TIMEDELTA', frame && times[frame] - times[frame - 1]);
      peer.setValue('FRAMEINDEX', frame);
      peer.setValue('DATE', date);
    };
    const set = peer.setValue.bind(peer), buffers = peer.renderBuffers;
    const spare = () => gl.activeTexture(gl.TEXTURE0 + buffers.length);
    peer.setValue = (name, value) => {
      if (name === 'PASSINDEX' && mends.includes('order')) {
        // A pass sees what earlier passes drew in this frame; the peer shows it the last frame's.
        const latest = new Map();
        buffers.forEach((buffer, index) => {
          if (index < value || !latest.has(buffer.name)) latest.set(buffer.name, index);
        });
        for (const [target, index] of latest) {
          if (!target) continue;
          const buffer = buffers[index], pass = peer.model.passes[index];
          spare();
          buffer.setSize(...[pass.width, pass.height].map(x => peer.evaluateSize(canvas, x)));
          peer.contextState.textureIndex = index;
          (index < value ? buffer.writeTexture() : buffer.readTexture())
            .bind(peer.program.getUniformLocation(target));
          set(`_${target}_imgSize`, [buffer.width, buffer.height]);
        }
      }
      set(name, value);
      if (name === 'PASSINDEX') spare();
    };
    for (; frame < times.length; frame++) peer.draw(canvas);
    const pixels = new Uint8Array(size[0] * size[1] * 4);
    gl.readPixels(0, 0, ...size, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return {pixels: btoa(Array.from(pixels, each => String.fromCharCode(each)).join(''))};
  } catch (error) {
    return {error: String(error)};
  } finally {
    gl.getExtension('WEBGL_lose_context').loseContext();
  }
}"""


def job_for(path, shader):
    """What the peer needs. It gets Vitrail's value only where the file gives no DEFAULT."""
    inputs = find_header(read(path), path).entries("INPUTS")
    unset = [each["NAME"] for each in inputs if "DEFAULT" not in each]
    values = {"progress": 0.4} if shader.role == "transition" else {}
    for name, param in shader.params.items():
        if name in unset:
            numbers = param.numbers(param.default)
            values[name] = list(numbers) if param.is_tuple else numbers[0]
    images = {}
    for sampler in {each for step in shader.passes for each in step.samplers}:
        if sampler.source in ("input", "second"):
            pixels = test_card(*SIZE, int(sampler.source == "second"))
        elif sampler.source in ("image", "picture"):
            pixels = pixels_for(sampler)
        else:
            continue
        data = base64.b64encode(pixels[::-1].tobytes()).decode()
        images[sampler.name] = [pixels.shape[1], pixels.shape[0], data]
    vertex = path.with_suffix(".vs")
    return {
        "fragment": read(path),
        "vertex": read(vertex) if vertex.exists() else None,
        "values": values,
        "images": images,
        "times": TIMES_S,
        "date": [FIXED_DATE.year, FIXED_DATE.month, FIXED_DATE.day, FIXED_DATE.hour * 3600],
        "size": SIZE,
    }


def compare(page, gpu, path, pictures):
    """A verdict, the part of the pixels that differs, and the number of passes."""
    shader = load_shader(path)
    if any(each.source in ("wave", "fft") for step in shader.passes for each in step.samplers):
        return "not compared: the peer has no audio", 0, 0
    offline = staged(gpu, shader, SIZE)
    ours = [offline.picture(now) for now in TIMES_S][-1]
    offline.release()
    job = job_for(path, shader)
    for count, verdict in enumerate(("alike", *MENDS.values())):
        answer = page.evaluate(DRAW, job | {"mends": list(MENDS)[:count]})
        if "error" in answer:
            return "not compared: the peer cannot draw it", 0, 0
        rgba = np.frombuffer(base64.b64decode(answer["pixels"]), np.uint8).reshape(*SIZE[::-1], 4)
        theirs = rgba[::-1, :, :3] * (rgba[::-1, :, 3:] / 255)
        part = (np.abs(theirs - ours).max(axis=2) > LEVELS).mean()
        if part <= PART:
            return verdict, part, len(shader.passes)
    if pictures:
        pictures.mkdir(parents=True, exist_ok=True)
        Image.fromarray(np.hstack([ours, theirs.astype(np.uint8)])).save(
            pictures / f"{path.stem}.png"
        )
    return "different", part, len(shader.passes)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path)
    parser.add_argument("shaders", type=Path, nargs="+")
    parser.add_argument("--pictures", type=Path, help="keeps both pictures of each difference")
    options = parser.parse_args()
    gpu, counts = headless(), Counter()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=CHROMIUM,
            env={**os.environ, "EGL_PLATFORM": "surfaceless"},
        )
        page = browser.new_page()
        files = [*options.package.glob("lib/*.js"), *options.package.glob("vendor/*.js")]
        page.evaluate(LOAD, {each.stem: each.read_text(encoding="utf-8") for each in files})
        for path in options.shaders:
            verdict, part, passes = compare(page, gpu, path, options.pictures)
            counts[verdict] += 1
            print(f"{verdict}\t{part:.1%}\t{passes} passes\t{path.stem}", flush=True)
    for verdict, count in counts.most_common():
        print(f"{count:4} {verdict}")


if __name__ == "__main__":
    main()
