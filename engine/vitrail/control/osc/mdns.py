"""Lets OSC apps on the network find the show by name."""

import asyncio
import importlib
import logging

from vitrail.control.osc.query import host_info, machine_name

log = logging.getLogger(__name__)


def host_name() -> str:
    """A name of our own, since the system already answers for the machine's."""
    return f"vitrail-{machine_name()[:40]}.local".lower()


async def advertise(addresses: list[str], osc_port: int, http_port: int) -> None:
    """Runs until cancelled, and then withdraws the names."""
    await asyncio.to_thread(importlib.import_module, "zeroconf.asyncio")
    from zeroconf import Error, IPVersion, ServiceInfo
    from zeroconf.asyncio import AsyncZeroconf

    services = [
        ServiceInfo(
            kind,
            f"{host_info(osc_port)['NAME'][:50]}.{kind}",
            port=port,
            parsed_addresses=addresses,
            server=f"{host_name()}.",
        )
        for kind, port in (("_oscjson._tcp.local.", http_port), ("_osc._udp.local.", osc_port))
    ]
    try:
        async with AsyncZeroconf(interfaces=addresses, ip_version=IPVersion.V4Only) as responder:
            await asyncio.gather(
                *(responder.async_register_service(x, allow_name_change=True) for x in services)
            )
            await asyncio.get_running_loop().create_future()
    except (OSError, Error) as error:
        log.warning("OSC: apps will not find the show by name (mDNS: %r).", error)
