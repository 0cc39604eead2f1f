import asyncio
import http.client
import json
import subprocess
import sys

import aiohttp
import pytest
from pythonosc.osc_message import OscMessage
from pythonoscquery.osc_query_client import OSCQueryClient
from zeroconf import ServiceInfo

from tests.rig.osc import Bare, message


@pytest.fixture
def desk(tmp_path):
    with Bare(tmp_path) as desk:
        yield desk


def fetch(desk, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", desk.web.port, timeout=45)
    connection.request("GET", path, headers={k.replace("_", "-"): v for k, v in headers.items()})
    response = connection.getresponse()
    body = response.read()
    connection.close()
    return json.loads(body) if response.status == 200 else response.status


def converse(desk, talk, **options):
    async def run():
        url = f"http://127.0.0.1:{desk.web.port}/"
        async with aiohttp.ClientSession() as session, session.ws_connect(url, **options) as socket:
            await asyncio.wait_for(talk(socket), 45)

    asyncio.run(run())


def test_a_public_client_finds_the_port_and_follows_a_value(desk, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    kind = "_oscjson._tcp.local."
    client = OSCQueryClient(
        ServiceInfo(kind, f"x.{kind}", desk.web.port, parsed_addresses=["127.0.0.1"])
    )
    assert client.get_host_info().osc_port == desk.osc.port
    desk.oscsend("/layer/1/knob/1", "f", 0.5)
    assert client.query_node("/layer/1/param/size").value == [5]
    assert [node.full_path for node in client.query_node("/layer/1/knob").contents] == [
        "/layer/1/knob/1"
    ]
    assert client.query_node("/layer/9") is None


def test_the_tree_holds_every_address_with_its_type_and_range(desk):
    def methods(node):
        for name, child in node.get("CONTENTS", {}).items():
            assert child["FULL_PATH"] == f"{node['FULL_PATH'].rstrip('/')}/{name}"
            yield from methods(child)
        if "TYPE" in node:
            yield node.pop("FULL_PATH"), node

    nodes = dict(methods(fetch(desk, "/")))
    assert nodes.keys() == dict(desk.board.tree.items()).keys()
    assert nodes["/layer/1/param/size"].items() >= {
        "TYPE": "f", "ACCESS": 3, "VALUE": [2], "RANGE": [{"MIN": 0, "MAX": 10}]
    }.items()  # fmt: skip
    assert nodes["/layer/1/side"]["RANGE"] == [{"VALS": ["a", "both", "b"]}]
    assert nodes["/layer/1/param/tint"]["VALUE"] == ["#FFFFFFFF"]
    assert (nodes["/pointer"]["TYPE"], len(nodes["/pointer"]["RANGE"])) == ("ff", 2)
    assert (nodes["/cue/go"]["ACCESS"], nodes["/status/osc/port"]["ACCESS"]) == (2, 1)


def test_single_attributes_other_spellings_and_status_codes(desk):
    assert fetch(desk, "/layer/back/speed/normalized?VALUE") == {"VALUE": [0.25]}
    assert fetch(desk, "/layer/front/")["CONTENTS"]["scene"]["VALUE"] == ["solid"]
    assert fetch(desk, "/cue/go?VALUE") == 204
    assert fetch(desk, "/master?NONSENSE") == 400
    assert fetch(desk, "/layer/1/opac") == 404
    assert fetch(desk, "/", Accept="text/html,application/xhtml+xml") == 302


def test_listen_ignore_and_path_changed(desk):
    async def talk(socket):
        async def heard():
            received = OscMessage(await socket.receive_bytes())
            return received.address, received.params

        for junk in ("{", "[]", '{"COMMAND": "LISTEN", "DATA": 5}', "[" * 50_000):
            await socket.send_str(junk)
        for address in ("/layer/1/opacity", "/layer/1/param/tint"):
            await socket.send_json({"COMMAND": "LISTEN", "DATA": address})
        assert await heard() == ("/layer/1/opacity", [1])
        assert await heard() == ("/layer/1/param/tint", [0xFFFFFFFF])
        desk.oscsend("/layer/1/opacity", "f", 0.5)
        assert await heard() == ("/layer/1/opacity", [0.5])
        await socket.send_json({"COMMAND": "IGNORE", "DATA": "/layer/1/opacity"})
        await socket.send_bytes(message("/layer/1/opacity", "f", 0))
        await socket.send_bytes(message("/layer/1/param/tint", "r", 0x10203040))
        assert await heard() == ("/layer/1/param/tint", [0x10203040])
        for address, value, changed in [
            ("/layer/2/fx/add", "invert", "/layer/2/fx"),
            ("/layer/3/remove", None, "/layer"),
        ]:
            desk.set(address, value)
            assert await socket.receive_json() == {"COMMAND": "PATH_CHANGED", "DATA": changed}

    converse(desk, talk)


@pytest.mark.parametrize("path", ["/", "/console/", "/console/traffic"])
def test_other_pages_and_host_names_are_turned_away(desk, path):
    port = desk.web.port
    for headers in [
        {"Host": f"rebound.example:{port}"},
        {"Host": f"localhost.rebound.example:{port}"},
        {"Host": f"rebound.example:{port}", "Origin": f"http://rebound.example:{port}"},
        {"Origin": "https://other.example"},
        {"Origin": f"http://127.0.0.1:{port + 1}"},
        {"Origin": "null"},
        {"Sec_Fetch_Site": "cross-site", "Sec_Fetch_Dest": "image"},
        {"Sec_Fetch_Site": "same-site", "Sec_Fetch_Dest": "iframe"},
    ]:
        assert fetch(desk, path, **headers) == 403, headers
    assert fetch(desk, "/pointer?VALUE", Host=f"localhost:{port}") == {"VALUE": [0.5, 0.5]}


def test_another_page_cannot_open_the_websocket(desk):
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        converse(desk, None, origin="https://other.example")


def test_the_monitor_finds_the_show_and_says_what_each_message_did(tmp_path):
    command = [sys.executable, "-m", "vitrail", "monitor"]
    with Bare(tmp_path) as desk:
        monitor = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        assert b"Watching" in monitor.stdout.readline()
        desk.app.send(message("/layer/1/opacity", "f", 0.5), message("/layer/1/opacty\x1b"))
        assert monitor.stdout.readline().endswith(b"/layer/1/opacity 0.5  ->  set\n")
        line = monitor.stdout.readline()
        assert b'Did you mean "/layer/1/opacity"' in line and b"\x1b" not in line
    assert monitor.communicate()[0] == b"The show has ended.\n"
    alone = subprocess.run(command, capture_output=True, text=True)
    assert alone.returncode == 1 and "no show is running" in alone.stderr
