"""Runs the shooter on an X server of its own, presses its keys and looks at its screen."""

import json
import os
import queue
import struct
import subprocess
import threading
import time
import urllib.request

WIDTH, HEIGHT, FIELD_HEIGHT = 1280, 720, 640
PATIENCE = 240  # Seconds until a condition counts as never coming true.


def until(what, probe):
    """Gives the first true value of `probe()`."""
    deadline = time.monotonic() + PATIENCE
    while not (value := probe()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting until {what}")
        time.sleep(0.02)
    return value


class Display:
    """An Xvfb that is just as large as the window, and keeps its screen in a file."""

    def __init__(self, folder):
        self.screen = folder / "Xvfb_screen0"
        options = f"-displayfd 1 -nolisten tcp -noreset -r -nocursor -screen 0 {WIDTH}x{HEIGHT}x24"
        self.server = subprocess.Popen(
            ["Xvfb", *options.split(), "-fbdir", folder], stdout=subprocess.PIPE, text=True
        )
        number = self.server.stdout.readline().strip()
        if not number:
            raise AssertionError("Xvfb didn't start")
        self.environment = os.environ | {
            "DISPLAY": f":{number}",
            "SDL_VIDEODRIVER": "x11",
            # The test needs no OpenGL driver, and has no business with the desktop's bus.
            "SDL_RENDER_DRIVER": "software",
            "SDL_FRAMEBUFFER_ACCELERATION": "0",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "DBUS_SYSTEM_BUS_ADDRESS": "disabled:",
        }

    def close(self):
        self.server.terminate()
        self.server.communicate()

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        subprocess.run(command, env=self.environment, check=True, timeout=PATIENCE)

    def pixels(self):
        """Row after row, as blue, green, red and a spare byte."""
        dump = self.screen.read_bytes()
        header = struct.unpack_from(">20I", dump)
        start = header[0] + 12 * header[19]  # An XWD file's header and colour table.
        return dump[start : start + WIDTH * HEIGHT * 4]


class Session:
    """One run of the game."""

    def __init__(self, program, display, level, save):
        """Without a `level`, the game plays its own."""
        self.display = display
        self.save = save
        self.lines = queue.Queue()
        self.process = subprocess.Popen(
            [program, "--save", save.name, *(["--level", level] if level else [])],
            cwd=save.parent,
            env=display.environment,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.reader = threading.Thread(target=self._read, daemon=True)
        self.reader.start()

    def _read(self):
        of_level = None
        with self.process.stdout as output:
            for line in output:
                # A file that is replaced between the game's look at it and its read is tried twice.
                if line != of_level or not line.startswith("not "):
                    self.lines.put(line.rstrip("\n"))
                if "reloaded: " in line:
                    of_level = line
        self.lines.put("(the game has ended)")

    def wait_until_open(self):
        self.level = self.hear("level: ").removeprefix("level: ")
        self.inspector = self.hear("inspector: http://127.0.0.1:").split()[-1]
        self.hear("started: World")
        window = ["search", "--sync", "--onlyvisible", "--name", "^Ontic shooter$"]
        self.display.xdotool(*window, "windowfocus", "--sync")

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.reader.join()

    def hear(self, start):
        """Gives the game's next line, which must start so."""
        line = self.lines.get(timeout=PATIENCE)
        if not line.startswith(start):
            raise AssertionError(f"wanted a line that starts with {start!r}, and got {line!r}")
        return line

    def press(self, key, answer):
        self.display.xdotool("key", key)
        return self.hear(answer)

    def ask(self, verb, **request):
        """Sends the game's inspector what its page would."""
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        body = json.dumps(request).encode()
        with direct.open(f"{self.inspector}api/{verb}", body, PATIENCE) as reply:
            return json.load(reply)

    def player(self):
        """Its handle in the inspector."""
        (row,) = until("the player is listed", lambda: self.ask("entities", kind="Player")["rows"])
        return row["entity"]

    def state(self):
        """The whole game, by way of its own save."""
        self.press("F5", "saved")
        return json.loads(self.save.read_text())

    def all(self, kind):
        return [entity["fields"] for entity in self.state()["entities"] if entity["kind"] == kind]

    def position(self):
        (player,) = self.all("Player")
        return player["place"]["at"]

    def points(self):
        return self.state()["resources"]["Score"]["points"]

    def steps(self):
        return self.state()["resources"]["Score"]["steps"]

    def hold(self, key, what, probe):
        self.display.xdotool("keydown", key)
        try:
            return until(what, probe)
        finally:
            self.display.xdotool("keyup", key)

    def screen(self):
        """The field and the bar under it, as drawn since the call began. It saves the game."""
        # The game takes one key a frame, so a whole frame lies between these two answers.
        self.press("F5", "saved")
        self.press("F5", "saved")
        pixels = self.display.pixels()
        return pixels[: WIDTH * FIELD_HEIGHT * 4], pixels[WIDTH * FIELD_HEIGHT * 4 :]
