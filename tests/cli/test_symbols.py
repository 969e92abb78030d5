"""`test65 symbols` on a small sample of each format, and the rules for matching names."""

import json

from harness import Case, suite

# Each says that `draw` is at $C010. COMMENT stands where the format can hold free text.
SAMPLES = {
    "ld65": (
        'version\tmajor=2,minor=0\nfile\tid=0,name="COMMENT.s"\nscope\tid=0,name=""\n'
        'sym\tid=0,name="draw",scope=0,val=0xC010,type=lab\nsym\tid=1,name="STEP",scope=0,val=0xFFFFFFFE,type=equ\n',
        {"STEP": -2},
    ),
    "old ld65": ('file\t"COMMENT.s"\nsym\t"draw",value=0x0000C010,addrsize=absolute,type=label\n', {}),
    "KickAssembler": (
        "// COMMENT\n.label draw=$c010 {\n.label next=$c012\n}\n.label MASK=$fffffffe\n",
        {"draw.next": 0xC012, "MASK": 0xFFFFFFFE},
    ),
    "KickAssembler debug": (
        '<C64debugger version="1.0">\n <Sources values="INDEX,FILE">\n  0,C:\\COMMENT\\a, b.asm\n </Sources>\n'
        ' <Segment name="Default" dest="" values="START,END,FILE_IDX,LINE1,COL1,LINE2,COL2">\n  <Block name="A">\n'
        "   $c010,$c011,0,7,1,7,3\n  </Block>\n </Segment>\n"
        ' <Labels values="SEGMENT,ADDRESS,NAME,START">\n  Default,$c010,draw,1\n </Labels>\n</C64debugger>\n',
        {},
    ),
    "VICE": (
        "; COMMENT\nbreak c010\nal C:c010 .draw\nal C:fffffffe .STEP\nal $c012 .draw:next\n",
        {"STEP": -2, "draw.next": 0xC012},
    ),
    "Prog8": ("al c010 .p8b_main:p8s_draw\n; COMMENT\n", None),
    "ACME": ("\tdraw\t= $c010\t; COMMENT\n\tHALF\t= 0.50\n\tSTEP\t= $fffffffe\t; unused\n", {"STEP": -2}),
    "64tass": (
        'draw\t\t= $c010\nTITLE\t\t= "COMMENT = $12"\nLIVES\t\t= 10\nSTEP\t\t:= -2\n',
        {"LIVES": 10, "STEP": -2},
    ),
    "64tass dump": ("COMMENT.asm:4:1: draw = $c010\nC:\\a.asm:5:1: draw._next = $c012\n", {"draw._next": 0xC012}),
    "NESASM": ("; COMMENT.asm\ndraw                             = $C010\n", {}),
    "dasm": (
        "--- Symbol List (sorted by symbol)\n2.next   c012   (R )\ndraw     c010\nSTEP     fffffffffffffffe\n"
        'TITLE    6869   str   "COMMENT"\nmissing  0000 ????  (R )\n--- End of Symbol List.\n',
        {"2.next": 0xC012, "STEP": -2},
    ),
    "FCEUX": ("$C010/04#draw#COMMENT\n\\and more\n$C012#.next (draw)#\n$C014##no name\n", {"draw.next": 0xC012}),
    "Mesen": (
        "NesPrgRom:0010-0013:draw:COMMENT\nR:00FD:score\nS:0002:saved\nP:0020::no name\nNesChrRom:0000:tiles\n",
        {"score": 0xFD, "saved": 0x6002},
    ),
    "MADS": ("mads 2.1.0 COMMENT\nLabel table:\n00\tC010\tdraw\nFFF9\tFFFFFFFE\tSTEP\n", {"STEP": -2}),
    "vasm": (
        'Sections:\n00: "org" (C010-C011)\n\nSource: "a.s"\n00:C010 60      \t     7: draw: rts ; COMMENT\n\n'
        "Symbols by name:\ndraw     A:C010\nLIVES    E:000A\n\nSymbols by value:\n000A LIVES\nC010 draw\n",
        {"LIVES": 10},
    ),
    "BeebAsm": ("Saving file 'COMMENT'\n[{'.draw':49168L,'.draw.next':49170L}]\n", {"draw.next": 0xC012}),
    "Merlin32": (
        "------+------\n Line | # File  Line | Line Type | MX | Reloc | Size | Address Object Code | Source Code\n"
        "    1 |  1 a.s     7 | Code      | 11 |       |    1 | 00/C010 : 60        | draw rts ; COMMENT\n\n"
        "Symbol Table - Numerical Order\n\n  Equates:\n    STEP = -2\n\n  Labels:\n    draw = $C010\n",
        {"STEP": -2},
    ),
    "old Merlin32": (
        "------+------\n Line | # File  Line | Line Type | MX | Reloc | Size | Address Object Code | Source Code\n"
        "    1 |  1 a.s     6 | Equivalence | 11 |     |    0 | 00/8000             | LIVES equ $A\n"
        "    2 |  1 a.s     7 | Code      | 11 |       |    1 | 00/C010 : 60        | draw rts ; COMMENT\n",
        {"LIVES": 10},
    ),
    "OSDK": ("c010 draw\n; COMMENT\n0050 score\n", {"score": 0x50}),
    "Oscar64": (
        '{\t"memory": [{"name": "draw", "xname": "draw(i16,u8)", "start": 49168, "end": 49170, "source": "COMMENT"}],\n'
        '"functions": [{"name": "draw", "lines": [{"start": 49168, "end": 49169, "source": "a.c", "line": 7}]}],\n'
        '"types": [{"name": "", "type": "ptr", eid: 1}]}\n',
        {},
    ),
    "WLA-DX": (
        "; COMMENT\n[labels]\n00:c010 draw\n00:c012 draw@next\n\n[definitions]\nfffffffe STEP\n\n"
        "[source files v2]\n0001:0001 00000000 a.s\n\n[addr-to-line mapping v2]\n"
        "00000010 00:0010 c010 0001:0001:00000007\n",
        {"draw.next": 0xC012, "STEP": -2},
    ),
    "xa": ("draw, 0xc010, 0, 0x0000\n    COMMENT.a65 3 4\nnext, 0xc012, 2, 0x0000\n", {"block2.next": 0xC012}),
}
SOURCE_LINES = {
    "KickAssembler debug": "a, b.asm:7",
    "vasm": "a.s:7",
    "Merlin32": "a.s:7",
    "Oscar64": "a.c:7",
    "WLA-DX": "a.s:7",
}


def as_people_save_it(text):
    plain = text.replace("COMMENT", "note")
    return {
        "plain": plain.encode(),
        "CRLF": plain.replace("\n", "\r\n").encode(),
        "CR": plain.replace("\n", "\r").encode(),
        "BOM": plain.encode("utf-8-sig"),
        "UTF-8": text.replace("COMMENT", "größe→点").encode(),
        "Latin-1": text.replace("COMMENT", "größe").encode("latin-1"),
        "no last line break": plain.rstrip("\n").encode(),
    }


class Formats(Case):
    def test_each_format_gives_the_same_however_it_is_saved(self):
        for name, (text, others) in SAMPLES.items():
            expected = (
                {"main.draw": 0xC010, "p8b_main.p8s_draw": 0xC010} if others is None else {"draw": 0xC010, **others}
            )
            for form, contents in as_people_save_it(text).items():
                with self.subTest(name, form=form):
                    self.write("file", contents)
                    self.run_test65("symbols", "file", "--json", "all.json")
                    self.assertEqual(json.loads(self.read("all.json")), expected)

    def test_a_fault_is_placed_on_its_source_line(self):
        self.write(
            "s.6502", suite('test("t", "") { $c010 = $02  jsr([draw], stop_on_rts = true) }', head='symbols("file")')
        )
        for name, place in SOURCE_LINES.items():
            for form, contents in as_people_save_it(SAMPLES[name][0]).items():
                with self.subTest(name, form=form):
                    self.write("file", contents)
                    self.assertIn(place, self.run_test65("s.6502", status=1))

    def test_damage_is_reported_with_its_line(self):
        for text in [
            "al C:c010 .draw\nal C:c0",
            "--- Symbol List\ndraw c010\n",
            "$C010#draw#\n$C0",
            "P:0010:draw\nP:00",
            "draw, 0xc010, 0, 0x0000\nnext, 0x",
            "[labels]\n00:c010",
            "\n[{'draw':491",
            '{"memory": [\n{"name": "dr',
            '<C64debugger version="1.0">\n<Labels values="SEGMENT,ADDRESS,NAME">\n',
        ]:
            with self.subTest(text):
                self.write("file", text)
                self.assertIn("file:2: expected", self.run_test65("symbols", "file", status=2))

    def test_a_useless_file_is_refused_with_the_option_that_helps(self):
        for contents, cause, option in [
            (b"", "is empty", "ca65 -g"),
            (b"version\tmajor=2,minor=0\n", "has no symbols", "ca65 -g"),
            (b"\x00\xc0\x60", "is binary", "acme -l"),
            (b"lives = 3\n  lda #lives\n  rts\n", "is not a symbol file", "ld65 --dbgfile"),
        ]:
            with self.subTest(cause):
                self.write("file", contents)
                output = self.run_test65("symbols", "file", status=2)
                self.assertIn(cause, output)
                self.assertIn(option, output)


class Names(Case):
    def ask(self, text, *names, status=0):
        self.write("file", text)
        return self.run_test65("symbols", "file", *names, status=status)

    def test_names_are_printed_as_asked(self):
        self.assertEqual(self.ask("a.b = 5\nc = -2\n", "c", "b"), "c = -2\nb = $0005\n")

    def test_c_names_need_no_underscore_but_an_exact_name_wins(self):
        labels = "al 000001 ._add\nal 000002 ._sub\nal 000003 .sub\n"
        self.assertEqual(self.ask(labels, "add", "sub"), "add = $0001\nsub = $0003\n")

    def test_case_is_ignored_only_where_the_toolchain_ignores_it(self):
        self.assertEqual(self.ask("mads 2\nLabel table:\n00\t0001\tA.DRAW\n", "a.Draw"), "a.Draw = $0001\n")
        self.assertEqual(self.ask("DRAW\t= 1\n", "draw"), "draw = $0001\n")
        self.assertIn("did you mean `DRAW`", self.ask("al 000001 .DRAW\n", "draw", status=2))

    def test_two_values_are_ambiguous(self):
        labels = "al 000001 .loop\nal 000002 .loop\nal 000003 .main\nal 000003 .main\n"
        self.assertIn("could be `loop` ($0001), `loop` ($0002)", self.ask(labels, "loop", status=2))
        self.assertIn("leaves out 1 name", self.ask(labels, "--json", "all.json"))
        self.assertEqual(json.loads(self.read("all.json")), {"main": 3})

    def test_one_address_in_two_banks_is_ambiguous(self):
        labels = "[labels]\n01:8000 a@init\n02:8000 b@init\n"
        self.assertIn("ambiguous between 2 banks", self.ask(labels, "init", status=2))
        self.assertEqual(self.ask(labels, "b.init"), "b.init = $8000\n")

    def test_the_files_of_two_fceux_banks_do_not_replace_each_other(self):
        self.write("game.nes.0.nl", "$8000#init#\n")
        self.write("game.nes.A.nl", "$8000#init#\n")
        head = 'symbols("game.nes.0.nl") symbols("game.nes.A.nl")'
        self.write("s.6502", suite('test("t", "") { a = peekbyte([init]) }', head=head))
        self.assertIn("at $28000 in the ROM", self.run_test65("s.6502", status=2))

    def test_an_assumed_address_comes_with_a_warning(self):
        self.assertIn("warning: the file has only offsets", self.ask("P:0010:draw\n", "draw"))
