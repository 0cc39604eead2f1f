"""The console's routes, from clients that are not its page."""

import asyncio
import http.client
import io
import socket
from types import SimpleNamespace
from urllib.parse import quote

import aiohttp
import pytest
from PIL import Image

from tests.rig.gl import flat, write
from tests.rig.live import playing
from tests.rig.osc import Bare
from tests.rig.wait import until

HOLD = '[[control]]\nkey = "h"\nto = "/master/freeze"\nmode = "hold"\n'
COLORS = {"red": (1.0, 0.0, 0.0), "green": (0.0, 1.0, 0.0), "blue": (0.0, 0.0, 1.0)}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("root")
    files = {"secret.fs": flat(1.0, 1.0, 1.0), "hold.toml": HOLD}
    files |= {f"gig/{name}.fs": flat(*color) for name, color in COLORS.items()}
    write(root, files | {"gig/show.toml": '[[layer]]\nscene = "solid"\n'})
    return root


@pytest.fixture(scope="module")
def show(root):
    options = ("--headless", "--size", "64x36", "--fps", 20, "--mapping", root / "hold.toml")
    with playing(
        root / "gig/show.toml", *options, env={"VITRAIL_HOME": str(root / "home")}
    ) as show:
        yield show


def request(show, path, body=None, headers=()):
    connection = http.client.HTTPConnection("127.0.0.1", show.http_port, timeout=45)
    connection.request("GET" if body is None else "POST", path, body, dict(headers))
    response = connection.getresponse()
    return response.status, response.read()


def with_sockets(show, talk):
    async def run():
        async with aiohttp.ClientSession(f"http://127.0.0.1:{show.http_port}") as session:
            await asyncio.wait_for(talk(lambda path: session.ws_connect(f"/console/{path}")), 45)

    asyncio.run(run())


def test_no_request_reads_outside_the_page_or_the_library(show, root):
    for path in ("../app.py", "%2e%2e/app.py", "..%2fapp.py", "..%5capp.py", f"{root}/secret.fs"):
        assert request(show, f"/console/{path}")[0] == 404
    for name in (root / "secret.fs", "../secret", "secret"):
        assert request(show, f"/console/thumbnail?name={quote(str(name))}") == (204, b"")
    picture = until(lambda: request(show, "/console/thumbnail?name=solid")[1], "a thumbnail")
    assert picture.startswith(b"\xff\xd8")


def test_no_import_writes_outside_its_folder_or_over_other_work(show, root):
    def post(name, body=b"// one", more="", headers=()):
        return request(show, f"/console/import?name={quote(name)}{more}", body, headers)[0]

    names = ["../a.fs", "..\\a.fs", f"{root}/a.fs", "C:a.fs", "nul.fs", ".a.fs", "a\0.fs", ""]
    for name in [*names, "show.toml", "a.py", "a" * 300 + ".fs"]:
        assert post(name) == 400, name
    assert post("a.fs", headers={"Origin": "https://other.example"}) == 403
    assert "--audio" in str(request(show, "/console/import?name=a.MP3", b"sound", ())[1:])
    assert not list(root.rglob("a.*"))

    imported = root / "gig/imported"
    assert [post("a.fs"), post("a.fs"), post("a.fs", b"// two")] == [204, 204, 409]
    assert (imported / "a.fs").read_bytes() == b"// one"
    (imported / "link.fs").symlink_to(root / "secret.fs")
    assert post("link.fs", more="&replace=1") == 204
    assert (root / "secret.fs").read_text() == flat(1.0, 1.0, 1.0)

    with socket.create_connection(("127.0.0.1", show.http_port)) as cut_short:
        cut_short.sendall(
            b"POST /console/import?name=b.fs HTTP/1.1\r\nHost: localhost\r\n"
            b"Content-Length: 100\r\n\r\nhalf"
        )
        until(lambda: list(imported.glob("*.part")), "the upload to start")
    until(
        lambda: {each.name for each in imported.iterdir()} == {"a.fs", "link.fs"}, "a tidy folder"
    )


def test_a_client_that_stalls_gets_the_latest_and_holds_nobody_up(show):
    async def talk(connect):
        async with connect("socket") as slow, connect("preview/output") as pictures:
            await slow.receive_json()
            await pictures.receive_bytes()
            for step in range(1, 9):
                show.send("/layer/1/opacity", step / 16)
                show.wait_for("/layer/1/opacity", step / 16)
                await asyncio.sleep(0.05)
            for feed in (slow, pictures):
                with pytest.raises(TimeoutError):
                    await feed.receive(timeout=0.05)
            await slow.send_json({"type": "seen"})
            assert (await slow.receive_json())["values"]["/layer/1/opacity"] == 0.5

    with_sockets(show, talk)


def test_a_console_that_goes_lets_go_of_its_keys_and_junk_is_ignored(show):
    async def talk(connect):
        async with connect("socket") as feed:
            for junk in ("", "{", "[" * 9000, '{"type": "set"}', '{"type": "key", "name": 1}'):
                await feed.send_str(junk)
            for value in ({}, [[1]], "x" * 9000, 10**40):
                await feed.send_json({"type": "set", "address": "/layer/1/scene", "value": value})
            await feed.send_json({"type": "key", "name": "h", "down": True})
            show.wait_for("/master/freeze", True)

    with_sockets(show, talk)
    show.wait_for("/master/freeze", False)


def test_what_is_not_http_leaves_no_traceback(show):
    with socket.create_connection(("127.0.0.1", show.http_port)) as stray:
        stray.sendall(b"GET / HTTP/1.1\r\nno colon here\r\n\r\n")
        assert b" 400 " in stray.recv(100)
    assert "Traceback" not in show.log


def test_a_preview_is_never_named_before_it_is_shown(show):
    colors = COLORS | {"b": (1, 1, 1), "invert": (0, 0, 0)}

    async def talk(connect):
        async with connect("preview/private") as feed:
            subject = ""
            for name in (*COLORS, "invert", "red"):
                show.send("/preview", name)
                while subject != name:
                    message = await feed.receive()
                    if message.type == aiohttp.WSMsgType.TEXT:
                        subject, message = message.json(), await feed.receive()
                    pixel = Image.open(io.BytesIO(message.data)).getpixel((9, 9))
                    assert [x / 255 for x in pixel] == pytest.approx(colors[subject], abs=0.05)
                    await feed.send_str("")

    show.send("/layer/1/opacity", 1.0)
    show.wait_for("/layer/1/opacity", 1)
    with_sockets(show, talk)


def test_a_client_that_gives_up_early_does_not_close_the_port(tmp_path):
    """Windows reports one as a failure to accept."""
    desk, failures = Bare(tmp_path), [ConnectionResetError()] * 2
    accept = desk.loop.sock_accept

    async def flaky(listener):
        if failures:
            raise failures.pop()
        return await accept(listener)

    desk.loop.sock_accept = flaky
    with desk:
        assert request(SimpleNamespace(http_port=desk.web.port), "/?HOST_INFO")[0] == 200


@pytest.mark.parametrize("path", ["/console/socket", "/console/preview/output", "/"])
def test_a_tab_that_closes_during_its_handshake_leaves_no_traceback(show, path):
    handshake = (
        f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1:{show.http_port}\r\n"
        "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
        f"Sec-WebSocket-Key: {'A' * 22}==\r\n\r\n"
    )
    for _ in range(30):
        with socket.create_connection(("127.0.0.1", show.http_port)) as tab:
            tab.sendall(handshake.encode())
    assert request(show, "/console/")[0] == 200
    assert "Traceback" not in show.log
