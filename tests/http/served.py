"""Chapter 13's server, for the tests of one class."""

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

    folder: Path
    port: int

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        (cls.folder / "large").write_bytes(LARGE)
        command = [str(BUILD / "bin/ch13-http"), "serve", "--port", "0", "--root", str(cls.folder)]
        server = cls.enterClassContext(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        cls.addClassCleanup(server.terminate)
        assert server.stdout
        cls.port = int(server.stdout.readline().rpartition(":")[2])

    def url(self, path: str, scheme: str = "http") -> str:
        return f"{scheme}://127.0.0.1:{self.port}{path}"
