# Sourced by ./play, ./test and .ci/run, from the root of the checkout.
# On Debian it needs only apt and PyPI, if Debian's own Python suits.

PATH="$PWD/.tools/bin:$PATH"
export UV_PROJECT_ENVIRONMENT="$PWD/.venv"
log=$PWD/.tools/setup.log
# Why system packages are missing. Set-up goes on without them, as it may not need them all.
lacking=

# Stops with the earliest cause.
fail() {
    printf 'Vitrail could not be set up. %s\n' "${lacking:-$1}" >&2
    exit 1
}

logged() {
    "$@" >>"$log" 2>&1
}

last_words() {
    printf 'The log, %s, ends:\n    %s' "$log" "$(grep '[[:alpha:]]' "$log" | tail -n 1)"
}

has() {
    command -v "$1" >/dev/null
}

has_uv() {
    uv --version >/dev/null 2>&1
}

has_pip() {
    # Without Apple's developer tools, python3 only opens a dialog.
    if has xcode-select; then xcode-select -p >/dev/null 2>&1 || return 1; fi
    python3 -m pip --version >/dev/null 2>&1
}

# Installs those of the given Debian packages that are missing.
debian_packages() {
    # A dry run also understands packages that later releases renamed.
    LC_ALL=C apt-get --simulate --no-upgrade --no-install-recommends install "$@" 2>&1 |
        grep -q '^Inst \|^E: ' || return 0
    echo "Installing system packages with apt: $*" >&2
    if [ "$(id -u)" = 0 ]; then as_root="env"; else as_root="sudo"; fi
    if ! has "$as_root" || ! "$as_root" true; then
        lacking="System packages are missing, and sudo is not open to you. As root, run:
    apt-get update; apt-get install --no-install-recommends $*"
        return
    fi
    # One broken source among the user's fails the update, and need not fail the install.
    logged "$as_root" apt-get update || true
    logged "$as_root" env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-upgrade \
        --no-install-recommends -o DPkg::Lock::Timeout=120 "$@" ||
        lacking="apt could not install the system packages. Is the network up? $(last_words)"
}

# Those that playing needs, and any that are given.
system_packages() {
    { mkdir -p .tools && true >"$log"; } 2>/dev/null ||
        fail "It installs itself in $PWD, where you cannot write. Clone it to a folder of your own."
    has apt-get || return 0
    set -- ca-certificates libegl1 libgl1 libgl1-mesa-dri libportaudio2 libxrandr2 "$@"
    has python3 || set -- "$@" python3
    has_uv || has_pip || set -- "$@" python3-pip
    # moderngl has no wheel for ARM Linux, so it is compiled there.
    [ "$(uname -m)" = x86_64 ] || set -- "$@" g++ libegl-dev libgl-dev libx11-dev python3-dev
    debian_packages "$@"
}

fetch_uv() {
    echo "Fetching uv into .tools" >&2
    if has_pip; then
        logged python3 -m pip install --upgrade --only-binary uv --target .tools uv && return
        has curl || return 1
    fi
    # Not piped: a shell that is given nothing, or half a script, reports success.
    logged curl -LsSf https://astral.sh/uv/install.sh -o .tools/install-uv.sh &&
        logged env UV_UNMANAGED_INSTALL="$PWD/.tools/bin" sh .tools/install-uv.sh
}

# Makes .venv match the lock file, or sets `why` and returns 1. Arguments go to `uv sync`.
python_packages() {
    if ! has_uv && ! fetch_uv; then
        why="It needs uv, which neither pip nor curl could fetch. Is the network up? $(last_words)"
        return 1
    fi
    hash -r
    echo "Installing the Python packages into .venv" >&2
    # A clone that was only moved is put right from uv's cache, with no network.
    uv sync --frozen --offline "$@" >/dev/null 2>&1 || logged uv sync --frozen "$@" && return
    if uv python find >/dev/null 2>&1; then
        why="uv could not install the Python packages. Is the network up? $(last_words)"
    else
        why="It needs Python 3.11 or 3.12, found neither, and could not download one. Install one, or \
connect to the internet. $(last_words)"
    fi
    return 1
}

set_up_for_tests() {
    system_packages chromium desktop-file-utils ffmpeg fonts-dejavu-core git glslang-tools iproute2 \
        jackd2 libfribidi0 liblo-tools openbox procps util-linux x11-utils x11-xserver-utils xdotool \
        xserver-xorg-core xserver-xorg-video-dummy xvfb
    [ -z "$lacking" ] || fail
    python_packages --all-extras || fail "$why"
}
