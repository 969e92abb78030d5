"""sprawl.s: draws the same steps as its macros do, and carries out what each means."""

from dataclasses import dataclass
from functools import reduce
from operator import xor

from .frame import Frame

SCENES = 48
STEPS_PER_SCENE = 8 * 5
HELPERS = 128
STEPS_PER_HELPER = 3
TABLES = 16
TABLE_SIZE = 64
VARIABLES = 96
VISITS = 240
PLAIN_KINDS = 10
ALL_KINDS = 12

Step = tuple[int, ...]


class Program:
    def __init__(self) -> None:
        self.seed = 6502
        self.helpers = [self.steps(STEPS_PER_HELPER, PLAIN_KINDS) for _ in range(HELPERS)]
        self.scenes = [self.steps(STEPS_PER_SCENE, ALL_KINDS) for _ in range(SCENES)]
        self.tables = [[self.draw(256) for _ in range(TABLE_SIZE)] for _ in range(TABLES)]

    def draw(self, limit: int) -> int:
        self.seed = self.seed * 16807 % 65537
        return self.seed % limit

    def steps(self, count: int, kinds: int) -> list[Step]:
        return [tuple(map(self.draw, (kinds, VARIABLES, VARIABLES, 256, 252))) for _ in range(count)]


@dataclass
class Game:
    program: Program
    world: bytearray
    variables: bytearray

    def run(self, steps: list[Step]) -> None:
        for step in steps:
            self.take(*step)

    def take(self, kind: int, first: int, second: int, value: int, place: int) -> None:
        world, variables = self.world, self.variables
        given, found = variables[first], world[place]
        match kind:
            case 0:
                variables[second] = (given + found) % 256
            case 1:
                carry, variables[first] = divmod(given + value, 256)
                variables[second] = (variables[second] + carry) % 256
            case 2 if given >= value:
                world[place] ^= given
            case 3:
                variables[second] ^= self.program.tables[value % TABLES][given % TABLE_SIZE]
            case 4:
                world[given] = (world[given] - variables[second]) % 256
            case 5 if given < 128:
                world[place] = (found + 1) % 256
            case 5:
                variables[second] = (variables[second] - 1) % 256
            case 6:
                variables[first] = (given * 2 + found // 128) % 256
                variables[second] ^= found * 2 % 256
            case 7:
                variables[second] = world[given] ^ value
            case 8:
                variables[second] = reduce(xor, world[place : place + 2 + value % 3], given)
            case 9:
                variables[second] = found - given if found >= given else given - found - 1
            case 10 if given >> value % 8 & 1:
                self.run(self.program.helpers[place % HELPERS])
            case 11:
                variables[first] = value
                self.run(self.program.helpers[place % HELPERS])


def sprawl(frame: Frame) -> None:
    game = Game(Program(), bytearray(frame.random_bytes(256)), bytearray(frame.random_bytes(VARIABLES)))
    for _ in range(VISITS):
        while (scene := frame.rand() % 64) >= SCENES:
            pass
        game.run(game.program.scenes[scene])
    frame.mix(game.world + game.variables)
