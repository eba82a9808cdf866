"""Eddy and h11 read the same random requests, which Eddy gets in random pieces. SEED picks others.

Eddy is the stricter, so the rule for a damaged request is one-sided: whatever Eddy takes for a
request, h11 takes for the same one.
"""

import os
import random
import re
import socket
import subprocess
import unittest
from dataclasses import dataclass

import h11

from served import BUILD, LARGE, PATIENCE, Served

SEED = int(os.environ.get("SEED", "1"))
Fields = list[tuple[bytes, bytes]]


@dataclass
class Request:
    method: bytes
    uri: bytes
    headers: Fields
    body: bytes
    trailers: Fields


def random_fields(draw: random.Random) -> list[bytes]:
    names = [b"Accept", b"x-a", b"X-A", b"Content-Lengthy", b"!#$%&'*+.^_`|~9"]
    values = [b"", b"a", b"a,\tb  c", b"chunked", b"\xc3\xa9", b"a: b", b"x" * 300]
    blanks = [b"", b" ", b"\t "]
    return [draw.choice(names) + b":" + draw.choice(blanks) + draw.choice(values) +
            draw.choice(blanks) for _ in range(draw.randrange(4))]


def random_body(draw: random.Random) -> bytes:
    return draw.choice([b"0\r\n\r\n", b"GET /x HTTP/1.1\r\nHost: h\r\n\r\n", b"\r", b"\n",
                        draw.randbytes(draw.randint(1, 40))])


def random_chunks(draw: random.Random) -> bytes:
    def size_line(size: int) -> bytes:
        extension = draw.choice([b"", b"", b";a", b";a=b;c", b';a="b\\"; c"'])
        return draw.choice([b"%x", b"%X", b"%04x"]) % size + extension + b"\r\n"
    chunks = [random_body(draw) for _ in range(draw.randrange(4))]
    trailers = b"".join(line + b"\r\n" for line in [*random_fields(draw), b""])
    return b"".join(size_line(len(each)) + each + b"\r\n" for each in chunks) + size_line(0) \
        + trailers


def random_request(draw: random.Random) -> bytes:
    fields, body = [b"Host: h:80", *random_fields(draw)], b""
    framing = draw.choice(["none", "length", "chunks"])
    if framing == "length":
        body = random_body(draw)
        fields.append(draw.choice([b"Content-Length: %d", b"content-length:%03d "]) % len(body))
    elif framing == "chunks":
        body = random_chunks(draw)
        fields.append(draw.choice([b"Transfer-Encoding: chunked", b"transfer-encoding:\tCHUNKED"]))
    draw.shuffle(fields)
    line = b" ".join([draw.choice([b"GET", b"POST", b"m-search"]),
                      draw.choice([b"/", b"/a%20b?c=d", b"*", b"http://h/a"]), b"HTTP/1.1"])
    return b"\r\n".join([line, *fields, b"", body])


def damaged(draw: random.Random, stream: bytes) -> bytes:
    """Changes it at one place, which is most often next to punctuation."""
    marks = [match.start() + draw.randrange(3) for match in re.finditer(rb"[\r:;]", stream)]
    at = draw.choice([*marks, draw.randrange(len(stream))])
    junk = draw.choice([b"", b" ", b"\t", b"\r", b"\n", b"\r\n", b"\r\n ", b"\0", b"\x0b", b"\x85",
                        b"0", b"1", b"+", b"-", b"0x", b",", b";", b'"', b", chunked",
                        b"Content-Length: 3\r\n", b"Transfer-Encoding: chunked\r\n"])
    return stream[:at] + junk + stream[at + draw.randrange(2):]


def in_pieces(draw: random.Random, stream: bytes) -> list[bytes]:
    cuts = sorted(draw.sample(range(1, len(stream)), draw.choice([0, 1, 5, len(stream) - 1])))
    return [stream[start:end] for start, end in zip([0, *cuts], [*cuts, len(stream)])]


def folded(fields: Fields) -> Fields:
    """h11 lowers the case of a coding."""
    return [(name, value.lower() if name.lower() == b"transfer-encoding" else value)
            for name, value in fields]


def read_by_eddy(connections: list[list[bytes]]) -> list[tuple[list[Request], bool]]:
    """For each connection, its whole requests, and whether something was refused."""
    def fields(lines: bytes) -> Fields:
        return [(name, value) for name, _, value in
                (line.partition(b":") for line in lines.split(b"\n")[:-1])]

    def request(word: str) -> Request:
        method, uri, headers, body, trailers = map(bytes.fromhex, word.split(","))
        return Request(method, uri, folded(fields(headers)), body, fields(trailers))

    lines = "".join(" ".join(map(bytes.hex, reads)) + "\n" for reads in connections)
    output = subprocess.run(BUILD / "tests/http-oracle", input=lines, text=True, check=True,
                            stdout=subprocess.PIPE, timeout=5 * PATIENCE).stdout
    return [([request(word) for word in line.split() if word != "refused"], "refused" in line)
            for line in output.splitlines()]


def read_by_h11(stream: bytes) -> list[Request]:
    """The whole requests, up to the first that it refuses."""
    requests: list[Request] = []
    while stream:
        connection = h11.Connection(h11.SERVER)
        connection.receive_data(stream.removeprefix(b"\r\n"))  # which RFC 9112 has us forgive
        try:
            head = connection.next_event()
            body, event = b"", connection.next_event()
            while isinstance(event, h11.Data):
                body, event = body + bytes(event.data), connection.next_event()
        except h11.RemoteProtocolError:
            break
        if not isinstance(head, h11.Request) or not isinstance(event, h11.EndOfMessage):
            break
        requests.append(Request(head.method, head.target, head.headers.raw_items(), body,
                                event.headers.raw_items()))
        stream = connection.trailing_data[0]
    return requests


class Decoding(unittest.TestCase):
    def setUp(self) -> None:
        self.draw = random.Random(SEED)
        self.streams = [b"".join(random_request(self.draw) for _ in range(3)) for _ in range(2000)]

    def test_both_read_good_requests_alike(self) -> None:
        ours = read_by_eddy([in_pieces(self.draw, stream) for stream in self.streams[:500]])
        for stream, (requests, refused) in zip(self.streams[:500], ours, strict=True):
            self.assertEqual((len(requests), refused), (3, False), stream)
            self.assertEqual(requests, read_by_h11(stream), stream)

    def test_no_damaged_request_is_framed_differently(self) -> None:
        streams = [damaged(self.draw, stream) for stream in self.streams]
        # RFC 9112 allows blanks before a chunk's extension, and h11 does not.
        streams = [stream for stream in streams if not re.search(rb"\n\w+[ \t];", stream)]
        ours = read_by_eddy([in_pieces(self.draw, stream) for stream in streams])
        for stream, (requests, refused) in zip(streams, ours, strict=True):
            theirs = read_by_h11(stream)
            self.assertEqual(requests, theirs[:len(requests)] if refused else theirs, stream)
        refusals = sum(refused for _, refused in ours)
        self.assertTrue(len(ours) / 10 < refusals < len(ours) * 9 / 10, "the damage is one-sided")


class Encoding(Served):
    def test_h11_reads_each_kind_of_response_on_one_connection(self) -> None:
        exchanges: list[tuple[str, str, list[tuple[str, str]], int, bytes]] = [
            ("GET", "/hello", [], 200, b"hello"),
            ("HEAD", "/large", [], 200, b""),
            ("GET", "/large", [("Range", "bytes=-70000")], 206, LARGE[-70_000:]),
            ("GET", "/large", [("If-None-Match", "*")], 304, b""),
            ("PUT", "/large", [], 405, b""),
            ("GET", "/large", [], 200, LARGE),
        ]
        connection = h11.Connection(h11.CLIENT)
        with socket.create_connection(("127.0.0.1", self.port), PATIENCE) as peer:
            for method, target, headers, status, body in exchanges:
                head = h11.Request(method=method, target=target, headers=[("Host", "h"), *headers])
                peer.sendall(connection.send(head) or b"")
                connection.send(h11.EndOfMessage())
                got_status, got = 0, bytearray()
                while not isinstance(event := connection.next_event(), h11.EndOfMessage):
                    if event is h11.NEED_DATA:
                        connection.receive_data(peer.recv(65536))
                    elif isinstance(event, h11.Response):
                        got_status = event.status_code
                    elif isinstance(event, h11.Data):
                        got += event.data
                self.assertEqual(got_status, status)
                self.assertTrue(got == body, f"{method} {target}")
                connection.start_next_cycle()
