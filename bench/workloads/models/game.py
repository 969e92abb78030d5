"""game.s, with an object for each slot of its tables."""

from dataclasses import dataclass
from enum import IntEnum

from .frame import Frame

SHOTS = 8
OBJECTS = 32
FRAMES = 128
TOP = 16
FLOOR = 224
SHIP_Y = 208
HIDDEN = 255
SIZE = 12


class State(IntEnum):
    FREE = 0
    EXPLODING = 1
    SHOT = 2
    BONUS = 3
    DRIFTER = 4
    CHASER = 5


# State, health and downward speed.
ENEMY_KINDS = ((State.DRIFTER, 1, 127), (State.DRIFTER, 3, 70), (State.CHASER, 1, 120), (State.CHASER, 2, 90))


def signed(byte: int) -> int:
    return (byte + 128) % 256 - 128


@dataclass
class Thing:
    slot: int
    state: State = State.FREE
    x: float = 0
    y: float = HIDDEN
    x_speed: int = 0
    y_speed: int = 0
    timer: int = 0
    health: int = 0

    def release(self) -> None:
        self.state, self.y = State.FREE, HIDDEN

    def blow_up(self) -> None:
        self.state, self.timer = State.EXPLODING, 10

    def move(self) -> None:
        self.x = (self.x + self.x_speed / 64) % 256
        self.y += self.y_speed / 64
        if self.y >= FLOOR:
            self.release()

    def overlaps(self, x: float, y: float) -> bool:
        return abs(signed(int(self.x) - int(x))) < SIZE and abs(signed(int(self.y) - int(y))) < SIZE


class Game:
    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.order = [Thing(slot) for slot in range(OBJECTS)]
        # The game's loops count down.
        self.shots = self.order[:SHOTS][::-1]
        self.enemies = self.order[SHOTS:][::-1]
        self.ship_x = 128
        self.stick = self.score = self.damage = 0

    def steer(self, tick: int) -> None:
        if tick % 8 == 0:
            self.stick = self.frame.rand()
        if self.stick & 0x80 and self.ship_x >= 16:
            self.ship_x -= 3
        if self.stick & 0x40 and self.ship_x < 240:
            self.ship_x += 3
        shot = next((shot for shot in self.shots if shot.state == State.FREE), None)
        if tick % 4 == 0 and shot:
            shot.state, shot.x, shot.y = State.SHOT, self.ship_x, SHIP_Y

    def think(self, thing: Thing) -> None:
        match thing.state:
            case State.FREE:
                if thing.slot >= SHOTS and (roll := self.frame.rand()) < 32:
                    thing.state, thing.health, thing.y_speed = ENEMY_KINDS[roll % 4]
                    thing.x, thing.y, thing.x_speed = self.frame.rand(), TOP, signed(self.frame.rand())
            case State.EXPLODING:
                thing.timer -= 1
                if thing.timer == 0 and self.frame.rand() & 0x80:
                    thing.release()
                elif thing.timer == 0:
                    thing.state, thing.x_speed, thing.y_speed = State.BONUS, 0, 0
            case State.SHOT:
                thing.y -= 6
                if thing.y < TOP:
                    thing.release()
            case State.BONUS:
                thing.y_speed = min(thing.y_speed + 6, 120)
                thing.move()
            case State.DRIFTER:
                if (thing.x < 16 and thing.x_speed < 0) or (thing.x >= 240 and thing.x_speed >= 0):
                    thing.x_speed = ~thing.x_speed
                thing.move()
            case State.CHASER:
                speed = thing.x_speed + (5 if thing.x < self.ship_x else -5)
                if -128 <= speed <= 127:
                    thing.x_speed = speed
                thing.move()

    def hit_enemies(self, shot: Thing) -> None:
        for enemy in self.enemies:
            if enemy.state >= State.DRIFTER and enemy.overlaps(shot.x, shot.y):
                enemy.health -= 1
                if enemy.health == 0:
                    enemy.blow_up()
                    self.score += 25
                shot.release()
                return

    def hit_ship(self) -> None:
        for thing in self.enemies:
            if thing.state < State.BONUS or not thing.overlaps(self.ship_x, SHIP_Y):
                continue
            if thing.state == State.BONUS:
                thing.release()
                self.score += 100
            else:
                thing.blow_up()
                self.damage += 1

    def sprites(self, tick: int) -> list[int]:
        return [
            byte
            for thing in self.order
            if thing.state != State.FREE
            for byte in (int(thing.y), thing.state * 4 + tick // 4 % 4, thing.slot % 8, int(thing.x))
        ]

    def play(self, tick: int) -> None:
        self.steer(tick)
        for thing in self.enemies + self.shots:
            self.think(thing)
        for shot in self.shots:
            if shot.state == State.SHOT:
                self.hit_enemies(shot)
        self.hit_ship()
        self.order.sort(key=lambda thing: int(thing.y))
        if tick % 8 == 0:
            self.frame.mix(reversed(self.sprites(tick)))


def game(frame: Frame) -> None:
    session = Game(frame)
    for tick in range(FRAMES):
        session.play(tick)
    frame.mix([*session.score.to_bytes(2, "little"), session.damage])
