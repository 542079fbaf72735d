import http.client
import socket
import threading

import msgspec
import pytest
import viser
import zstandard
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from gh_console.web.server import LocalServer
from gh_core.errors import GhostHandsError
from gh_core.web.origins import refusal


def open_socket(server, origin):
    url = f"ws://127.0.0.1:{server.get_port()}"
    return connect(url, origin=origin, subprotocols=[f"viser-v{viser.__version__}"], proxy=None, open_timeout=60)


def get(server, host):
    connection = http.client.HTTPConnection("127.0.0.1", server.get_port(), timeout=60)
    connection.request("GET", "/", headers={"Host": host})
    with connection.getresponse() as response:
        response.read()
        return response


@pytest.mark.parametrize("host", ["localhost:8080", "127.0.0.1:9000", "LOCALHOST", "[::1]:8080"])
def test_loopback_names_are_accepted_on_any_port(host):
    assert not refusal([host], [])
    assert not refusal([host], [f"http://{host}"])


@pytest.mark.parametrize("hosts", [[], ["localhost.example.com"], ["localhost:80@example.com"], ["localhost"] * 2])
def test_other_hosts_are_refused(hosts):
    assert refusal(hosts, [])


def test_only_the_consoles_own_origin_gets_a_websocket(server):
    for origin in ("http://example.com", "null", "http://127.0.0.1:1", f"{server.url}.example.com"):
        with pytest.raises(InvalidStatus, match="403"):
            open_socket(server, origin)
    with open_socket(server, server.url) as own:
        assert own.recv(timeout=60)


def test_the_page_is_not_served_under_a_foreign_name_or_into_a_frame(server):
    assert get(server, "example.com").status == 403
    page = get(server, "localhost")
    assert page.status == 200
    assert "frame-ancestors 'none'" in page.getheader("Content-Security-Policy")


def test_it_listens_on_loopback_only_and_prints_nothing(monkeypatch, capfd):
    bound, create = [], socket.create_server
    monkeypatch.setattr(socket, "create_server", lambda address: bound.append(create(address)) or bound[-1])
    server = LocalServer(0)
    assert bound[0].getsockname() == ("127.0.0.1", server.get_port())
    socket.create_connection(bound[0].getsockname()).close()
    get(server, "localhost")
    server.stop()
    assert capfd.readouterr() == ("", "")


def test_a_page_cannot_ask_for_a_share_tunnel(server, monkeypatch):
    tunnels, handled, refuse = [], threading.Event(), server.request_share_url

    def request():
        try:
            refuse()
        finally:
            handled.set()

    monkeypatch.setattr("viser._viser.ViserTunnel", lambda *arguments: tunnels.append(arguments))
    monkeypatch.setattr(server, "request_share_url", request)
    with open_socket(server, server.url) as page:
        page.send(msgspec.msgpack.encode({"type": "ShareUrlRequest"}))
        assert handled.wait(60)
    assert not tunnels


def test_a_taken_port_ends_the_node_with_one_line(server, live):
    node = live.node("gh_console.node", port=server.get_port(), browser=False)
    assert node.wait() == 2
    (line,) = node.stderr.splitlines()
    assert line.startswith(f"Port {server.get_port()}: already in use")


def test_a_number_that_is_no_port_is_refused():
    with pytest.raises(GhostHandsError, match="not a port number"):
        LocalServer(70_000)


@pytest.mark.parametrize("token", ["", "short", "sixteen letters and spaces"])
def test_another_address_needs_a_good_token(monkeypatch, token):
    monkeypatch.setenv("GHOSTHANDS_TOKEN", token)
    with pytest.raises(GhostHandsError, match="export GHOSTHANDS_TOKEN"):
        LocalServer(0, "127.0.0.2")


def test_on_another_address_only_the_token_and_its_own_page_get_in(monkeypatch, browser):
    monkeypatch.setenv("GHOSTHANDS_TOKEN", token := "0123456789abcdef")
    server = LocalServer(0, "127.0.0.2")  # Still loopback, but guarded as a network's address is.
    address, page = f"127.0.0.2:{server.get_port()}", browser.new_page()
    try:
        assert token not in server.url
        assert [page.goto(f"http://{address}/{query}").status for query in ("", "?token=é", "?token=")] == [403] * 3
        for origin, cookie in ((f"http://{address}", "wrong"), ("http://example.com", token)):
            with pytest.raises(InvalidStatus, match="403"):
                connect(
                    f"ws://{address}",
                    origin=origin,
                    additional_headers={"Cookie": f"ghosthands_token={cookie}"},
                    proxy=None,
                )
        joined = threading.Event()
        server.on_client_connect(lambda _: joined.set())
        page.goto(f"http://{address}/?token={token}", wait_until="commit")
        page.wait_for_url(f"http://{address}/")
        assert joined.wait(60)
    finally:
        page.close()
        server.stop()


def test_an_update_made_just_as_the_sender_goes_to_sleep_reaches_the_page(server, monkeypatch):
    event = server._websock_server.get_message_buffer().message_event
    get_loop, update = event._get_loop, threading.Thread(target=server.run_in_every_page, args=("// the update",))

    def update_first():  # `Event.wait` calls this between finding the event unset and joining its waiters.
        if update.ident is None:
            update.start()
            update.join()
        return get_loop()

    monkeypatch.setattr(event, "_get_loop", update_first)
    with open_socket(server, f"http://127.0.0.1:{server.get_port()}") as page:
        received = b""
        while b"// the update" not in received:
            frame = page.recv(timeout=60)  # Two sizes, and then the compressed messages.
            received = zstandard.decompress(frame[16 : 16 + int.from_bytes(frame[8:16], "little")])
    assert update.ident is not None
