"""`vitrail monitor`."""

import contextlib
import http.client
import time

import click

from vitrail import settings
from vitrail.console.server import port_file
from vitrail.problem import Problem


@click.command("monitor")
@click.option(
    "--http-port", type=click.IntRange(1, 65535), help="The show's port, if several are running."
)
def command(http_port: int | None) -> None:
    """Print the running show's incoming MIDI and OSC, and what each message did."""
    port = http_port or _latest_port()
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as connection:
        try:
            connection.request("GET", "/console/traffic")
            response = connection.getresponse()
        except (OSError, http.client.HTTPException):
            response = None
        if response is None or response.status != 200:
            mend = "Start one with `vitrail play`, or give its --http-port."
            raise Problem(f"no show is running on port {port}. {mend}")
        click.echo(f"Watching the show on port {port}. Ctrl-C stops.", err=True)
        try:
            for line in response:
                click.echo(f"{time.strftime('%H:%M:%S')}  {line.decode()}", nl=False)
        except KeyboardInterrupt:
            return
        except (ConnectionResetError, http.client.HTTPException):
            pass
        click.echo("The show has ended.", err=True)


def _latest_port() -> int:
    try:
        return int(port_file().read_text())
    except (OSError, ValueError):
        return settings.load().http_port
