# Sourced by ./play, ./test and .ci/run, from the root of the checkout.

# Installs those of the given Debian packages that are missing. Elsewhere it does nothing.
debian_packages() {
    command -v apt-get >/dev/null || return 0
    # A dry run also understands packages that later releases renamed.
    if apt-get --simulate --no-upgrade --no-install-recommends install "$@" 2>&1 | grep -q '^Inst \|^E: '; then
        as_root=$([ "$(id -u)" = 0 ] || echo sudo)
        $as_root apt-get update -qq
        $as_root env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-upgrade --no-install-recommends "$@"
    fi
}

playing_packages() {
    command -v apt-get >/dev/null || return 0
    # moderngl has no wheel for ARM Linux, so it is compiled there.
    to_compile=$([ "$(uname -m)" = x86_64 ] || echo g++ libegl-dev libgl-dev libx11-dev python3-dev)
    # shellcheck disable=SC2086
    debian_packages ca-certificates curl libegl1 libgl1 libgl1-mesa-dri libglu1-mesa libxrandr2 \
        libportaudio2 $to_compile
}

# Puts uv on the PATH, fetching it into .tools if need be. uv then finds or fetches a Python.
need_uv() {
    PATH="$PATH:$PWD/.tools/bin"
    uv --version >/dev/null 2>&1 && return 0
    python3 -m pip install --quiet --target .tools uv 2>/dev/null ||
        curl -LsSf https://astral.sh/uv/install.sh | UV_UNMANAGED_INSTALL="$PWD/.tools/bin" sh
    PATH="$PWD/.tools/bin:$PATH"
}

testing_packages() {
    playing_packages
    debian_packages chromium ffmpeg fonts-dejavu-core git glslang-tools iproute2 jackd2 \
        libfribidi0 liblo-tools openbox procps util-linux x11-utils x11-xserver-utils xdotool \
        xserver-xorg-core xserver-xorg-video-dummy xvfb
}
