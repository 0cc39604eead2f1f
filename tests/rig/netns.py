"""Private networks, for whatever multicasts or listens beyond loopback. Nothing leaves them."""

import subprocess
from contextlib import contextmanager

HERE, THERE, THERE_TOO = "192.168.77.1", "192.168.77.2", "192.168.77.3"

# A user namespace as well, so that no root is needed.
_UNSHARE = ["unshare", "--user", "--map-root-user", "--net"]
_PATH = 'PATH="$PATH:/usr/sbin:/sbin"'


def _up(link, *addresses):
    steps = [f"ip address add {address}/24 dev {link}" for address in addresses]
    steps += ["ip link set lo up", f"ip link set {link} up", f"ip route add default dev {link}"]
    return " && ".join(steps)


def isolated(*command):
    """`command`, to be run in a network of its own: loopback, and HERE on a link to nowhere."""
    links = f"ip link add near type veth peer name far && ip link set far up && {_up('near', HERE)}"
    return [*_UNSHARE, "sh", "-c", f'{_PATH}; {links} && exec "$@"', "sh", *map(str, command)]


@contextmanager
def two_machines():
    """Two command prefixes: one runs at HERE, the other across a cable at THERE and THERE_TOO."""
    with (
        _held(_UNSHARE) as first,
        _held([*_entering(first), "unshare", "--net"]) as second,
    ):
        cable = f"ip link add near type veth peer name far netns {second}"
        for pid, steps in (
            (first, f"{cable} && {_up('near', HERE)}"),
            (second, _up("far", THERE, THERE_TOO)),
        ):
            subprocess.run([*_entering(pid), "sh", "-c", f"{_PATH}; {steps}"], check=True)
        yield _entering(first), _entering(second)


def _entering(pid):
    return ["nsenter", f"--target={pid}", "--user", "--net", "--preserve-credentials"]


@contextmanager
def _held(prefix):
    """The id of a process that keeps a namespace alive until its input closes."""
    command = [*prefix, "sh", "-c", "echo made; exec cat"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline(), "this system does not let a user make a network namespace"
        yield holder.pid
