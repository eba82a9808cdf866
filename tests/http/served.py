"""A chapter's web server, for the tests of one class."""

import os
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ.get("BUILD", "build"))
PATIENCE = 60  # seconds
LARGE = random.Random(1).randbytes(5_000_000)


class Served(unittest.TestCase):
    """Its folder has LARGE, as /large."""

    program = "ch13-http"
    scheme = "http"
    folder: Path
    port: int
    server: "subprocess.Popen[str]"

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        (cls.folder / "large").write_bytes(LARGE)
        command = [str(BUILD / "bin" / cls.program), "serve", "--port", "0", "--root",
                   str(cls.folder), *cls.more_flags()]
        cls.server = cls.enterClassContext(
            subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        cls.addClassCleanup(cls.server.terminate)
        cls.port = int(cls.next_line().rpartition(":")[2])

    @classmethod
    def more_flags(cls) -> list[str]:
        return []

    @classmethod
    def next_line(cls) -> str:
        assert cls.server.stdout
        return cls.server.stdout.readline().strip()

    def url(self, path: str, scheme: str = "") -> str:
        return f"{scheme or self.scheme}://127.0.0.1:{self.port}{path}"
