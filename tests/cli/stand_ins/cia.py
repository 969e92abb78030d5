"""A CIA's two timers and its interrupt register. Time is caught up on demand."""

START, ONE_SHOT, FORCE_LOAD = 0x01, 0x08, 0x10
CYCLES, UNDERFLOWS_OF_A = 0, 2
TIMER_A, TIMER_B = 0, 1
ICR = 13


class Cia:
    def __init__(self):
        self.plain = [0] * 16
        self.counts, self.latches, self.controls = [0xFFFF] * 2, [0xFFFF] * 2, [0, 0]
        self.counted_until = [0, 0]
        self.flags = self.mask = 0

    def interrupts(self):
        return bool(self.flags & self.mask)

    def catch_up(self, clock):
        underflows = 0
        for timer in (TIMER_A, TIMER_B):
            cycles = max(0, clock - self.counted_until[timer])
            self.counted_until[timer] += cycles
            underflows = self._count(timer, {CYCLES: cycles, UNDERFLOWS_OF_A: underflows}.get(self._source(timer), 0))

    def underflow_clocks(self):
        return [self.counted_until[t] + self.counts[t] + 1 for t in (TIMER_A, TIMER_B) if self._source(t) == CYCLES]

    def _source(self, timer):
        control = self.controls[timer]
        return control >> 5 & (3 if timer == TIMER_B else 1) if control & START else None

    def _count(self, timer, ticks):
        self.counts[timer] -= ticks
        if self.counts[timer] >= 0:
            return 0
        self.flags |= 1 << timer
        if self.controls[timer] & ONE_SHOT:
            self.controls[timer] &= ~START
            self.counts[timer] = self.latches[timer]
            return 1
        periods, self.counts[timer] = divmod(self.counts[timer], self.latches[timer] + 1)
        return -periods

    def read(self, register, side_effects):
        if 4 <= register <= 7:
            return self.counts[register // 2 - 2] >> 8 * (register & 1) & 0xFF
        if register == ICR:
            value = self.flags | 0x80 * self.interrupts()
            if side_effects:
                self.flags = 0
            return value
        if register < 2:
            return self.plain[register] | ~self.plain[register + 2] & 0xFF
        return self.controls[register - 14] if register > ICR else self.plain[register]

    def write(self, register, value, clock):
        if 4 <= register <= 7:
            timer, shift = register // 2 - 2, 8 * (register & 1)
            self.latches[timer] = self.latches[timer] & ~(0xFF << shift) | value << shift
            if shift and not self.controls[timer] & START:
                self.counts[timer] = self.latches[timer]
        elif register == ICR:
            self.mask = self.mask | value & 0x1F if value & 0x80 else self.mask & ~value
        elif register > ICR:
            timer = register - 14
            self.controls[timer] = value & ~FORCE_LOAD
            if value & FORCE_LOAD:
                # The load takes the place of one count.
                self.counts[timer], self.counted_until[timer] = self.latches[timer], clock + 1
        else:
            self.plain[register] = value
