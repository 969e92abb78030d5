"""A C64 without a picture: banking, the raster counter, both CIAs and a keyboard queue. There are no bad lines."""

import marshal

from . import rom
from .basic import KEY_BUFFER, KEY_COUNT, Basic
from .cia import Cia
from .cpu import Cpu, I

BANKS = {"default": 0, "cpu": 0, "ram": 1, "rom": 2, "io": 3, "cart": 4}
LOAD, STORE, EXEC = 1, 2, 4
IDLE_LOOP = range(0xE5CD, 0xE5D6)
# By MachineVideoStandard: cycles in a line, and lines.
VIDEO_STANDARDS = {1: (63, 312), 2: (65, 263), 3: (64, 262), 4: (65, 312)}
POWER_ON_RAM = bytes.fromhex("0000ffffffff0000") * 0x2000
REGISTERS = ("pc", "a", "x", "y", "sp", "p")
SAVED = (*REGISTERS, "clock", "jammed", "port", "raster_flag", "raster_checked", "nmi_line", "nmi_pending")
# As in a real snapshot, the clock comes 22 bytes after the start of this name.
SNAPSHOT_HEADER = b"VICE Snapshot File\x1a" + b"MAINCPU".ljust(22, b"\0")


class C64(Cpu):
    def __init__(self):
        super().__init__()
        self.set_video_standard(1)
        self.basic = Basic(self)
        self.keys = bytearray()
        self.stop_key_is_down = False
        self.accesses = None  # While it is a list, loads and stores are added to it.
        self.reset(power_cycle=True)

    def set_video_standard(self, standard):
        self.line_cycles, lines = VIDEO_STANDARDS[standard]
        self.frame_cycles = self.line_cycles * lines

    def reset(self, power_cycle):
        if power_cycle:
            self.ram = bytearray(POWER_ON_RAM)
        self.io, self.cias, self.port = bytearray(0x1000), [Cia(), Cia()], [0, 0]
        self.raster_flag = self.nmi_line = self.nmi_pending = self.jammed = False
        self.clock = self.raster_checked = 0
        self.p |= I
        self._switch_banks()
        self._catch_up()
        self.pc = self.read_word(0xFFFC)

    def boot(self):
        while self.pc not in IDLE_LOOP:
            self.take_interrupt()
            self.execute()

    def registers(self):
        return [getattr(self, name) for name in REGISTERS]

    def set_registers(self, values):
        for name, value in zip(REGISTERS, values, strict=True):
            setattr(self, name, value)

    def raster(self):
        """The line, and the cycle in it."""
        return divmod(self.clock % self.frame_cycles, self.line_cycles)

    def take_interrupt(self):
        """To be called between instructions. Returns whether it entered a handler."""
        if self.clock >= self.next_event:
            self._catch_up()
        if self.nmi_pending and not self.jammed:
            self.nmi_pending = False
            self.interrupt(0xFFFA)
        elif self.irq_line and not self.jammed and not self.irq_is_masked():
            self.interrupt(0xFFFE)
        else:
            return False
        return True

    def feed_keys(self):
        if self.keys and not self.ram[KEY_COUNT]:
            batch, self.keys = self.keys[:10], self.keys[10:]
            self.store_all(KEY_BUFFER, batch)
            self.store(KEY_COUNT, len(batch))

    def op_jam(self):
        address = self.pc - 1
        if address in rom.HOOKS and address >> 12 in self.rom_blocks:
            getattr(self.basic, rom.HOOKS[address])()
        else:
            super().op_jam()

    def read(self, address):
        if self.accesses is not None:
            self.accesses.append((LOAD, address))
        return self._read_io(address, True) if address >> 12 == self.io_block else self.view[address]

    def write(self, address, value):
        if self.accesses is not None:
            self.accesses.append((STORE, address))
        self.store(address, value)

    def store(self, address, value):
        if address >> 12 == self.io_block:
            self._write_io(address, value)
        elif address < 2:
            self.port[address] = value
            self._switch_banks()
        else:
            self._write_ram(address, value)

    def store_all(self, address, values):
        for offset, value in enumerate(values):
            self.store((address + offset) & 0xFFFF, value)

    def store_word(self, address, value):
        self.store_all(address, value.to_bytes(2, "little"))

    def peek(self, address, bank=0, side_effects=False):
        block = address >> 12
        if block == 0xD and (bank == BANKS["io"] or (bank == BANKS["cpu"] and self.io_block)):
            return self._read_io(address, side_effects)
        if bank == BANKS["rom"] and block in (0xA, 0xB, 0xD, 0xE, 0xF):
            return rom.IMAGE[address]
        return self.view[address] if bank == BANKS["cpu"] else self.ram[address]

    def poke(self, address, value, bank=0):
        if bank == BANKS["cpu"]:
            self.store(address, value)
        elif bank == BANKS["io"] and address >> 12 == 0xD:
            self._write_io(address, value)
        else:
            self._write_ram(address, value)

    def snapshot(self, extra=None):
        basic = {name: value for name, value in vars(self.basic).items() if name != "machine"}
        state = {name: getattr(self, name) for name in SAVED}
        contents = (state, self.ram, self.io, [vars(cia) for cia in self.cias], basic, extra)
        return SNAPSHOT_HEADER + self.clock.to_bytes(8, "little") + marshal.dumps(contents)

    def restore(self, snapshot):
        """Returns the `extra` that was saved."""
        if not snapshot.startswith(SNAPSHOT_HEADER):
            raise ValueError("not a snapshot")
        state, ram, io, cias, basic, extra = marshal.loads(snapshot[len(SNAPSHOT_HEADER) + 8 :])
        for target, fields in zip((self, self.basic, *self.cias), (state, basic, *cias), strict=True):
            for name, value in fields.items():
                setattr(target, name, value)
        self.ram, self.io, self.old_i_clock = bytearray(ram), bytearray(io), -1
        self._switch_banks()
        self._catch_up()
        return extra

    def _write_ram(self, address, value):
        self.ram[address] = value
        if address > 1 and address >> 12 not in self.rom_blocks:
            self.view[address] = value

    def _switch_banks(self):
        direction, data = self.port
        lines = data & direction | 0x17 & ~direction
        self.io_block = 0xD if lines & 3 and lines & 4 else None
        self.rom_blocks = {0xA, 0xB} if lines & 3 == 3 else set()
        self.rom_blocks |= {0xE, 0xF} if lines & 2 else set()
        self.rom_blocks |= {0xD} if lines & 3 and not lines & 4 else set()
        self.view = bytearray([direction, lines]) + self.ram[2:]
        for block in self.rom_blocks:
            span = slice(block << 12, (block + 1) << 12)
            self.view[span] = rom.IMAGE[span]

    def _catch_up(self):
        """Brings the chips to the CPU's clock, and works out when one next has something to do."""
        match_cycle = (self.io[0x12] | (self.io[0x11] & 0x80) << 1) * self.line_cycles
        to_match = (match_cycle - self.raster_checked - 1) % self.frame_cycles + 1
        self.raster_flag |= match_cycle < self.frame_cycles and self.raster_checked + to_match <= self.clock
        self.raster_checked = self.clock
        events = [self.clock + (match_cycle - self.clock - 1) % self.frame_cycles + 1]
        for cia in self.cias:
            cia.catch_up(self.clock)
            events += cia.underflow_clocks() if cia.mask else []
        self.next_event = min(events)
        self.irq_line = self._raster_interrupts() or self.cias[0].interrupts()
        self.nmi_pending |= self.cias[1].interrupts() and not self.nmi_line
        self.nmi_line = self.cias[1].interrupts()

    def _raster_interrupts(self):
        return bool(self.raster_flag and self.io[0x1A] & 1)

    def _read_io(self, address, side_effects):
        self._catch_up()
        if address >> 9 == 0xDC00 >> 9:
            value = self.cias[address >> 8 & 1].read(address & 15, side_effects)
            self._catch_up()
            scans_stop_key = address & 0x10F == 1 and not self.cias[0].plain[0] & 0x80
            return value & 0x7F if scans_stop_key and self.stop_key_is_down else value
        if address >= 0xD400:
            return self.io[address & 0xFFF]
        line = self.raster()[0]
        return {
            0x11: self.io[0x11] & 0x7F | line >> 8 << 7,
            0x12: line & 0xFF,
            0x19: 0x70 | self.raster_flag | 0x80 * self._raster_interrupts(),
        }.get(address & 0x3F, self.io[address & 0x3F])

    def _write_io(self, address, value):
        self._catch_up()
        if address >> 9 == 0xDC00 >> 9:
            self.cias[address >> 8 & 1].write(address & 15, value, self.clock)
        elif address >= 0xD400:
            self.io[address & 0xFFF] = value
        elif address & 0x3F == 0x19:
            self.raster_flag &= not value & 1
        else:
            self.io[address & 0x3F] = value
        self._catch_up()
