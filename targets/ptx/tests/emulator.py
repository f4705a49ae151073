"""Runs the part of PTX that the kernels need, from its text, so that tests need no GPU.

It shares nothing with the description. Anything that it does not know is an error, and so is a
misaligned access, or one outside its address space.
"""

import itertools
import operator
import re
import struct
from array import array
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeAlias

Shape: TypeAlias = tuple[int, int, int]
# Bytes are passed by value. An array is copied to the device and back, and its address is passed.
Argument: TypeAlias = "bytes | array[Any]"

SPACES = ["global", "const", "shared", "local"]
WINDOW = 1 << 40  # A generic address is this times one more than its space's index, plus an offset.
FLOATS = {"f16": "e", "f32": "f", "f64": "d"}
TYPE = re.compile(r"[bsuf]\d+|pred")
VARIABLE = re.compile(
    r"\.(\w+) (?:\.align (\d+) )?\.[bu](\d+) ([\w$]+)(?:\[(\d+)\])?(?: = \{(.*)\})?"
)
FUNCTION = re.compile(
    r"^[^\n;]*\.(?:func|entry) (?:\(.*?\) )?([\w$]+)\([^;{]*\{\n((?s:.*?))^\}", re.MULTILINE
)
ORDERS = {name: getattr(operator, name) for name in ["eq", "ne", "lt", "le", "gt", "ge"]}


def quotient(a: Any, b: Any) -> Any:
    return a / b if isinstance(a, float) else abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": quotient,
    "rem": lambda a, b: a - b * quotient(a, b),
    "mad": lambda a, b, c: a * b + c,
    "fma": lambda a, b, c: a * b + c,
    "min": min,
    "max": max,
    "neg": operator.neg,
    "abs": abs,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "not": operator.invert,
    "mov": lambda a: a,
    "exch": lambda _, b: b,
    "cas": lambda a, b, c: c if a == b else a,
    "selp": lambda a, b, p: a if p else b,
    "popc": int.bit_count,
    "bfi": lambda a, b, at, n: b & ~(2**n - 1 << at) | (a & 2**n - 1) << at,
    "prmt": lambda a, b, c: sum(
        ((b << 32 | a) >> 8 * (c >> 4 * i & 7) & 255) << 8 * i for i in range(4)
    ),
}


def width(kind: str) -> int:
    return 1 if kind == "pred" else int(kind[1:])


def decode(bits: int, kind: str) -> Any:
    size = width(kind)
    bits %= 1 << size
    if kind in FLOATS:
        return struct.unpack(FLOATS[kind], bits.to_bytes(size // 8, "little"))[0]
    return bits - (bits >> size - 1 << size) if kind[0] == "s" else bits


def encode(value: Any, kind: str) -> int:
    """A signed result stays negative, so that it fills a wider register."""
    if kind in FLOATS:
        return int.from_bytes(struct.pack(FLOATS[kind], value), "little")
    return int(decode(int(value), kind))


def compute(words: list[str], inputs: list[int]) -> int:
    name, kinds = words[0], [word for word in words if TYPE.fullmatch(word)]
    kind, size = kinds[0], width(kinds[0])
    values = [decode(bits, kinds[-1]) for bits in inputs]
    if name == "setp":
        order, unordered = words[1], any(value != value for value in values)  # noqa: PLR0124
        holds = order in ("nan", order[:2] + "u") if unordered else order == "num"
        if not unordered and order[:2] in ORDERS:
            holds = ORDERS[order[:2]](*values[:2])
        return int(holds and ("and" not in words or inputs[2] & 1))
    if (
        name == "cvt"
        and kind[0] + kinds[1][0] != "ff"
        or words[:2] in (["cvt", kind], ["cvt", "rn"])
    ):
        return encode(values[0], kind)
    if name in ("shl", "shr"):
        amount = min(decode(inputs[1], "u32"), size)
        return encode(values[0] << amount if name == "shl" else values[0] >> amount, kind)
    if name == "shf":
        pair, amount = values[1] << 32 | values[0], values[2] % 32
        return encode(pair << amount >> 32 if "l" in words else pair >> amount, kind)
    if name == "clz":
        return size - int(values[0]).bit_length()
    if name == "brev":
        return int(f"{values[0]:0{size}b}"[::-1], 2)
    result = OPERATIONS[name](*values)
    return result if "wide" in words else encode(result >> size if "hi" in words else result, kind)


@dataclass
class Thread:
    special: dict[str, int]
    local: bytearray = field(default_factory=bytearray)
    # The values of a warp's shuffle, by lane.
    warp: dict[int, int] = field(default_factory=dict)


class Machine:
    def __init__(self, text: str) -> None:
        self.memory = {space: bytearray(16) for space in SPACES[:3]}
        self.functions = {
            name: [line.strip().rstrip(";") for line in body.splitlines() if line]
            for name, body in FUNCTION.findall(text)
        }
        self.symbols = {name: index + 1 for index, name in enumerate(self.functions)}
        self.spaces: dict[str, str] = {}
        for space, align, bits, name, count, values in VARIABLE.findall(FUNCTION.sub("", text)):
            if space != "param":
                size, numbers = int(bits) // 8, [self.value(v, {}) for v in values.split(", ") if v]
                data = b"".join(number.to_bytes(size, "little") for number in numbers)
                data = data.ljust(size * int(count), b"\0")
                self.symbols[name], self.spaces[name] = (
                    place(self.memory[space], data, int(align)),
                    space,
                )

    def value(self, text: str, names: dict[str, int]) -> int:
        if "+" in text:
            return sum(self.value(term, names) for term in text.split("+"))
        if text.startswith("generic("):
            return self.symbols[text[8:-1]] + window(self.spaces[text[8:-1]])
        if text[0] in "-0123456789":
            # 0f and 0d start the bits of a float, in hexadecimal.
            return int(re.sub("^0[fd]", "0x", text), 0)
        # What was never set is undefined.
        return (
            names.get(text, 0x5A5A5A5A5A5A5A5A) if text[0] == "%" else (names | self.symbols)[text]
        )

    def launch(self, name: str, grid: Shape, block: Shape, arguments: list[Argument]) -> None:
        heap, parameters, copies = self.memory["global"], {}, []
        for index, argument in enumerate(arguments):
            if isinstance(argument, array):
                copies.append((memoryview(argument).cast("B"), place(heap, bytes(argument), 256)))
                argument = struct.pack("Q", window("global") + copies[-1][1])
            parameters[f"$in{index}"] = bytearray(argument)
        for where in points(grid):
            self.memory["shared"][:] = b"\x5a" * len(self.memory["shared"])
            running: list[Iterator[str]] = []
            warps: dict[int, dict[int, int]] = {}
            for number, own in enumerate(points(block)):
                groups = {"tid": own, "ntid": block, "ctaid": where, "nctaid": grid}
                special = {
                    f"%{g}.{a}": v for g, p in groups.items() for a, v in zip("xyz", p, strict=True)
                }
                thread = Thread(
                    special | {"%laneid": number % 32}, warp=warps.setdefault(number // 32, {})
                )
                running.append(self.run(name, parameters, thread))
            while running:
                running = run_to_barrier(running)
        for view, start in copies:
            view[:] = heap[start : start + len(view)]

    def run(self, name: str, parameters: dict[str, bytearray], thread: Thread) -> Iterator[str]:
        """Yields at each barrier and shuffle."""
        lines, names, at, stack = self.functions[name], dict(thread.special), 0, len(thread.local)
        while (line := lines[at]) != "ret":
            at += 1
            if guard := re.match(r"@(!?)(\S+) ", line):
                if names[guard[2]] & 1 == bool(guard[1]):
                    continue
                line = line[guard.end() :]
            head, _, rest = line.partition(" ")
            words, operands = head.split("."), re.findall(r"[^\s,()\[\]]+", rest)
            if head in (".local", ".param") and (declared := VARIABLE.match(line)):
                room = bytearray(b"\x5a" * (int(declared[3]) // 8 * int(declared[5] or 1)))
                if head == ".param":
                    parameters = parameters | {declared[4]: room}
                else:
                    names[declared[4]] = place(thread.local, bytes(room), int(declared[2]))
            elif words[0] in ("", "{", "}", "fence") or head.endswith(":"):
                pass
            elif words[0] == "bra":
                labels = [index for index, text in enumerate(lines) if text == f"{rest}:"]
                at = min(labels, key=lambda label: (label > at, abs(label - at)))
            elif words[0] == "call":
                callee = self.value(operands[rest[0] == "("], names)
                passed = {
                    name.replace("out", "in"): parameters[name]
                    for name in operands
                    if "$out" in name
                }
                passed["$result"] = parameters.get("$returned", bytearray())
                yield from self.run(list(self.functions)[callee - 1], passed, thread)
            elif line == "bar.sync 0":
                yield "barrier"
            elif head == "shfl.sync.down.b32":
                value, distance, last = (self.value(text, names) for text in operands[1:4])
                lane = names["%laneid"]
                thread.warp[lane] = value
                yield "shuffle"
                names[operands[0]] = (
                    thread.warp[lane + distance] if lane + distance <= last else value
                )
                yield "shuffle"
            elif words[0] in ("ld", "st", "atom"):
                self.access(words, operands, names, parameters, thread)
            elif words[0] == "cvta":
                offset = window(words[-2]) * (-1 if "to" in words else 1)
                names[operands[0]] = self.value(operands[1], names) + offset
            else:
                names[operands[0]] = compute(
                    words, [self.value(text, names) for text in operands[1:]]
                )
        del thread.local[stack:]

    def access(
        self,
        words: list[str],
        operands: list[str],
        names: dict[str, int],
        parameters: dict[str, bytearray],
        thread: Thread,
    ) -> None:
        kind, size, text = words[-1], width(words[-1]) // 8, operands[words[0] != "st"]
        if "param" in words:
            name, _, offset = text.partition("+")
            memory, at = parameters[name], int(offset or 0)
        else:
            address = self.value(text, names) + sum(
                window(word) for word in words if word in SPACES
            )
            space, at = divmod(address % 2**64 - WINDOW, WINDOW)
            memory = (self.memory | {"local": thread.local})[dict(enumerate(SPACES))[space]]
        if at % size or at + size > len(memory):
            raise ValueError(f"{'.'.join(words)} is misaligned or out of bounds, at {at}")
        old = int.from_bytes(memory[at : at + size], "little")
        if words[0] == "st":
            new = self.value(operands[1], names)
        else:
            inputs = [self.value(operand, names) for operand in operands[2:]]
            new = compute(words[-2:], [old, *inputs]) if words[0] == "atom" else old
            names[operands[0]] = decode(old, kind)
        memory[at : at + size] = (new % 256**size).to_bytes(size, "little")


def run_to_barrier(threads: list[Iterator[str]]) -> list[Iterator[str]]:
    """Those that have not ended."""
    waiting = []
    while threads:
        stops = [(thread, next(thread, "end")) for thread in threads]
        waiting += [thread for thread, stop in stops if stop == "barrier"]
        threads = [thread for thread, stop in stops if stop == "shuffle"]
    return waiting


def window(space: str) -> int:
    return (SPACES.index(space) + 1) * WINDOW


def place(memory: bytearray, data: bytes, align: int) -> int:
    memory += bytes(-len(memory) % align) + data
    return len(memory) - len(data)


def points(shape: Shape) -> Iterator[Shape]:
    return ((x, y, z) for z, y, x in itertools.product(*map(range, reversed(shape))))
