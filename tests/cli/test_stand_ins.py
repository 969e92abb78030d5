"""Holds the VICE stand-ins to exchanges recorded with the real servers, and to VICE's known traps."""

import http.client
import json
import os
import re
import socket
import struct
import subprocess
import sys
import time
from pathlib import Path

from harness import Case
from stand_ins import faults
from stand_ins.faults import LOOPBACK, FaultyProxy, Impostor, free_port
from stand_ins.vice_binary import (
    CHECKPOINT,
    EVENT,
    JAM,
    REGISTER_IDS,
    REGISTER_VALUES,
    RESUMED,
    STOPPED,
    ViceBinary,
    register_array,
    sized,
)
from stand_ins.vice_mcp import ViceMcp

HERE = Path(__file__).parent
PAL_FRAME = 63 * 312
INPUT_LOOP, REST_OF_INPUT_LOOP, HISTORY = 0xE5CD, range(0xE5CE, 0xE5D6), 0x86
JSON_HEADERS = {"Content-Type": "application/json", "Accept": "application/json"}


def transcript(name):
    lines = (HERE / "transcripts" / f"vice-{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [entry for entry in map(json.loads, lines) if "note" not in entry]


def registers_in(frame):
    return dict(zip(REGISTER_IDS, (value for (value,) in struct.iter_unpack("<2xH", frame[14:])), strict=True))


def raster_in(frame):
    return registers_in(frame)["LIN"] * 63 + registers_in(frame)["CYC"]


class StandInCase(Case):
    def start(self, server):
        self.addCleanup(server.__exit__)
        return server.__enter__()

    def connect(self, port):
        self.socket = socket.create_connection((LOOPBACK, port), timeout=20)
        self.stream = self.socket.makefile("rb")
        self.addCleanup(self.socket.close)
        self.addCleanup(self.stream.close)

    def receive(self):
        head = self.stream.read(12)
        return head + self.stream.read(int.from_bytes(head[2:6], "little"))

    def command(self, command, body=b""):
        self.socket.sendall(struct.pack("<BBIIB", 2, 2, len(body), 1, command) + body)
        while (frame := self.receive())[8:12] == struct.pack("<I", EVENT):
            pass
        return frame


class BinaryRecordings(StandInCase):
    def replay(self, version):
        self.connect(self.start(ViceBinary(version, folder=self.folder)).port)
        previous, timed_runs = None, 0
        for entry in transcript(f"binary-{version}"):
            if "send" in entry:
                self.socket.sendall(bytes.fromhex(entry["send"]))
                continue
            recorded, got = bytes.fromhex(entry.get("recv") or entry["event"]), self.receive()
            self.assertEqual(self.steady_part(got, recorded), self.steady_part(recorded, recorded), entry)
            if recorded[6] == REGISTER_VALUES:
                ran_from_ram = previous and 0xC000 <= registers_in(previous[0])["PC"] < 0xD000
                if ran_from_ram and "event" in entry and registers_in(recorded)["LIN"] and not self.in_basic(recorded):
                    elapsed = [
                        (raster_in(b) - raster_in(a)) % PAL_FRAME
                        for a, b in zip(previous, (recorded, got), strict=True)
                    ]
                    self.assertEqual(*elapsed, entry)
                    timed_runs += 1
                previous = recorded, got
        self.assertEqual(timed_runs, 6)
        self.assertEqual(self.stream.read(), b"")

    @staticmethod
    def in_basic(frame):
        return 0xA000 <= registers_in(frame)["PC"] < 0xC000

    @staticmethod
    def steady_part(frame, recorded):
        kind = recorded[6]
        if kind in (STOPPED, RESUMED, REGISTER_VALUES):
            pc = registers_in(recorded)["PC"] if kind == REGISTER_VALUES else int.from_bytes(recorded[12:], "little")
            if pc in REST_OF_INPUT_LOOP:
                return frame[:12].hex()
        if kind == REGISTER_VALUES:
            # At the prompt, B shows only whether an interrupt has come yet.
            flags = registers_in(frame)["FL"] & (~0x10 if pc == INPUT_LOOP else 0xFF)
            return frame[:-10].hex(), flags, frame[-8::4], frame[-7::4]
        if kind == HISTORY:
            # Without the clock, and the two bytes that follow the RTS.
            return frame[:-13].hex(), frame[-5:-3], frame[-1]
        return frame.hex()

    def test_3_10(self):
        self.replay("3.10")

    def test_3_7_1(self):
        self.replay("3.7.1")


class BinaryTraps(StandInCase):
    """Each test starts stopped, with interrupts off, before INX / INX / JMP $C000."""

    def setUp(self):
        super().setUp()
        self.server = self.start(ViceBinary(folder=self.folder))
        self.connect(self.server.port)
        self.poke(0xC000, b"\xe8\xe8\x4c\x00\xc0")
        self.set_registers(PC=0xC000, X=0, FL=0x24)

    def poke(self, address, data):
        self.command(0x02, struct.pack("<BHHBH", 0, address, address + len(data) - 1, 0, 0) + data)

    def set_registers(self, **values):
        self.command(0x32, b"\0" + register_array([REGISTER_IDS[name] for name in values], values.values()))

    def add_checkpoint(self, address, temporary=False):
        self.command(0x12, struct.pack("<HHBBB?", address, address, 1, 1, 4, temporary))

    def next_stop(self):
        """Returns the PC, and the events that give a reason."""
        kinds = []
        while (frame := self.receive())[6] != STOPPED:
            kinds.append(frame[6])
        return int.from_bytes(frame[12:], "little"), [kind for kind in kinds if kind in (CHECKPOINT, JAM)]

    def step(self, count):
        self.command(0x71, struct.pack("<BH", 0, count))
        return self.next_stop()

    def resume(self):
        self.command(0xAA)
        return self.next_stop()

    def run_for_a_frame(self):
        self.command(0xAA)
        self.command(0x81)

    def test_a_snapshot_load_disarms_checkpoints_until_one_is_added(self):
        self.command(0x41, b"\0\0" + sized(b"s.vsf"))
        self.add_checkpoint(0xC002)
        self.command(0x42, sized(b"s.vsf"))
        self.run_for_a_frame()
        self.assertEqual(self.server.checkpoints[1].hits, 0)
        self.add_checkpoint(0x1234)
        self.assertEqual(self.resume(), (0xC002, [CHECKPOINT]))

    def test_a_checkpoint_on_the_new_pc_fires_only_after_some_stops(self):
        self.add_checkpoint(0xC000)
        self.resume()
        self.assertEqual(self.server.machine.x, 2)
        self.step(1)
        self.set_registers(PC=0xC000, X=0)
        self.resume()
        self.assertEqual(self.server.machine.x, 0)

    def test_a_temporary_checkpoint_resumes(self):
        self.add_checkpoint(0xC002, temporary=True)
        self.assertEqual(self.next_stop(), (0xC002, [CHECKPOINT]))
        self.assertEqual(self.server.checkpoints, {})

    def test_the_rest_of_a_step_stops_a_later_run(self):
        self.add_checkpoint(0xC001)
        self.assertEqual(self.step(3), (0xC001, [CHECKPOINT]))
        self.assertEqual(self.resume(), (0xC000, []))

    def test_a_second_jam_is_not_reported(self):
        self.command(0x52, b"\1" + sized(b"JAMAction") + sized(b"\0"))
        self.poke(0xC001, b"\x02")
        self.command(0x41, b"\0\0" + sized(b"s.vsf"))
        self.assertEqual(self.resume(), (0xC001, [JAM]))
        self.command(0x42, sized(b"s.vsf"))
        self.assertEqual(self.step(10), (0xC001, []))

    def test_a_bad_condition_leaves_the_checkpoint_unconditional(self):
        self.add_checkpoint(0xC002)
        self.assertEqual(self.command(0x22, b"\1\0\0\0" + sized(b"X is 6"))[7], 0x8F)
        self.resume()
        self.assertEqual(self.server.machine.x, 2)
        self.command(0x22, b"\1\0\0\0" + sized(b"X == $06"))
        self.resume()
        self.assertEqual(self.server.machine.x, 6)

    def test_clearing_i_releases_a_pending_irq(self):
        self.run_for_a_frame()
        self.run_for_a_frame()
        self.set_registers(FL=0x20)
        self.assertEqual(self.step(1), (0xFF48, []))


class Mcp(StandInCase):
    def serve(self, **options):
        self.server = self.start(ViceMcp(self.folder / ".config/vice/mcp_snapshots", **options))
        self.http = http.client.HTTPConnection(LOOPBACK, self.server.port, timeout=20)
        self.addCleanup(self.http.close)

    def post(self, body, headers=JSON_HEADERS):
        self.http.request("POST", "/mcp", body, headers)
        reply = self.http.getresponse()
        return reply.status, reply.read().decode()

    def call(self, name, /, **arguments):
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
        reply = json.loads(re.search(r"{.*", self.post(json.dumps(request))[1])[0])
        return reply.get("error") or json.loads(reply["result"]["content"][0]["text"])

    def replay(self, name):
        home = json.dumps(json.dumps(str(self.folder))[1:-1])[1:-1]
        running_stopwatch = re.compile(r'(?<=cycles\\":)[1-9][0-9]*')
        for entry in transcript(name):
            status, got = self.post(entry["send"], entry.get("headers", JSON_HEADERS))
            got, recorded = (running_stopwatch.sub("N", text.replace(home, "<HOME>")) for text in (got, entry["recv"]))
            self.assertEqual((status, got), (entry["status"], recorded), entry["send"])

    def screen_after(self, text):
        self.call("vice.keyboard.type", text=text)
        for _ in range(len(text) // 10 + 3):
            codes = [int(code, 16) for code in self.call("vice.memory.read", address=0x400, size=1000)["data"]]
        screen = "".join(chr(code + 64 * (code < 32)) for code in codes)
        return [line for row in range(6, 25) if (line := screen[row * 40 : row * 40 + 40].rstrip())]

    def test_the_recording_of_a_parked_machine(self):
        self.serve()
        self.replay("mcp-parked")
        self.assertEqual(self.server.connections, 2)

    def test_the_recording_of_a_pause_that_does_not_stop(self):
        self.serve()
        # The recording starts with the machine parked.
        self.call("vice.memory.write", address=0xCF00, data=[0x78, 0x4C, 0x01, 0xCF])
        self.call("vice.registers.set", register="PC", value=0xCF00)
        self.replay("mcp-pause-does-not-stop")

    def test_the_later_dialect_in_each_framing(self):
        for framing in ("length", "chunked", "event-stream"):
            self.serve(later_dialect=True, framing=framing)
            self.assertEqual(self.call("vice_memory_read", address=0, size=2)["data_hex"], "2F37")
            self.assertEqual(self.call("vice.ping")["code"], -32601)

    def test_a_snapshot_fails_as_often_as_asked(self):
        self.serve(failing_saves=1, failing_loads=1)
        replies = [self.call(f"vice.snapshot.{verb}", name="s") for verb in ("save", "save", "load", "load")]
        self.assertEqual([reply.get("status") for reply in replies], [None, "ok", None, "ok"])

    def test_basic_runs_a_program(self):
        self.serve()
        self.call("vice.memory.write", address=0xC000, data=[0xA9, 0x58, 0x4C, 0xD2, 0xFF])
        screen = self.screen_after('1 sys 49152:print "y"\n2 print peek(157)\n3 oops\nrun\n')
        self.assertEqual(screen[3:], ["RUN", "XY", " 0", "?SYNTAX  ERROR IN 3", "READY."])
        self.assertEqual(self.server.machine.ram[0x9D], 0x80)

    def test_the_stop_key_breaks_a_program(self):
        self.serve()
        self.assertEqual(self.screen_after("1 goto 1\nrun\n")[-1], "RUN")
        self.call("vice.keyboard.matrix", key="STOP", pressed=True)
        self.assertEqual(self.screen_after("")[-2:], ["BREAK IN 1", "READY."])


class Program(StandInCase):
    def launch(self, *arguments):
        environment = {**os.environ, "STAND_IN_LOG": str(self.folder / "log")}
        command = [sys.executable, HERE / "stand_ins" / "x64sc.py", *arguments]
        process = subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def test_an_unknown_option_ends_it(self):
        process = self.launch("+confirmexit")
        self.assertEqual(process.wait(20), 255)
        self.assertEqual(json.loads(self.read("log")), {"pid": process.pid, "arguments": ["+confirmexit"]})

    def test_it_serves_until_told_to_quit(self):
        port = free_port()
        process = self.launch("-default", "-binarymonitor", "-binarymonitoraddress", f"ip4://{LOOPBACK}:{port}")
        while process.poll() is None:
            try:
                self.connect(port)
                break
            except ConnectionRefusedError:
                time.sleep(0.02)
        self.assertEqual(self.command(0xBB)[6:8], b"\xbb\0")
        self.assertEqual(process.wait(20), 0)


class Faults(StandInCase):
    def exchange(self, request, size):
        self.socket.sendall(request)
        return self.stream.read(size)

    def test_each_fault_spoils_one_connection(self):
        upstream = self.start(Impostor(b"fine"))
        starts = dict(drop=b"", garbage=faults.GARBAGE, partial=b"fi", endless=b"<xxx", trickle=b"<xx")
        for fault, start in starts.items():
            proxy = self.start(FaultyProxy(upstream.port, fault, b"now", prefix=b"<"))
            self.connect(proxy.port)
            self.assertEqual(self.exchange(b"hello", 4), b"fine")
            self.assertEqual(self.exchange(b"now", len(start) or 1), start)
            self.connect(proxy.port)
            self.assertEqual((self.exchange(b"now", 4), proxy.connections, proxy.faults), (b"fine", 2, 1))

    def test_later_connections_can_be_refused(self):
        proxy = self.start(FaultyProxy(self.start(Impostor(b"fine")).port, "drop", b"now", refuses_later=True))
        self.connect(proxy.port)
        self.assertEqual(self.exchange(b"now", 1), b"")
        self.assertRaises(ConnectionRefusedError, self.connect, proxy.port)
