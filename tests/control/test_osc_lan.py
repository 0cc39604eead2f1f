"""A show on one machine and apps on another, in a private network."""

import json
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.rig.netns import HERE, THERE, THERE_TOO, two_machines

SHOW = """
import json, logging, pathlib, sys
from tests.rig.osc import Bare
logging.basicConfig(level=logging.INFO, stream=sys.stdout, format="%(message)s")
settings = json.loads(sys.argv[2])
with Bare(pathlib.Path(sys.argv[1]), osc_port=9000, http_port=9001, **settings) as desk:
    print("ready", flush=True)
    sys.stdin.read()
"""

APP = """
import http.client, json, socket, sys
from pythonosc.udp_client import SimpleUDPClient
host, source, request = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
if "osc" in request:
    client = SimpleUDPClient(host, 9000)
    client._sock.bind((source, 0))
    client.send_message(*request["osc"])
connection = http.client.HTTPConnection(host, 9001, source_address=(source, 0))
try:
    connection.request("GET", request["path"], headers=request["headers"])
    response = connection.getresponse()
    print(json.dumps([response.status, response.read().decode(), dict(response.headers)]))
except ConnectionRefusedError:
    print(json.dumps(["closed", "", {}]))
"""

BROWSER = """
import sys, time
from pythonoscquery.osc_query_browser import OSCQueryBrowser
from pythonoscquery.osc_query_client import OSCQueryClient
browser, deadline = OSCQueryBrowser(), time.monotonic() + float(sys.argv[1])
while time.monotonic() < deadline:
    services = browser.get_discovered_oscquery() + browser.get_discovered_osc()
    if len(services) == 2 and all(services):
        info = OSCQueryClient(services[0]).get_host_info()
        print(info.name.split()[0], info.osc_ip, info.osc_port, services[1].port)
        break
    time.sleep(0.05)
"""


@pytest.fixture(scope="module")
def machines():
    with two_machines() as pair:
        yield pair


@pytest.fixture
def playing(machines, tmp_path):
    @contextmanager
    def play(**settings):
        command = [*machines[0], sys.executable, "-c", SHOW, tmp_path, json.dumps(settings)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, **pipes) as show:
            said = ""
            while (line := show.stdout.readline()) not in ("ready\n", ""):
                said += line
            yield said
            show.communicate()
        assert show.returncode == 0

    return play


@pytest.fixture
def ask(machines):
    def ask(source, path, headers=(), **more):
        machine, host = (machines[0], source) if source == "127.0.0.1" else (machines[1], HERE)
        request = json.dumps({"path": path, "headers": dict(headers), **more})
        command = [*machine, sys.executable, "-c", APP, host, source, request]
        return json.loads(subprocess.check_output(command))

    return ask


def browse(machines, seconds):
    command = [*machines[1], "env", "no_proxy=*", sys.executable, "-c", BROWSER, str(seconds)]
    return subprocess.check_output(command, text=True).split()


def test_without_lan_another_machine_finds_and_changes_nothing(machines, playing, ask):
    with playing() as said:
        assert "127.0.0.1:9000" in said
        assert ask(THERE, "/", osc=["/master/blackout", 1])[0] == "closed"
        assert ask("127.0.0.1", "/master/blackout?VALUE")[1] == '{"VALUE":[false]}'
        assert browse(machines, 3) == []


def test_with_lan_a_public_client_discovers_the_show(machines, playing, ask):
    with playing(lan=True) as said:
        assert f"send to {HERE}:9000. Anyone on this network can now control" in said
        assert browse(machines, 45) == ["Vitrail", HERE, "9000", "9000"]
        answer = ask(THERE, "/master/blackout?VALUE", osc=["/master/blackout", 1])
        assert answer[1] == '{"VALUE":[true]}'
        assert ask(THERE, "/", {"Host": "rebound.example:9001"})[0] == 403


def test_only_listed_senders_control_or_read_the_show(playing, ask):
    with playing(lan=True, senders=[THERE]) as said:
        assert f"This machine and {THERE} can now control" in said
        assert ask(THERE_TOO, "/?HOST_INFO", osc=["/master/brightness", 0.25])[0] == 403
        assert ask(THERE, "/master/brightness?VALUE")[1] == '{"VALUE":[1.0]}'
        answer = ask(THERE, "/master/brightness?VALUE", osc=["/master/brightness", 0.5])
        assert answer[1] == '{"VALUE":[0.5]}'


def test_the_console_needs_the_token_which_survives_a_restart(playing, ask):
    with playing(lan=True, senders=[THERE]):
        (offer,) = json.loads(ask("127.0.0.1", "/console/phone")[1])
        link = offer["url"].removeprefix(f"http://{HERE}:9001")
        assert offer["code"].startswith("data:image/svg+xml")
        for path in ("/", "/?token=0", "/phone", "/socket", "/preview/output", "/traffic"):
            assert ask(THERE, f"/console{path}")[0] == 403
        assert ask(THERE, "/%63onsole/phone")[0] == 403
    with playing(lan=True, senders=[THERE]):
        status, _, headers = ask(THERE_TOO, link)
        assert (status, headers["Location"]) == (302, "/console/")
        cookie = {"Cookie": headers["Set-Cookie"].partition(";")[0]}
        assert ask(THERE_TOO, "/console/", cookie)[0] == 200
        assert ask(THERE_TOO, "/console/", cookie | {"Origin": "http://other.example"})[0] == 403
