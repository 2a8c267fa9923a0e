"""Seeded random traces in the text form, with all that they hold known beforehand.

Times are coarse, so that many events share an instant with each other and with the edges of a cut.
"""

import random
from dataclasses import dataclass

LENGTH = 200
VALUES = ("alpha", "beta", "gamma", "delta")


@dataclass(frozen=True)
class Item:
    """A state, a point, a reading or a message. A reading's count covers `since` to `time`."""

    kind: str
    container: str
    channel: str
    time: int
    value: str | None = None
    duration: int | None = None
    number: int | None = None
    size: int | None = None
    since: int | None = None


class RandomTrace:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.items: list[Item] = []
        self.lines: list[tuple[int, str, str]] = []
        self.threads = [f"t{i}" for i in range(self.random.randint(2, 4))]
        for thread in self.threads:
            self._add_stack(thread, 0, LENGTH, depth=0)
            self._add_sets(thread)
            self._add_intervals(thread, 0, LENGTH, depth=0)
            self._add_readings(thread)
        self._add_messages()

    def _times(self, begin: int, end: int, most: int) -> list[int]:
        return sorted(self.random.randrange(begin, end + 1, 5) for _ in range(self.random.randint(0, most)))

    def _line(self, time: int, thread: str, *columns: object) -> None:
        self.lines.append((time, thread, "\t".join(map(str, columns))))

    def _state(self, thread: str, channel: str, begin: int, end: int) -> str:
        value = self.random.choice(VALUES)
        self.items.append(Item("state", thread, channel, begin, value, end - begin))
        return value

    def _add_stack(self, thread: str, begin: int, end: int, depth: int) -> None:
        times = self._times(begin, end, 8 - 2 * depth)
        for first, last in zip(times[::2], times[1::2]):
            value = self._state(thread, "stack", first, last)
            self._line(first, thread, "push", "stack", value)
            self._add_stack(thread, first, last, depth + 1)
            self._line(last, thread, "pop", "stack", self.random.choice((value, "-")))

    def _add_sets(self, thread: str) -> None:
        times = self._times(0, LENGTH, 6)
        for first, last in zip(times, times[1:] + [LENGTH]):
            if self.random.random() < 0.2:
                self._line(first, thread, "reset", "flat", "-")
            else:
                self._line(first, thread, "set", "flat", self._state(thread, "flat", first, last))

    def _add_intervals(self, thread: str, begin: int, end: int, depth: int) -> None:
        times = self._times(begin, end, 6 - 3 * depth)
        for first, last in zip(times[::2], times[1::2]):
            if 0 < last - first < end - begin:
                self._add_intervals(thread, first, last, depth + 1)
                self._line(first, thread, "interval", "spans", self._state(thread, "spans", first, last), last)

    def _add_readings(self, thread: str) -> None:
        since = None
        for time in sorted(set(self._times(0, LENGTH, 8))):
            counts = {name: self.random.randrange(10**6) for name in ("cycles", "loads")}
            self.items += [Item("counter", thread, name, time, number=n, since=since) for name, n in counts.items()]
            self._line(time, thread, "sample", *(f"{name}={n}" for name, n in counts.items()))
            since = time
        level = 0
        for time in self._times(0, LENGTH, 5):
            step = self.random.randint(1, 9)
            level += step
            self.items.append(Item("gauge", thread, "level", time, number=level))
            self._line(time, thread, "sample", f"level+={step}")
        for time in self._times(0, LENGTH, 4):
            value = self.random.choice(VALUES)
            self.items.append(Item("event", thread, "marks", time, value))
            self._line(time, thread, "point", "marks", value, "-")

    def _add_messages(self) -> None:
        """All from one thread to another share a key, so only their order pairs them."""
        for key, (sender, receiver) in enumerate(zip(self.threads, self.threads[1:] + self.threads[:1])):
            arrival = 0
            for time in self._times(0, LENGTH, 6):
                arrival = min(max(arrival, time + self.random.randrange(0, 40, 5)), LENGTH)
                size = self.random.randint(1, 1000)
                self.items.append(Item("link", sender, "links", time, duration=arrival - time, size=size))
                self._line(time, sender, "send", "links", "-", "-", size, 0, key, 0)
                self._line(arrival, receiver, "receive", "links", "-", "-", 0, 0, key, 0)

    def _definitions(self) -> list[str]:
        rows = [f"trace\tstart=0\tend={LENGTH}"]
        rows += [f"container\t{thread}\trole=thread" for thread in self.threads]
        rows += ["state\tstack\tpriority=3\toutside=running", "state\tflat\tpriority=2", "state\tspans\tpriority=1"]
        rows += ["counter\tcycles", "counter\tloads", "gauge\tlevel", "event\tmarks", "link\tlinks"]
        return [f"#{number:08}\t{row}" for number, row in enumerate(rows, 1)]

    def text(self, order: str) -> bytes:
        """In order of "time", of "thread", or "shuffled". One thread's events of an instant stay together."""
        instants = sorted({(time, thread) for time, thread, _ in self.lines})
        if order == "thread":
            instants.sort(key=lambda instant: instant[1])
        elif order == "shuffled":
            self.random.shuffle(instants)
        events = [
            f"{time}\t{thread}\t{turn:02}\t{rest}"
            for time, thread in instants
            for turn, rest in enumerate(line[2] for line in self.lines if line[:2] == (time, thread))
        ]
        return "\n".join(["# travert text 1", *self._definitions(), *events, "#end", ""]).encode()
