"""What the ROM leaves to Python: start-up, the screen, and a very small BASIC."""

import ast
import operator
import re

from .rom import LABELS, RAM_VECTORS

COLUMNS, ROWS, LONGEST_LINE = 40, 25, 80
KEY_COUNT, KEY_BUFFER, COLUMN, ROW, SCREEN_PAGE, DIRECT_MODE = 0xC6, 0x0277, 0xD3, 0xD6, 0x0288, 0x9D
RETURN, HOME, DELETE, CLEAR = 0x0D, 0x13, 0x14, 0x93
SETTINGS = {
    **{0x01: 0x37, 0x00: 0x2F, 0x91: 0xFF, SCREEN_PAGE: 4, 0x0289: 10},
    **{0xD011: 0x1B, 0xD016: 0xC8, 0xD018: 0x15, 0xD01A: 0, 0xD020: 14, 0xD021: 6},
    **{0xDD0D: 0x7F, 0xDD0E: 0x08, 0xDD0F: 0x08, 0xDD00: 0x97, 0xDD02: 0x3F},
    **{0xDC00: 0x7F, 0xDC02: 0xFF, 0xDC04: 0x25, 0xDC05: 0x40, 0xDC0D: 0x81, 0xDC0E: 0x11, 0xDC0F: 0x08},
}
OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
SCREEN_CODE_BLOCKS = (None, 0x20, 0x00, 0x40, None, 0x60, 0x40, 0x60)


class BasicError(Exception):
    pass


class Basic:
    """The program is kept here, as text, and not at $0801."""

    def __init__(self, machine):
        self.machine = machine
        self.program, self.typed, self.statements, self.line = {}, "", [], None

    def clear_variables(self):
        for address in (*range(2, 0x100), *range(0x200, 0x400)):
            self.machine.store(address, 0)
        self.program = {}

    def start_system(self):
        for address, value in SETTINGS.items():
            self.machine.store(address, value)
        for address, target in RAM_VECTORS.items():
            self.machine.store_word(address, target)
        self.typed = ""
        self.print(chr(CLEAR))

    def print_banner(self):
        self.print("\r    **** STAND-IN 64 BASIC ****\r\r 64K RAM SYSTEM\r")

    def print_ready(self):
        self.print("\rREADY.\r")
        self.machine.store(DIRECT_MODE, 0x80)

    def print_accumulator(self):
        self.print(chr(self.machine.a))

    def print(self, text):
        machine, ram = self.machine, self.machine.ram
        screen, size = ram[SCREEN_PAGE] << 8, COLUMNS * ROWS
        cursor = min(ram[ROW] * COLUMNS + ram[COLUMN], size - 1)
        for code in map(ord, text):
            if code == RETURN:
                cursor += COLUMNS - cursor % COLUMNS
            elif code in (HOME, CLEAR):
                cursor = 0
                machine.store_all(screen, b" " * size * (code == CLEAR))
            elif code == DELETE:
                cursor = max(0, cursor - 1)
                machine.store_all(screen + cursor, b" ")
            elif (block := SCREEN_CODE_BLOCKS[code >> 5]) is not None:
                machine.store_all(screen + cursor, [block | code & 31])
                cursor += 1
            if cursor >= size:
                cursor -= COLUMNS
                machine.store_all(screen, ram[screen + COLUMNS : screen + size] + b" " * COLUMNS)
        machine.store(ROW, cursor // COLUMNS)
        machine.store(COLUMN, cursor % COLUMNS)

    def take_key(self):
        machine, count = self.machine, self.machine.ram[KEY_COUNT]
        machine.a = machine.nz(machine.ram[KEY_BUFFER])
        machine.store_all(KEY_BUFFER, machine.ram[KEY_BUFFER + 1 : KEY_BUFFER + count + 1])
        machine.store(KEY_COUNT, (count - 1) & 0xFF)

    def echo_key(self):
        key = self.machine.a
        self.print(chr(key))
        if key == DELETE:
            self.typed = self.typed[:-1]
        elif key & 0x60:
            self.typed += chr(key)
        # The screen editor starts a new line here, and Return would enter only that one.
        if key in (HOME, CLEAR) or len(self.typed) == LONGEST_LINE:
            self.typed = ""

    def accept_line(self):
        text, self.typed = self.typed.strip(), ""
        self.print("\r")
        if numbered := re.fullmatch(r"([0-9]+) *(.*)", text):
            self.program[int(numbered[1])] = numbered[2]
            self.program = {number: line for number, line in self.program.items() if line}
        if numbered or not text:
            self.machine.pc = LABELS["main"]
        else:
            self._enter(None, text)

    def report_break(self):
        self.machine.store(KEY_COUNT, 0)
        self._report("BREAK")

    def carry_out_statement(self):
        try:
            if self.statements:
                self._carry_out(self.statements.pop(0).strip())
            elif self.line is None:
                self._end()
            else:
                self._go_past(self.line)
        except BasicError as error:
            self._report(f"?{error}  ERROR")

    def _carry_out(self, statement):
        keyword, rest = re.fullmatch(r"(PRINT|\?|POKE|SYS|GOTO|RUN|END|NEW|REM|) *(.*)", statement).groups()
        if keyword in ("PRINT", "?"):
            for item in re.findall(r'"[^"]*"?|[^";]+', rest):
                if item.strip():
                    self.print(item.strip('"') if item[0] == '"' else f"{self._number(item): .9g} ")
            self.print("" if rest.endswith(";") else "\r")
        elif keyword == "POKE":
            address, _, value = rest.partition(",")
            self.machine.write(self._integer(address, 0xFFFF), self._integer(value, 0xFF))
        elif keyword == "SYS":
            self.machine.store_word(0x14, self._integer(rest, 0xFFFF))
            self.machine.pc = LABELS["sys"]
        elif keyword in ("GOTO", "RUN"):
            if keyword == "RUN":
                self.machine.store(DIRECT_MODE, 0)
            first = self._integer(rest, 63999) if rest or keyword == "GOTO" else None
            if first is not None and first not in self.program:
                raise BasicError("UNDEF'D STATEMENT")
            self._go_past((first or 0) - 1)
        elif keyword == "REM":
            self.statements = []
        elif rest:
            raise BasicError("SYNTAX")
        elif keyword:
            self.program = {} if keyword == "NEW" else self.program
            self._end()

    def _enter(self, line, text):
        self.line, self.statements = line, re.findall(r'(?:"[^"]*"?|[^":])+', text)

    def _go_past(self, line):
        if later := [number for number in self.program if number > line]:
            self._enter(min(later), self.program[min(later)])
        else:
            self._end()

    def _end(self):
        self.machine.pc = LABELS["ready"]

    def _report(self, message):
        self.print(f"\r{message}" + ("" if self.line is None else f" IN {self.line}"))
        self._end()

    def _integer(self, text, largest):
        value = self._number(text)
        if not 0 <= value < largest + 1:
            raise BasicError("ILLEGAL QUANTITY")
        return int(value)

    def _number(self, text):
        try:
            return self._evaluate(ast.parse(re.sub(r"(?<![0-9.])0+(?=[0-9])", "", text.strip()), mode="eval").body)
        except SyntaxError:
            raise BasicError("SYNTAX") from None
        except ZeroDivisionError:
            raise BasicError("DIVISION BY ZERO") from None

    def _evaluate(self, node):
        match node:
            case ast.Constant(int() | float() as value):
                return value
            case ast.UnaryOp(ast.USub(), operand):
                return -self._evaluate(operand)
            case ast.BinOp(left, sign, right) if type(sign) in OPERATORS:
                return OPERATORS[type(sign)](self._evaluate(left), self._evaluate(right))
            case ast.Call(ast.Name("PEEK"), [address]):
                return self.machine.read(int(self._evaluate(address)) & 0xFFFF)
        raise BasicError("SYNTAX")
