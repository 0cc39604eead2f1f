"""Who may use the HTTP port."""

import hmac
import ipaddress
import logging
import os
import secrets
import socket
from collections.abc import Mapping
from functools import cached_property

from vitrail import folders
from vitrail.control.osc import OscServer, mdns
from vitrail.control.osc.peer import is_local, own_addresses
from vitrail.control.osc.query import machine_name

log = logging.getLogger(__name__)

COOKIE = "vitrail-token"
_TOKEN_BYTES = 16


class Door:
    def __init__(self, lan: bool, osc: OscServer) -> None:
        self._lan = lan
        self._osc = osc
        self.port = 0

    @cached_property
    def token(self) -> str:
        """It stays the same until its file is deleted, so a phone is let in once."""
        path = folders.state() / "console-token"
        token = secrets.token_hex(_TOKEN_BYTES)
        try:
            kept = path.read_bytes().strip() if path.exists() else b""
            if len(kept) >= len(token) and kept.isalnum():
                return kept.decode()
            path.parent.mkdir(parents=True, exist_ok=True)
            with open(path, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(token)
        except OSError as error:
            log.warning("%s: %s. Phones must scan again after a restart.", path, error.strerror)
        return token

    def links(self) -> list[str]:
        """The console's addresses for other machines, with the token."""
        addresses = own_addresses() if self._lan else []
        return [f"http://{ip}:{self.port}/console/?token={self.token}" for ip in addresses]

    def is_token(self, offered: str) -> bool:
        offered_bytes = offered.encode(errors="replace")
        return self._lan and hmac.compare_digest(offered_bytes, self.token.encode())

    def refusal(self, remote: str, headers: Mapping[str, str], token: str, private: bool) -> str:
        """Why a request is turned away, if it is. `private` is all but plain OSCQuery."""
        host = headers.get("Host", "localhost").lower()
        if not self._is_our_name(host):
            return "Vitrail does not answer under this host name. Use its IP address."
        if headers.get("Origin", f"http://{host}").lower() != f"http://{host}":
            return "Pages from another origin cannot use Vitrail."
        # A link to the console may be followed, but nothing may be embedded or fetched.
        foreign = headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
        if foreign and headers.get("Sec-Fetch-Dest") != "document":
            return "Pages from another origin cannot use Vitrail."
        if is_local(remote) or self.is_token(token):
            return ""
        if private:
            return 'Press "Phone" in the console on the show\'s own machine, and scan the code.'
        return "" if self._osc.senders.allow(remote) else "You are not one of the listed senders."

    def _is_our_name(self, host: str) -> bool:
        """A page can point a name of its own at this machine, but never an IP address."""
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        name = name.removesuffix(".")
        try:
            return ipaddress.ip_address(name).is_loopback or self._lan
        except ValueError:
            own = (
                socket.gethostname(),
                machine_name(),
                f"{machine_name()}.local",
                mdns.host_name(),
            )
            return name == "localhost" or (self._lan and name in map(str.lower, own))
