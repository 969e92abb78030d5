"""vice-mcp, headless: nothing stops the machine, which here runs for a burst of cycles before each request."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler
from pathlib import Path

from . import cpu
from .c64 import BANKS, C64, EXEC, LOAD, STORE, VIDEO_STANDARDS
from .checkpoints import Checkpoints, parse_condition
from .faults import Server

NOT_JSON, NOT_A_REQUEST, NO_SUCH_TOOL, BAD_ARGUMENT, INTERNAL_ERROR = -32700, -32600, -32601, -32602, -32603
PROTOCOL_VERSIONS = ("2025-11-25", "2025-06-18", "2024-11-05")
TOOLS = """
    ping memory.read memory.write registers.get registers.set checkpoint.add checkpoint.delete checkpoint.list
    checkpoint.set_condition execution.run execution.pause cycles.stopwatch snapshot.save snapshot.load machine.reset
    machine.config.get machine.config.set keyboard.type keyboard.matrix symbols.load
"""
REGISTERS = ("PC", "A", "X", "Y", "SP")
FLAGS = {name: getattr(cpu, name) for name in "NVBDIZC"}
MATRIX_KEYS = {"STOP": (7, 7), "SPACE": (7, 4), "RETURN": (0, 1)}
FRAMINGS = ("length", "chunked", "event-stream")
JSON = "application/json"


class Refusal(Exception):
    def __init__(self, message, code=BAD_ARGUMENT):
        self.error = {"code": code, "message": message}


def compact(value):
    return json.dumps(value, separators=(",", ":"))


def required(arguments, name, kind):
    if type(arguments.get(name)) is not kind:
        raise Refusal(f"{name} is missing or has the wrong type")
    return arguments[name]


def ok(**fields):
    return {"status": "ok", **fields}


class Http(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def log_message(self, *_):
        pass

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path != "/mcp":
            self._send(404, compact({"error": "Not Found"}))
        elif not self.headers.get("Content-Type", "").startswith(JSON):
            self.close_connection = True
            self._send(415, compact({"error": "Unsupported Media Type", "message": f"Content-Type must be {JSON}"}))
        elif not any(kind in self.headers.get("Accept", JSON) for kind in (JSON, "application/*", "*/*")):
            self._send(406, compact({"error": "Not Acceptable"}))
        elif reply := self.server.answer(body):
            self._send(200, compact(reply), self.server.framing)
        else:
            self._send(202, "")

    def _send(self, status, text, framing="length"):
        is_stream = framing == "event-stream"
        body = (f": hello\n\nevent: message\ndata: {text}\n\n" if is_stream else text).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/event-stream" if is_stream else JSON)
        if self.close_connection:
            self.send_header("Connection", "close")
        if framing == "length":
            self.send_header("Content-Length", len(body))
        else:
            self.send_header("Transfer-Encoding", "chunked")
            body = b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in (body[:27], body[27:], b""))
        self.end_headers()
        self.wfile.write(body)


class ViceMcp(Server):
    """`commands` holds a (name, arguments) for each request. A tool is named as in `memory.read`, in any dialect."""

    def __init__(
        self, folder, *, port=0, later_dialect=False, framing="length", failing_saves=0, failing_loads=0, booted=True
    ):
        if framing not in FRAMINGS:
            raise ValueError(f"unknown framing {framing!r}")
        super().__init__(port)
        self.folder, self.later_dialect, self.framing = Path(folder), later_dialect, framing
        self.failing_saves, self.failing_loads = failing_saves, failing_loads
        self.commands, self.snapshots = [], []
        self.resources = {"MachineVideoStandard": 1, "WarpMode": 0, "Speed": 100}
        self.burst_cycles = 19997
        self.machine = C64()
        self.checkpoints = Checkpoints(self.machine)
        self.paused = False
        self._was_resumed, self._stopwatch_start, self._symbols, self._lock = False, 0, {}, threading.Lock()
        self._tools = {f"vice.{tool}".replace(".", "_" if later_dialect else "."): tool for tool in TOOLS.split()}
        if booted:
            self.machine.boot()

    def serve(self, connection):
        Http(connection, None, self)

    def answer(self, body):
        request = {"id": None}
        try:
            try:
                parsed = json.loads(body)
            except ValueError:
                raise Refusal("Parse error", NOT_JSON) from None
            if not isinstance(parsed, dict) or not isinstance(parsed.get("method"), str):
                raise Refusal("Invalid Request", NOT_A_REQUEST)
            request = parsed
            with self._lock:
                self._run_burst()
                outcome = {"result": self._call(request["method"], request.get("params") or {})}
        except Refusal as refusal:
            outcome = {"error": refusal.error}
        return {"jsonrpc": "2.0", "id": request["id"], **outcome} if "id" in request else None

    def _call(self, method, parameters):
        if method == "tools/call":
            name, arguments = required(parameters, "name", str), parameters.get("arguments") or {}
            self.commands.append((self._tools.get(name, name), arguments))
            if name not in self._tools:
                raise Refusal("Tool not found", NO_SUCH_TOOL)
            payload = getattr(self, "_do_" + self._tools[name].replace(".", "_"))(arguments)
            return {"content": [{"type": "text", "text": compact(payload)}]}
        self.commands.append((method, parameters))
        if method == "tools/list":
            return {"tools": [{"name": n, "description": n, "inputSchema": {"type": "object"}} for n in self._tools]}
        if method != "initialize":
            raise Refusal("Tool not found", NO_SUCH_TOOL)
        if parameters.get("protocolVersion", PROTOCOL_VERSIONS[0]) not in PROTOCOL_VERSIONS:
            raise Refusal("Unsupported protocol version")
        return {
            "protocolVersion": PROTOCOL_VERSIONS[0],
            "capabilities": {"logging": {}, "tools": {"listChanged": True}},
            "serverInfo": {"name": "VICE MCP", "version": "3.10"},
        }

    def _run_burst(self):
        machine = self.machine
        end = machine.clock + self.burst_cycles
        machine.feed_keys()
        while machine.clock < end and not machine.jammed:
            machine.take_interrupt()
            pc = machine.pc
            if self.checkpoints:
                self._count_hits()
            machine.execute()
            if machine.pc == pc and machine.view[pc] == 0x4C and machine.irq_is_masked() and not machine.nmi_pending:
                # Parked in `JMP *`: only the clock would change.
                machine.clock += max(0, min(end, machine.next_event) - machine.clock) // 3 * 3
        machine.clock = max(machine.clock, end)

    def _count_hits(self):
        machine = self.machine
        for access in [(EXEC, machine.pc), *(machine.accesses or [])]:
            self.paused |= any(point.stops for point in self.checkpoints.hit(*access))
        if machine.accesses:
            machine.accesses.clear()

    def _address(self, value):
        if isinstance(value, str):
            number = re.fullmatch(r"(?:\$|0x)([0-9a-fA-F]+)", value)
            value = int(number[1], 16) if number else self._symbols.get(value)
        if type(value) is not int or not 0 <= value <= 0xFFFF:
            raise Refusal("not an address or a known symbol")
        return value

    def _do_ping(self, _):
        execution = "running" if self._was_resumed and not self.paused else "paused"
        return ok(version="3.10", machine="C64SC", execution=execution)

    def _do_memory_read(self, arguments):
        address, size = self._address(arguments.get("address")), required(arguments, "size", int)
        bank = arguments.get("bank", "cpu")
        if not 1 <= size <= 0xFFFF:
            raise Refusal("Size out of range (must be 1-65535)")
        if bank not in BANKS:
            raise Refusal("no such bank")
        data = [f"{self.machine.peek((address + offset) & 0xFFFF, BANKS[bank]):02X}" for offset in range(size)]
        return {
            "address": address,
            "size": size,
            **({"bank": BANKS[bank], "bank_name": bank} if "bank" in arguments else {}),
            **({"data_hex": "".join(data)} if self.later_dialect else {"data": data}),
        }

    def _do_memory_write(self, arguments):
        address, data = self._address(arguments.get("address")), required(arguments, "data", list)
        if not 1 <= len(data) <= 0xFFFF:
            raise Refusal("data must have 1-65535 elements")
        for offset, value in enumerate(data):
            if type(value) is not int or not 0 <= value <= 0xFF:
                raise Refusal("data must hold numbers 0-255")
            self.machine.store((address + offset) & 0xFFFF, value)
        return ok(address=address, bytes_written=len(data))

    def _do_registers_get(self, _):
        flags = {name: bool(self.machine.p & bit) for name, bit in FLAGS.items()}
        return {name: getattr(self.machine, name.lower()) for name in REGISTERS} | flags

    def _do_registers_set(self, arguments):
        name, value = required(arguments, "register", str), required(arguments, "value", int)
        if name not in (*REGISTERS, *FLAGS):
            raise Refusal("Unknown register name (must be PC, A, X, Y, SP, N, V, B, D, I, Z, or C)")
        if not 0 <= value <= (1 if name in FLAGS else 0xFFFF if name == "PC" else 0xFF):
            raise Refusal(f"{name} cannot hold {value}")
        if self.paused:
            pass  # Acknowledged and lost.
        elif name in FLAGS:
            self.machine.flag(FLAGS[name], value)
        else:
            setattr(self.machine, name.lower(), value)
        return ok(register=name, value=value)

    def _checkpoint(self, arguments):
        if required(arguments, "checkpoint_num", int) not in self.checkpoints:
            raise Refusal("Checkpoint not found")
        return self.checkpoints[arguments["checkpoint_num"]]

    def _do_checkpoint_add(self, arguments):
        start = self._address(arguments.get("start"))
        end = self._address(arguments.get("end", start))
        defaults = {"stop": True, "load": False, "store": False, "exec": True}
        given = {name: bool(arguments.get(name, default)) for name, default in defaults.items()}
        operations = LOAD * given["load"] | STORE * given["store"] | EXEC * given["exec"]
        point = self.checkpoints.add(start, end, given["stop"], True, operations, False)
        return ok(checkpoint_num=point.number, start=start, end=end, **given)

    def _do_checkpoint_delete(self, arguments):
        self.checkpoints.delete(self._checkpoint(arguments).number)
        return ok(checkpoint_num=arguments["checkpoint_num"])

    def _do_checkpoint_list(self, _):
        kinds = {"check_load": LOAD, "check_store": STORE, "check_exec": EXEC}
        points = [
            dict(checkpoint_num=point.number, start=point.first, end=point.last, hit_count=point.hits, ignore_count=0)
            | dict(stop=point.stops, enabled=point.enabled)
            | {name: bool(point.operations & bit) for name, bit in kinds.items()}
            | dict(temporary=point.temporary)
            for point in self.checkpoints.values()
        ]
        return {"checkpoints": points, "count": len(points)}

    def _do_checkpoint_set_condition(self, arguments):
        point, text = self._checkpoint(arguments), required(arguments, "condition", str)
        parts = re.fullmatch(r" *(A|X|Y|PC|SP) *== *(?:(?:\$|0x)([0-9a-f]+)|([0-9]+)) *", text, re.IGNORECASE)
        if not parts:
            raise Refusal("a condition compares one register with a number, by ==")
        point.condition = parse_condition(f"{parts[1]} == ${parts[2] or format(int(parts[3]), 'x')}")
        return ok(checkpoint_num=point.number, condition=text)

    def _do_execution_run(self, _):
        self.paused, self._was_resumed = False, True
        return ok(message="Execution resumed")

    def _do_execution_pause(self, _):
        self.paused = True
        return ok(message="Execution paused")

    def _do_cycles_stopwatch(self, arguments):
        if arguments.get("action") not in ("reset", "read"):
            raise Refusal("no such action")
        if arguments["action"] == "reset":
            self._stopwatch_start = self.machine.clock
        cycles = self.machine.clock - self._stopwatch_start
        return {"cycles": cycles if cycles >= 0 else float(cycles % 2**64), "memspace": "computer"}

    def _snapshot_path(self, arguments):
        if not re.fullmatch(r"[A-Za-z0-9_-]+", required(arguments, "name", str)):
            raise Refusal("a name has only letters, digits, _ and -")
        return self.folder / f"{arguments['name']}.vsf"

    def _do_snapshot_save(self, arguments):
        path = self._snapshot_path(arguments)
        if self.failing_saves:
            self.failing_saves -= 1
            raise Refusal("Failed to save snapshot", INTERNAL_ERROR)
        self.folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.machine.snapshot())
        # The real server, too, leaves a second file.
        path.with_suffix(".json").write_text(compact({"name": path.stem}))
        self.snapshots.append(path)
        return ok(name=path.stem, path=str(path), include_roms=False, include_disks=False)

    def _do_snapshot_load(self, arguments):
        path = self._snapshot_path(arguments)
        if not path.exists():
            raise Refusal("Snapshot not found. Use vice.snapshot.list to see available snapshots.")
        try:
            if self.failing_loads:
                self.failing_loads -= 1
                raise ValueError
            self.machine.restore(path.read_bytes())
        except (ValueError, EOFError):
            raise Refusal("Failed to load snapshot", INTERNAL_ERROR) from None
        return ok(name=path.stem, path=str(path), message="Snapshot loaded successfully")

    def _do_machine_reset(self, arguments):
        mode = arguments.get("mode", "soft")
        if mode not in ("soft", "hard"):
            raise Refusal("no such mode")
        self.machine.reset(power_cycle=mode == "hard")
        self._was_resumed = True
        return ok(mode=mode, run_after=True, message="Machine power cycled" if mode == "hard" else "Machine reset")

    def _do_machine_config_get(self, _):
        standard = "NTSC" if self.resources["MachineVideoStandard"] in (2, 3) else "PAL"
        return {"machine": "C64SC", "video_standard": standard, "resources": self.resources}

    def _do_machine_config_set(self, arguments):
        changes, resources = [], required(arguments, "resources", dict)
        for name in resources:
            value, resets = required(resources, name, int), name == "MachineVideoStandard"
            if name not in self.resources or (resets and value not in VIDEO_STANDARDS):
                raise Refusal(f"{name} cannot be set to {value}")
            changes.append(dict(resource=name, old_value=self.resources[name], new_value=value, needs_reset=resets))
            self.resources[name] = value
            if resets:
                self.machine.set_video_standard(value)
                self.machine.reset(power_cycle=True)
        was_reset = any(change["needs_reset"] for change in changes)
        return {"changes_applied": changes, "machine_reset": was_reset, "new_config": self._do_machine_config_get({})}

    def _do_keyboard_type(self, arguments):
        text = required(arguments, "text", str)
        self.machine.keys += text.upper().replace("\r", "").replace("\n", "\r").encode("ascii", "replace")
        return ok(characters_queued=len(text))

    def _do_keyboard_matrix(self, arguments):
        key, pressed = required(arguments, "key", str), arguments.get("pressed") is not False
        if key not in MATRIX_KEYS:
            raise Refusal("no such key")
        if key == "STOP":
            self.machine.stop_key_is_down = pressed
        elif pressed:
            self.machine.keys += b" " if key == "SPACE" else b"\r"
        return ok(row=MATRIX_KEYS[key][0], col=MATRIX_KEYS[key][1], pressed=pressed)

    def _do_symbols_load(self, arguments):
        try:
            text = Path(required(arguments, "path", str)).read_text(errors="replace")
        except OSError:
            raise Refusal("the file cannot be read") from None
        labels = re.findall(r"\.label (\w+) *= *\$([0-9a-fA-F]+)", text)
        self._symbols |= {name: int(value, 16) for name, value in labels}
        return ok(symbols_loaded=len(labels))
