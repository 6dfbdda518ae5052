"""Who is let in, and what a client that misbehaves can't do to the game."""

import contextlib
import json
import re
import select
import socket
import time
import unittest

from game import GameTest, eventually, launch


def is_open(client):
    """The server has neither answered nor hung up."""
    return not select.select([client], [], [], 0)[0]


def rest_of(client):
    received = bytearray()
    with contextlib.suppress(ConnectionResetError):
        while part := client.recv(1 << 16):
            received += part
    return received


class Server(GameTest):
    def status_of(self, path=None, method="POST", body="", **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        return self.send(method, path or f"{self.root}api/status", body, headers)[0].status

    def connect(self, sent=""):
        client = socket.create_connection(self.address, timeout=120)
        self.addCleanup(client.close)
        client.sendall(sent.encode())
        return client

    def head(self, verb):
        return f"POST {self.root}api/{verb} HTTP/1.1\r\nHost: localhost\r\n"

    def test_listens_on_loopback_only(self):
        self.assertRegex(self.url, r"^http://127\.0\.0\.1:\d+/[0-9a-f]{32}/$")
        # That would fail if the game had taken the port on every address.
        with socket.socket() as other:
            other.bind(("127.0.0.2", self.address[1]))

    def test_each_game_has_its_own_token_and_port(self):
        self.assertNotIn(self.root, launch().communicate("")[1])
        second = launch(port=self.address[1])
        self.assertIn("can't listen", second.communicate("")[1])
        self.assertEqual(second.returncode, 1)

    def test_needs_the_token(self):
        wrong = self.root[:-2] + ("1/" if self.root[-2] == "0" else "0/")
        for path in ("/", "/main.js", "/api/status", wrong, f"{wrong}api/status", self.root[:-2]):
            for method in ("GET", "POST"):
                self.assertEqual(self.status_of(path, method), 403, path)
        self.assertEqual(self.status_of(self.root, "GET"), 200)
        self.assertEqual(self.status_of(f"{self.root}../CMakeLists.txt", "GET"), 404)
        self.assertEqual(self.status_of(f"{self.root}api/pause", "GET"), 404)
        self.assertEqual(self.status_of(method="PUT"), 405)

    def test_checks_host_and_origin(self):
        for host in ("localhost:9", "[::1]:9", "devkit.test"):
            self.assertEqual(self.status_of(Host=host, Origin=f"http://{host}"), 200, host)
        for host in ("other.test", "localhost.other.test", "127.0.0.1.other.test:9", ""):
            self.assertEqual(self.status_of(Host=host), 403, host)
        for origin in ("http://other.test", "null", "http://127.0.0.1:1"):
            self.assertEqual(self.status_of(Origin=origin), 403, origin)

    def test_the_page_may_load_nothing_from_elsewhere(self):
        response, page = self.send("GET", self.root)
        self.assertIn("default-src 'none'", response.getheader("Content-Security-Policy"))
        self.assertIsNone(re.search(rb"//", page))

    def test_limits_the_size_of_a_request(self):
        self.assertEqual(self.status_of(body="{}".ljust(65_536)), 200)
        self.assertEqual(self.status_of(body="{}".ljust(65_537)), 413)
        self.assertEqual(self.status_of(body=iter([b"{}"])), 411)
        self.assertEqual(self.status_of(Content_Encoding="gzip"), 411)
        for lines, status in ((90, b" 200 "), (100, b" 431 ")):
            head = self.head("status") + f"Padding: {'x' * 169}\r\n" * lines
            self.assertIn(status, rest_of(self.connect(head + "Content-Length: 0\r\n\r\n"))[:20])

    def test_ignores_a_range(self):
        page = self.send("GET", self.root)[1]
        for value in ("bytes=0-1", "nonsense", "bytes=" + "0-1," * 2000 + "0-1"):
            self.assertEqual(self.send("GET", self.root, headers={"rAnge": value})[1], page)

    def test_refuses_what_is_no_request(self):
        for body in ("{", "[]", "[" * 1000, b"\xff\xfe{"):
            response, reply = self.send("POST", f"{self.root}api/status", body)
            self.assertEqual(response.status, 400)
            self.assertIn("error", json.loads(reply))

    # The server drops an idle client after some seconds. Where a test has to be done by then, it
    # tries again, so a slow machine only makes it take longer.

    def test_stalled_clients_hold_up_nothing(self):
        def game_goes_on_while_they_wait():
            head = self.head("status")
            stalled = [
                self.connect(sent) for sent in ("", head, head + "Content-Length: 9\r\n\r\n{")
            ]
            before = self.ask("status")["frame"]
            eventually(lambda: int(self.tell("frames")) > before + 20)
            return all(map(is_open, stalled))

        eventually(game_goes_on_while_they_wait)

    def test_a_client_that_does_not_read_holds_up_nothing(self):
        self.tell("run 12000")  # for a trace that is larger than the sockets' buffers
        with socket.socket() as client:
            client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            client.connect(self.address)
            client.sendall((self.head("trace") + "Content-Length: 0\r\n\r\n").encode())
            eventually(lambda: not is_open(client))
            before = self.ask("status")["frame"]
            eventually(lambda: int(self.tell("frames")) > before + 20)
            self.stop()
            head, body = rest_of(client).split(b"\r\n\r\n", 1)
        self.assertLess(len(body), int(re.search(rb"Content-Length: (\d+)", head)[1]))

    def test_too_many_clients_are_turned_away_and_idle_ones_dropped(self):
        def last_goes_before_first():
            clients = []
            for _ in range(40):
                clients.append(self.connect())
                time.sleep(0.005)  # the queue of unaccepted clients is short
            turned_away = rest_of(clients[-1]) == b"" and is_open(clients[0])
            self.assertEqual([rest_of(client) for client in clients], [b""] * 40)
            return turned_away

        def is_served():
            with contextlib.suppress(ConnectionError):
                return self.status_of() == 200

        eventually(last_goes_before_first)
        eventually(is_served)

    def test_an_edit_is_applied_in_update_or_not_at_all(self):
        self.tell("hold")
        status, reply = self.post("set", resource="Score", path=["points"], text="9")
        self.assertEqual((status, "nothing was done" in reply["error"]), (503, True))
        self.tell("go")
        self.ask("status")
        self.assertEqual(self.tell("score"), "0")

    def test_the_game_ends_while_a_request_waits(self):
        def it_is_told_so():
            self.tell("hold")
            client = self.connect(self.head("status") + "Content-Length: 0\r\n\r\n")
            self.assertEqual(self.status_of(self.root, "GET"), 200)
            self.stop()
            self.setUp()
            return b"the inspector has stopped" in rest_of(client)

        eventually(it_is_told_so)


if __name__ == "__main__":
    unittest.main()
