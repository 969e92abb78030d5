"""Other people's test programs. The repositories are on GitHub, and the cycle counts are those of other emulators."""

from gate import Exec, Harness, OutsideFile, Program

DORMANN = "Klaus2m5/6502_65C02_functional_tests 7954e2d"
CHIPS_TEST = "floooh/chips-test fcec2ee"
INTERRUPT_PORT = (
    "the 64tass port in barryw/SixtyFiveXX 4c73f22, tests/SixtyFiveXX.Conformance/klaus/6502_interrupt_test.asm"
)
DECIMAL_PORT = "the ca65 port in amb5l/6502_65C02_functional_tests 6756997, ca65/6502_decimal_test.ca65"

FUNCTIONAL = OutsideFile(
    "6502_functional_test.bin",
    "fa12bfc761e6f9057e4cc01a665a7b800ff01ae91f598af1e39a1201d01953fd",
    f"{DORMANN}, bin_files/6502_functional_test.bin",
)
EXTENDED = OutsideFile(
    "65C02_extended_opcodes_test.bin",
    "10a2a07fa240666fa610c46accebe8d42b1000feef3aae619da15a8d152869b2",
    f"{DORMANN}, bin_files/65C02_extended_opcodes_test.bin",
)
EXTENDED_SYNERTEK = OutsideFile(
    "65c02.bin",
    "a62e46a6c75dd0e820fb9417edae57b0a73be37f2a0a3274469d605dedce0df2",
    "tom-seddon/b2 959a8ab, etc/6502_65C02_functional_tests/65c02.bin",
)
INTERRUPTS_NMOS = OutsideFile(
    "6502_interrupt_test.bin",
    "ecc829d494fd1f4b4262ac5c58e8cb3925f7aa7570ce815e9a3214b6f66a3c58",
    f"{INTERRUPT_PORT}, as a 64 KiB image",
)
INTERRUPTS_CMOS = OutsideFile(
    "65C02_interrupt_test.bin",
    "eed9a90831edf5cb32329e9345878f2b899a14546884c0a4ee449ed5314aa4ba",
    f"{INTERRUPT_PORT}, with D_clear = 1, as a 64 KiB image",
)
DECIMAL_NMOS = OutsideFile(
    "6502_decimal_test.bin",
    "03798ab778456cc350044fdbe28b4078278648892712b994cdbdda09018674e7",
    f"{DECIMAL_PORT}, only the code from $0200",
)
DECIMAL_CMOS = OutsideFile(
    "65C02_decimal_test.bin",
    "beaebd2c6ac9f4de940002d05004022584c0560e25202a64943c06d4c3ecee07",
    f"{DECIMAL_PORT}, with cputype = 1, only the code from $0200",
)
NESTEST = OutsideFile(
    "nestest.nes",
    "f67d55fd6b3cf0bad1cc85f1df0d739c65b53e79cecb7fea8f77ec0eadab0004",
    f"{CHIPS_TEST}, tests/nestest/nestest.nes",
)
NESTEST_LOG = OutsideFile(
    "nestest.log.txt",
    "23f22747ac4ba7cec2e7111230535ccaae252e3204ffb9791983205ac994ec07",
    f"{CHIPS_TEST}, tests/nestest/nestest.log.txt",
)
LORENZ = OutsideFile(
    "lorenz",
    "78a95616fc46b065ab02f57a185f627393abd8af40d38aac0b90e6547bcf9be4",
    f"{CHIPS_TEST}, the folder tests/testsuite-2.15/bin",
)


def dormann(cpu: str, success: int) -> Exec:
    return Exec(("--cpu", cpu, "--load-address", "0", "--start", "0x400", "--success", hex(success)))


OUTSIDE_PROGRAMS = [
    # The longest goes first, so that the others run beside it.
    Program(
        "outside/lorenz",
        (LORENZ,),
        Harness("6502", "lorenz"),
        3_352_103_216,
        "\n222 programs ran\n",
        output_is_tail=True,
    ),
    Program("outside/functional-6502", (FUNCTIONAL,), dormann("6502", 0x3469), 96_241_364),
    Program("outside/functional-65c02", (FUNCTIONAL,), dormann("wdc65c02", 0x3469), 96_561_321),
    Program("outside/extended-wdc", (EXTENDED,), dormann("wdc65c02", 0x24F1), 66_907_081),
    Program("outside/extended-rockwell", (EXTENDED,), dormann("r65c02", 0x24F1), 66_907_081),
    Program("outside/extended-synertek", (EXTENDED_SYNERTEK,), dormann("65sc02", 0x23F0), 66_834_626),
    # A real chip fails the last check, at $075C after 2,718 cycles, because an NMI takes over a BRK halfway. test65
    # takes interrupts only between instructions and so reaches the test's own end, for which no count is published.
    Program("outside/interrupts-6502", (INTERRUPTS_NMOS,), Harness("6502", "interrupts")),
    Program("outside/interrupts-65c02", (INTERRUPTS_CMOS,), Harness("wdc65c02", "interrupts"), 3_055),
    Program("outside/decimal-6502", (DECIMAL_NMOS,), Harness("6502", "decimal"), 53_953_825),
    Program("outside/decimal-65c02", (DECIMAL_CMOS,), Harness("wdc65c02", "decimal"), 56_640_801),
    Program("outside/nestest", (NESTEST,), Harness("2a03", "nestest"), 26_547),
    Program(
        "outside/nestest-log", (NESTEST, NESTEST_LOG), Harness("2a03", "nestest-log"), 26_547, "8991 lines match\n"
    ),
]
