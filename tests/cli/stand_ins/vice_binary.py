"""VICE's binary monitor, with its traps. Most follow from the order of the tests in _run_one_instruction()."""

import contextlib
import io
import queue
import struct
import threading
from collections import deque
from pathlib import Path

from .c64 import BANKS, C64, EXEC, IDLE_LOOP, LOAD, STORE, VIDEO_STANDARDS
from .checkpoints import Checkpoints, parse_condition
from .cpu import UNUSED
from .faults import Server, hang_up

NO_SUCH_OBJECT, BAD_SPACE, TOO_SHORT, BAD_PARAMETER, OLD_API, UNKNOWN, FAILED = 1, 2, 0x80, 0x81, 0x82, 0x83, 0x8F
CHECKPOINT, CHECKPOINT_COUNT, REGISTER_VALUES, JAM, STOPPED, RESUMED = 0x11, 0x14, 0x31, 0x61, 0x62, 0x63
EVENT = 0xFFFFFFFF
VERSIONS = {"3.7.1": (3, 7, 1), "3.10": (3, 10, 0)}
COMMANDS = {
    **{0x01: "read", 0x02: "write", 0x11: "get_checkpoint", 0x12: "add_checkpoint", 0x13: "delete_checkpoint"},
    **{0x14: "list_checkpoints", 0x15: "toggle_checkpoint", 0x22: "set_condition", 0x31: "get_registers"},
    **{0x32: "set_registers", 0x41: "save_snapshot", 0x42: "load_snapshot", 0x51: "get_resource"},
    **{0x52: "set_resource", 0x71: "step", 0x72: "type", 0x73: "run_to_return", 0x81: "ping", 0x82: "bank_names"},
    **{0x83: "register_names", 0x85: "version", 0x86: "history", 0xAA: "resume", 0xBB: "quit", 0xCC: "reset"},
}
REGISTER_IDS = {"PC": 3, "A": 0, "X": 1, "Y": 2, "SP": 4, "00": 0x37, "01": 0x38, "FL": 5, "LIN": 0x35, "CYC": 0x36}
CPU_REGISTER_IDS = [REGISTER_IDS[name] for name in ("PC", "A", "X", "Y", "SP", "FL")]
RESOURCES = {"MachineVideoStandard": 1, "Speed": 100, "JAMAction": 1, "KernalName": "stand-in", "BasicName": "stand-in"}
ALLOWED_VALUES = {"MachineVideoStandard": VIDEO_STANDARDS, "JAMAction": range(6)}
JAM_ASKS, JAM_CONTINUES, JAM_OPENS_MONITOR, JAM_RESETS, JAM_POWER_CYCLES, JAM_QUITS = range(6)
CALL_DEPTH_CHANGES = {0x20: 1, 0x40: -1, 0x60: -1}


class Refusal(Exception):
    pass


class Body(io.BytesIO):
    def take(self, size):
        data = self.read(size)
        if len(data) < size:
            raise Refusal(TOO_SHORT)
        return data

    def fields(self, layout):
        return struct.unpack(f"<{layout}", self.take(struct.calcsize(f"<{layout}")))

    def string(self):
        return self.take(*self.fields("B"))

    def text(self):
        return self.string().decode(errors="surrogateescape")


def sized(data):
    return bytes([len(data)]) + data


def array(items):
    return struct.pack("<H", len(items)) + b"".join(map(sized, items))


def register_array(ids, values):
    return array([struct.pack("<BH", *pair) for pair in zip(ids, values, strict=True)])


def describe(point, hit=False):
    where = struct.pack("<I?HH??", point.number, hit, point.first, point.last, point.stops, point.enabled)
    return where + struct.pack("<B?II?B", point.operations, point.temporary, point.hits, 0, bool(point.condition), 0)


def check_space(space):
    if space > 4:
        raise Refusal(BAD_SPACE)


class ViceBinary(Server):
    """`commands` holds a (command byte, body) for each request. Relative snapshot paths start at `folder`."""

    def __init__(self, version="3.10", *, port=0, folder=".", failing_saves=0, failing_loads=0, booted=True):
        super().__init__(port)
        self.version, self.folder = VERSIONS[version], Path(folder)
        self.failing_saves, self.failing_loads = failing_saves, failing_loads
        self.commands, self.snapshots, self.resources = [], [], dict(RESOURCES)
        self.has_quit = threading.Event()
        self.machine = C64()
        self.checkpoints = Checkpoints(self.machine)
        self.stopped = False
        self._is_old = self.version < (3, 9)
        self._client, self._one_client, self._requests = None, threading.Lock(), queue.Queue()
        self._has_request = threading.Event()
        self._armed = self._jam_was_reported = self._registers_were_written = self._steps_over_calls = False
        self._steps_left = self._call_depth = self._frame = 0
        self._pending_reset = self._registers_at_resume = None
        self._history = deque(maxlen=1024)
        self._emulation = threading.Thread(target=self._emulate, daemon=True)
        if booted:
            self.machine.boot()

    def __enter__(self):
        self._emulation.start()
        return super().__enter__()

    def __exit__(self, *_):
        super().__exit__()
        self._emulation.join()

    def serve(self, connection):
        with self._one_client, connection.makefile("rb") as stream:
            self._client = connection
            try:
                while not self._is_over() and (start := stream.read(1)):
                    if start == b"\2" and (api := stream.read(1)) in (b"\1", b"\2"):
                        size, request_id, command = Body(stream.read(9)).fields("IIB")
                        self._queue((api[0], request_id, command, Body(stream.read(size)).take(size)))
            except Refusal:
                pass  # The client left in the middle of a request.
            finally:
                gone = threading.Event()
                self._queue(gone)
                while not gone.wait(0.01) and self._emulation.is_alive():
                    pass

    def _queue(self, item):
        self._requests.put(item)
        self._has_request.set()

    def _is_over(self):
        return self.closing.is_set() or self.has_quit.is_set()

    def _emulate(self):
        try:
            while not self._is_over():
                self._run_one_instruction()
        finally:
            self.has_quit.set()
            if client := self._client:
                hang_up(client)

    def _run_one_instruction(self):
        machine = self.machine
        # Read first: what is armed during a stop at this boundary is tested only at the next one.
        armed = self._armed
        if machine.take_interrupt() and self._steps_left and self._steps_over_calls:
            self._call_depth += 1
        if machine.clock // machine.frame_cycles != self._frame:
            self._end_frame()
        if self._pending_reset is not None:
            machine.reset(power_cycle=self._pending_reset)
            self._pending_reset, self._jam_was_reported, self._registers_were_written = None, False, False
            self._frame = 0
        if armed:
            self._test_step_and_checkpoints()
        elif machine.accesses:
            machine.accesses.clear()
        if not self._is_old:
            pc = machine.pc
            registers = (pc, machine.a, machine.x, machine.y, machine.sp, machine.p)
            self._history.append((registers, machine.clock, machine.view[pc : pc + 3]))
        if machine.jammed and not self._is_old:
            machine.clock += 3
        else:
            machine.execute()
        if machine.jammed and not self._jam_was_reported:
            self._report_jam()

    def _end_frame(self):
        machine = self.machine
        self._frame = machine.clock // machine.frame_cycles
        if not self._steps_left and not machine.keys and (machine.pc in IDLE_LOOP or not self._client):
            self._has_request.wait(0.02)  # Spares the host's processor.
        self._has_request.clear()
        machine.feed_keys()
        if not self._requests.empty():
            self._stop()

    def _test_step_and_checkpoints(self):
        machine = self.machine
        if self._registers_were_written:
            # 3.7.1 loads the monitor's registers once more, though an instruction may have run since.
            machine.set_registers(self._registers_at_resume)
            self._registers_were_written = False
        if self._steps_left and self._count_step():
            self._armed = bool(self.checkpoints)
            self._stop()
        if self.checkpoints.exec_addresses[machine.pc]:
            self._stop_on_hits(EXEC, [machine.pc])
        if accesses := machine.accesses:
            machine.accesses = []
            for operation in (LOAD, STORE):
                self._stop_on_hits(operation, [address for kind, address in accesses if kind == operation])

    def _count_step(self):
        self._steps_left -= not self._call_depth
        if self._steps_over_calls:
            self._call_depth = max(0, self._call_depth + self._call_depth_change())
        return not self._steps_left

    def _call_depth_change(self):
        return CALL_DEPTH_CHANGES.get(self.machine.view[self.machine.pc], 0)

    def _stop_on_hits(self, operation, addresses):
        stops = False
        for address in addresses:
            for point in self.checkpoints.hit(operation, address):
                self._send(CHECKPOINT, describe(point, hit=True))
                stops |= point.stops
        if stops:
            self._stop()

    def _report_jam(self):
        self._jam_was_reported = True
        action = self.resources["JAMAction"]
        if action == JAM_ASKS:
            self._send(JAM, b"")
        if action in (JAM_ASKS, JAM_OPENS_MONITOR):
            self._stop()
        elif action in (JAM_RESETS, JAM_POWER_CYCLES):
            self._pending_reset = action == JAM_POWER_CYCLES
        elif action == JAM_QUITS:
            self.has_quit.set()

    def _stop(self):
        """Serves requests until one of them, or the client's leaving, resumes the machine."""
        self.stopped, gone = True, None
        self._send(REGISTER_VALUES, self._registers())
        self._send(STOPPED, struct.pack("<H", self.machine.pc))
        while self.stopped and self._client and not self._is_over():
            with contextlib.suppress(queue.Empty):
                request = self._requests.get(timeout=0.02)
                if isinstance(request, threading.Event):
                    self._client, gone = None, request
                else:
                    self._answer(*request)
        self.stopped = False
        self._registers_at_resume = self.machine.registers()
        self._frame = self.machine.clock // self.machine.frame_cycles
        if not self._is_over():
            self._send(RESUMED, struct.pack("<H", self.machine.pc))
        if gone:
            gone.set()

    def _send(self, kind, body, request_id=EVENT, error=0):
        if client := self._client:
            with contextlib.suppress(OSError):
                client.sendall(struct.pack("<BBIBBI", 2, 2, len(body), kind, error, request_id) + body)

    def _answer(self, api, request_id, command, body):
        """A handler returns nothing, a body, or a list of (type, body)."""
        self.commands.append((command, body))
        try:
            if command not in COMMANDS or (COMMANDS[command] == "history" and self._is_old):
                raise Refusal(UNKNOWN)
            if COMMANDS[command] == "history" and api < 2:
                raise Refusal(OLD_API)
            reply = getattr(self, f"_do_{COMMANDS[command]}")(Body(body))
        except Refusal as refusal:
            self._send(0, b"", request_id, *refusal.args)
        else:
            for kind, data in reply if isinstance(reply, list) else [(command, reply or b"")]:
                self._send(kind, data, request_id)

    def _registers(self):
        machine = self.machine
        *first, flags = machine.registers()
        return register_array(REGISTER_IDS.values(), [*first, *machine.view[:2], flags, *machine.raster()])

    def _checkpoint(self, body):
        (number,) = body.fields("I")
        if number not in self.checkpoints:
            raise Refusal(NO_SUCH_OBJECT)
        return self.checkpoints[number]

    @staticmethod
    def _memory_range(body):
        side_effects, first, last, space, bank = body.fields("?HHBH")
        check_space(space)
        if last < first or bank not in BANKS.values():
            raise Refusal(BAD_PARAMETER)
        return range(first, last + 1), bank, side_effects

    def _do_read(self, body):
        addresses, bank, side_effects = self._memory_range(body)
        data = bytes(self.machine.peek(address, bank, side_effects) for address in addresses)
        return struct.pack("<H", len(data) & 0xFFFF) + data

    def _do_write(self, body):
        addresses, bank, _ = self._memory_range(body)
        for address, value in zip(addresses, body.take(len(addresses)), strict=True):
            self.machine.poke(address, value, bank)

    def _do_get_checkpoint(self, body):
        return describe(self._checkpoint(body))

    def _do_add_checkpoint(self, body):
        point = self.checkpoints.add(*body.fields("HH??B?"))
        self._armed, self.stopped = True, not point.temporary
        return [(CHECKPOINT, describe(point))]

    def _do_delete_checkpoint(self, body):
        self.checkpoints.delete(self._checkpoint(body).number)
        self._armed &= bool(self.checkpoints or self._steps_left)

    def _do_toggle_checkpoint(self, body):
        point = self._checkpoint(body)
        (point.enabled,) = body.fields("?")

    def _do_list_checkpoints(self, _):
        points = [(CHECKPOINT, describe(point)) for point in self.checkpoints.values()]
        return [*points, (CHECKPOINT_COUNT, struct.pack("<I", len(points)))]

    def _do_set_condition(self, body):
        point = self._checkpoint(body)
        try:
            point.condition = parse_condition(body.text(), indirect=not self._is_old)
        except ValueError:
            raise Refusal(FAILED) from None

    def _do_get_registers(self, body):
        check_space(*body.fields("B"))
        return self._registers()

    def _do_set_registers(self, body):
        space, count = body.fields("BH")
        check_space(space)
        for _ in range(count):
            register, value = Body(body.string()).fields("BH")
            if register not in REGISTER_IDS.values():
                raise Refusal(NO_SUCH_OBJECT)
            values = dict(zip(CPU_REGISTER_IDS, self.machine.registers(), strict=True))
            if register in values:
                values[register] = value if register == REGISTER_IDS["PC"] else value & 0xFF
                values[REGISTER_IDS["FL"]] |= UNUSED
                self.machine.set_registers(values.values())
                self._registers_were_written = self._is_old
        return [(REGISTER_VALUES, self._registers())]

    def _do_save_snapshot(self, body):
        body.fields("??")
        path = self.folder / body.text()
        if self.failing_saves:
            self.failing_saves -= 1
            raise Refusal(FAILED)
        try:
            path.write_bytes(self.machine.snapshot(self._armed))
        except (OSError, ValueError):
            raise Refusal(FAILED) from None
        self.snapshots.append(path)

    def _do_load_snapshot(self, body):
        path, was_jammed = self.folder / body.text(), self.machine.jammed
        if self.failing_loads:
            self.failing_loads -= 1
            raise Refusal(FAILED)
        try:
            self._armed = bool(self.machine.restore(path.read_bytes()))
        except (OSError, ValueError, EOFError):
            raise Refusal(FAILED) from None
        if self._is_old:
            self.machine.jammed = was_jammed  # It runs on, but takes no interrupt until a reset.
        return struct.pack("<H", self.machine.pc)

    def _resource_name(self, body):
        name = body.text().lower()
        for known in self.resources:
            if known.lower() == name:
                return known
        raise Refusal(NO_SUCH_OBJECT)

    def _do_get_resource(self, body):
        value = self.resources[self._resource_name(body)]
        return b"\0" + sized(value.encode()) if isinstance(value, str) else b"\1" + sized(struct.pack("<i", value))

    def _do_set_resource(self, body):
        (is_integer,), name = body.fields("B"), self._resource_name(body)
        try:
            value = int.from_bytes(body.string(), "little") if is_integer else type(self.resources[name])(body.text())
        except ValueError:
            raise Refusal(FAILED) from None
        if type(value) is not type(self.resources[name]) or value not in ALLOWED_VALUES.get(name, [value]):
            raise Refusal(FAILED)
        if name == "MachineVideoStandard" and value != self.resources[name]:
            self.machine.set_video_standard(value)
            self._pending_reset = True
        self.resources[name] = value

    def _start_stepping(self, count, over_calls, call_depth):
        self._steps_left, self._steps_over_calls, self._call_depth = count, over_calls, call_depth
        self._armed, self.stopped = True, False

    def _do_step(self, body):
        over_calls, count = body.fields("?H")
        self._start_stepping(count, over_calls, int(over_calls and self._call_depth_change() > 0))

    def _do_run_to_return(self, _):
        self._start_stepping(1, True, 1 + self._call_depth_change())

    def _do_type(self, body):
        self.machine.keys += body.string()

    def _do_ping(self, _):
        pass

    def _do_bank_names(self, _):
        return array([struct.pack("<H", bank) + sized(name.encode()) for name, bank in BANKS.items()])

    def _do_register_names(self, body):
        check_space(*body.fields("B"))
        bits = {"PC": 16, "LIN": 16, "CYC": 16}
        return array([bytes([id_, bits.get(name, 8)]) + sized(name.encode()) for name, id_ in REGISTER_IDS.items()])

    def _do_version(self, _):
        return sized(bytes([*self.version, 0])) + sized(bytes(4))

    def _do_history(self, body):
        space, count = body.fields("BI")
        check_space(space)
        if not count:
            raise Refusal(BAD_PARAMETER)
        ids, entries = [*CPU_REGISTER_IDS, REGISTER_IDS["LIN"], REGISTER_IDS["CYC"]], list(self._history)[-count:]
        return struct.pack("<I", len(entries)) + b"".join(
            sized(register_array(ids, [*values, 0xFFFF, 0xFFFF]) + struct.pack("<QB3sB", clock, 4, bytes(code), 0xFF))
            for values, clock, code in entries
        )

    def _do_resume(self, _):
        self.stopped = False

    def _do_quit(self, _):
        self.has_quit.set()

    def _do_reset(self, body):
        (self._pending_reset,) = body.fields("?")
        self.stopped = False
