"""Runs inspected_game.cpp, and talks to it both directly and through its inspector."""

import http.client
import json
import os
import subprocess
import time
import unittest
import urllib.parse

AWKWARD = "<img src=x onerror=\"document.title='run'\">\\N &amp;"


def launch(port=0, budget=0.004):
    pipe = subprocess.PIPE
    command = [os.environ["INSPECTED_GAME"], str(port), str(budget)]
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True)


def eventually(check):
    """Gives the first true result. The limit only ends a test that would hang."""
    limit = time.monotonic() + 120
    while not (result := check()):
        if time.monotonic() > limit:
            raise AssertionError("it never happened")
        time.sleep(0.01)
    return result


class GameTest(unittest.TestCase):
    maxDiff = None
    budget = 0.004

    def setUp(self):
        self.process = launch(budget=self.budget)
        self.addCleanup(self.stop)
        self.url = self.process.stderr.readline().split()[-1]
        parts = urllib.parse.urlsplit(self.url)
        self.address = (parts.hostname, parts.port)
        self.root = parts.path

    def stop(self):
        if self.process.returncode is None:
            _, errors = self.process.communicate("", timeout=120)
            self.assertEqual((self.process.returncode, errors), (0, ""))

    def tell(self, line):
        print(line, file=self.process.stdin, flush=True)
        return self.process.stdout.readline().strip()

    def printed(self, entity):
        """The entity as the game itself has it."""
        lines = self.tell(f"print {entity}").split("|")[1:-1]
        return dict(line.strip().split(": ", 1) for line in lines)

    def send(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection(*self.address, timeout=120)
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return response, response.read()
        finally:
            connection.close()

    def post(self, verb, **body):
        response, reply = self.send("POST", f"{self.root}api/{verb}", json.dumps(body))
        return response.status, json.loads(reply)

    def ask(self, verb, **body):
        status, reply = self.post(verb, **body)
        self.assertEqual(status, 200, reply)
        return reply

    def listing(self, **query):
        while (reply := self.ask("entities", **query))["busy"] or reply["partial"]:
            pass
        return reply

    def ship(self, name):
        (row,) = self.listing(kind="Ship", search=name)["rows"]
        return row["entity"]
