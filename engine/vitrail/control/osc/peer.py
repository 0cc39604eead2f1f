"""Who is on the other end, and whether they may control the show."""

import asyncio
import errno
import ipaddress
import logging
import socket
import sys
from functools import lru_cache
from typing import NamedTuple

from vitrail import settings as settings_file
from vitrail.problem import Problem
from vitrail.settings import Settings

log = logging.getLogger(__name__)
_RETRY_S = 10


class Peer(NamedTuple):
    host: str
    port: int
    name: str


@lru_cache(maxsize=1024)
def peer_at(host: str, port: int) -> Peer:
    return Peer(host, port, f"osc {host}:{port}")


@lru_cache(maxsize=1024)
def is_local(host: str) -> bool:
    return ipaddress.ip_address(host).is_loopback


class Senders:
    """This machine; and with `lan`, those listed, or everyone if none is."""

    def __init__(self, settings: Settings) -> None:
        self._lan = settings.lan
        self._entries = [settings_file.sender(entry) for entry in settings.senders]
        self._networks = [x for x in self._entries if isinstance(x, ipaddress.IPv4Network)]
        self._named: set[str] = set()

    def allow(self, host: str) -> bool:
        if is_local(host):
            return True
        if not self._lan:
            return False
        if not self._entries or host in self._named:
            return True
        return any(ipaddress.ip_address(host) in network for network in self._networks)

    async def find_named(self) -> None:
        names = [entry for entry in self._entries if isinstance(entry, str) and self._lan]

        async def find(name: str) -> None:
            self._named.update(await addresses_of(name))

        await asyncio.gather(*map(find, names))


async def addresses_of(name: str) -> list[str]:
    """Waits until the name is known: a tablet is often switched on after the show starts."""
    loop, told = asyncio.get_running_loop(), False
    while True:
        try:
            found = await loop.getaddrinfo(name, None, family=socket.AF_INET)
            return [str(each[4][0]) for each in found]
        except OSError:
            if not told:
                log.warning('OSC: no machine is named "%s". Vitrail keeps looking.', name)
            told = True
            await asyncio.sleep(_RETRY_S)


def own_addresses() -> list[str]:
    """This machine's IPv4 addresses on its networks, the likeliest to be the venue's first."""
    import ifaddr

    found = (each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips)
    usable = [ip for ip in found if isinstance(ip, str) and not is_local(ip)]
    # 172.x is mostly Docker or WSL, and 169.254.x a link with no router.
    return sorted(usable, key=lambda ip: (ip.startswith("169.254."), ip.startswith("172.")))


def listen(kind: socket.SocketKind, lan: bool, port: int, flag: str) -> list[socket.socket]:
    """An IPv4 socket, and one on IPv6 loopback, which is where `localhost` often leads."""
    try:
        sockets = [_bound(socket.AF_INET, kind, "0.0.0.0" if lan else "127.0.0.1", port)]
    except (OSError, OverflowError) as error:
        name = "UDP" if kind == socket.SOCK_DGRAM else "TCP"
        cause = f"cannot be used: {getattr(error, 'strerror', error)}"
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            cause = "is busy: another program, or another Vitrail, listens there"
        raise Problem(f"{name} port {port} {cause}. Choose another with {flag}.") from None
    try:
        return [*sockets, _bound(socket.AF_INET6, kind, "::1", sockets[0].getsockname()[1])]
    except OSError:
        return sockets


def _bound(family: socket.AddressFamily, kind: int, host: str, port: int) -> socket.socket:
    made = socket.socket(family, kind)
    try:
        # Lets a restart have the port at once. On Windows it would let two programs share it.
        if kind == socket.SOCK_STREAM and sys.platform != "win32":
            made.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        made.bind((host, port))
        if kind == socket.SOCK_STREAM:
            made.listen(128)
    except (OSError, OverflowError):
        made.close()
        raise
    made.setblocking(False)
    return made
