#!/usr/bin/env python3
"""A relay with the mistake that FAULT names, or with none.

It stands in front of the real server that REAL names. Without one it relays each client to itself,
which is an echo. With REAL=rote it recites one SOCKS5 handshake, and relays to the port in that.
A FAULT such as `old=>new` changes those bytes in what clients send.
"""

import asyncio
import contextlib
import os
import signal
import socket
import struct
import subprocess
import sys
import threading
from pathlib import Path

REAL = os.environ.get("REAL", "")
FAULT = os.environ.get("FAULT", "")
HOST = "127.0.0.1"
PIECE = 65536

kept: list[object] = []


def as_misread(piece: bytes) -> bytes:
    if FAULT == "needs whole requests" and len(piece) < 3:
        raise ConnectionError
    if FAULT == "takes one line a read":
        return piece.splitlines(keepends=True)[0]
    if FAULT == "stops at a zero byte":
        return piece.partition(b"\0")[0]
    old, arrow, new = FAULT.encode().partition(b"=>")
    return piece.replace(old, new) if arrow else piece


async def send(to: socket.socket, piece: bytes) -> None:
    if FAULT == "blocks in a write":
        to.setblocking(True)
        to.sendall(piece)
        to.setblocking(False)
    elif FAULT == "forgets a short write":
        with contextlib.suppress(BlockingIOError):
            to.send(piece)
    elif FAULT == "spins in a write":
        while piece:
            with contextlib.suppress(BlockingIOError):
                piece = piece[to.send(piece):]
            await asyncio.sleep(0)
    else:
        await asyncio.get_running_loop().sock_sendall(to, piece)


class Stream:
    """The bytes on their way from one socket to another."""

    def __init__(self, source: socket.socket, sink: socket.socket, from_client: bool) -> None:
        self.source, self.sink, self.from_client = source, sink, from_client
        self.pieces: asyncio.Queue[bytes] = asyncio.Queue(0 if FAULT == "has no bound" else 8)

    async def read(self) -> None:
        while piece := await asyncio.get_running_loop().sock_recv(self.source, PIECE):
            if piece := as_misread(piece) if self.from_client else piece:
                await self.pieces.put(piece)
            await asyncio.sleep(0)  # the others' turn
        if FAULT == "closes at an end of stream":
            raise EOFError
        await self.pieces.put(b"")

    async def write(self) -> None:
        while piece := await self.pieces.get():
            await send(self.sink, piece)
        self.sink.shutdown(socket.SHUT_WR)


async def relay(streams: list[Stream]) -> bool:
    """Runs until all have ended or one has failed. Says whether the sockets must be reset."""
    tasks = [asyncio.create_task(step()) for each in streams for step in (each.read, each.write)]
    results = asyncio.gather(*tasks, return_exceptions=True)
    await asyncio.wait(tasks, return_when=asyncio.FIRST_EXCEPTION)
    for task in tasks:
        task.cancel()
    return any(isinstance(result, OSError) for result in await results)


def connect_to(port: int) -> socket.socket:
    back = socket.socket()
    for option in (socket.SO_RCVBUF, socket.SO_SNDBUF):  # or they would count as ours
        back.setsockopt(socket.SOL_SOCKET, option, 2 * PIECE)
    back.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    back.connect((HOST, port))
    back.setblocking(False)
    return back


async def recite_handshake(client: socket.socket) -> int:
    await asyncio.get_running_loop().sock_recv(client, 3)
    client.send(b"\5\0")
    request = await asyncio.get_running_loop().sock_recv(client, 10)
    client.send(b"\5\0\0\1" + bytes(6))
    return int.from_bytes(request[-2:], "big")


async def serve(client: socket.socket, real_port: int) -> None:
    if FAULT == "has a thread for each client":
        threading.Thread(target=threading.Event().wait, daemon=True).start()
    port = await recite_handshake(client) if REAL == "rote" else real_port
    back = connect_to(port) if port else client
    streams = [Stream(client, back, True)] + ([Stream(back, client, False)] if port else [])
    failed = await relay(streams)
    if FAULT == ("leaks after an error" if failed else "leaks after an end of stream"):
        kept.append(client)
        return
    for end in {client, back}:
        if failed and FAULT != "hides a reset":
            end.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        end.close()


async def accept_all(listener: socket.socket, real_port: int) -> None:
    while True:
        try:
            client, _ = await asyncio.get_running_loop().sock_accept(listener)
            kept.append(asyncio.create_task(serve(client, real_port)))
        except OSError:
            if FAULT == "dies at the limit":
                raise
            pause = {"spins at the limit": 0, "gives up at the limit": 3600}.get(FAULT, 0.5)
            await asyncio.sleep(pause)


async def poll() -> None:
    while True:
        await asyncio.sleep(0.001)


def start_real_server() -> int:
    real = subprocess.Popen([Path(__file__).with_name("real.py"), "--port", "0"],
                            stdout=subprocess.PIPE)
    kept.append(real)
    assert real.stdout
    return int(real.stdout.readline().rpartition(b":")[2])


def listen(port: int) -> socket.socket:
    listener = socket.socket()
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, FAULT != "cannot reuse its port")
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    listener.bind((HOST, 0 if FAULT == "ignores its port" else port))
    listener.listen(socket.SOMAXCONN)
    listener.setblocking(False)
    return listener


async def main() -> None:
    real_port = 0 if REAL in ("", "rote") else start_real_server()
    listener = listen(int(sys.argv[2]))
    if FAULT != "dies of SIGTERM":
        signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
    if FAULT == "dies of SIGPIPE":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    if FAULT == "polls":
        kept.append(asyncio.create_task(poll()))
    print(f"listening on {HOST}:{listener.getsockname()[1]}", flush=True)
    await accept_all(listener, real_port)


if __name__ == "__main__":
    asyncio.run(main())
