"""Loopback servers that misbehave, whatever the protocol, and the listener that the stand-ins share."""

import contextlib
import select
import socket
import threading

LOOPBACK = "127.0.0.1"
FAULTS = ("drop", "garbage", "partial", "endless", "trickle", "silent")
GARBAGE = b"\xff\x00\xfe not a reply {[\r\n\r\n" * 4


def free_port():
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return probe.getsockname()[1]


def hang_up(connection):
    """Unlike close(), this wakes a thread that waits on the socket."""
    with contextlib.suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def ignore_until_closed(connection):
    while connection.recv(65536):
        pass


class Server:
    """Inside `with`, calls serve(connection) in a thread for each client. Port 0 takes any free one."""

    def __init__(self, port=0):
        self.listener = socket.create_server((LOOPBACK, port))
        self.port = self.listener.getsockname()[1]
        self.connections = 0
        self.closing = threading.Event()
        self._clients = []
        self._acceptor = threading.Thread(target=self._accept, daemon=True)

    def __enter__(self):
        self._acceptor.start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.stop_listening()
        for connection, thread in self._clients:
            hang_up(connection)
            thread.join()

    def stop_listening(self):
        hang_up(self.listener)
        self.listener.close()
        self._acceptor.join()

    def _accept(self):
        # Some systems do not wake accept() when the listener closes.
        with contextlib.suppress(OSError):
            self.listener.settimeout(0.1)
        while True:
            try:
                connection, _ = self.listener.accept()
            except TimeoutError:
                continue
            except OSError:
                return
            self.connections += 1
            thread = threading.Thread(target=self._serve_and_close, args=(connection,), daemon=True)
            self._clients.append((connection, thread))
            thread.start()

    def _serve_and_close(self, connection):
        with connection, contextlib.suppress(ConnectionError):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.serve(connection)


class Impostor(Server):
    """Answers anything with the same bytes."""

    def __init__(self, reply, port=0):
        super().__init__(port)
        self.reply = reply

    def serve(self, connection):
        while connection.recv(65536):
            connection.sendall(self.reply)


class FaultyProxy(Server):
    """Relays faithfully until a client sends `trigger`, then spoils that connection, `times` times in all.

    Only "partial" passes the triggering request on. "endless" and "trickle" send `prefix`, then `chunk` for ever.
    The first `skip` triggers are let through.
    """

    def __init__(self, upstream_port, fault, trigger, times=1, *, refuses_later=False, prefix=b"", chunk=b"x", skip=0):
        if fault not in FAULTS:
            raise ValueError(f"unknown fault {fault!r}")
        super().__init__()
        self.upstream_port, self.fault, self.trigger = upstream_port, fault, trigger
        self.times, self.skip, self.refuses_later = times, skip, refuses_later
        self.prefix, self.chunk = prefix, chunk
        self.faults = 0

    def serve(self, client):
        with socket.create_connection((LOOPBACK, self.upstream_port)) as upstream:
            upstream.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            request = self._relay_until_triggered(client, upstream)
            if request is None:
                return
            self.faults += 1
            if self.refuses_later:
                self.stop_listening()
            if self.fault == "partial":
                upstream.sendall(request)
                reply = self._whole_reply(upstream)
                client.sendall(reply[: len(reply) // 2])
        # The upstream is free by now, for servers that take one client at a time.
        if self.fault == "garbage":
            client.sendall(GARBAGE)
        if self.fault == "endless":
            self._send_for_ever(client, [self.chunk * (1 + 65536 // len(self.chunk))], pause=0)
        elif self.fault == "trickle":
            self._send_for_ever(client, [bytes([byte]) for byte in self.chunk], pause=0.05)
        elif self.fault != "drop":
            ignore_until_closed(client)

    def _relay_until_triggered(self, client, upstream):
        tail = b""
        while True:
            source = select.select([client, upstream], [], [])[0][0]
            data = source.recv(65536)
            if not data:
                return None
            if source is upstream:
                client.sendall(data)
                continue
            seen = tail + data
            tail = seen[max(0, len(seen) - len(self.trigger) + 1) :]
            if self.trigger in seen and self.faults < self.times:
                if not self.skip:
                    return data
                self.skip -= 1
            upstream.sendall(data)

    @staticmethod
    def _whole_reply(upstream):
        """Knowing no protocol, takes a lull for the end."""
        reply, patience = b"", 5
        while select.select([upstream], [], [], patience)[0] and (data := upstream.recv(65536)):
            reply, patience = reply + data, 0.05
        return reply

    def _send_for_ever(self, client, pieces, pause):
        client.sendall(self.prefix)
        while True:
            for piece in pieces:
                client.sendall(piece)
                if self.closing.wait(pause):
                    return
