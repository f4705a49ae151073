#!/usr/bin/env python3
"""Compile the kernels with isel, run them, and compare their results with the CPU's.

They run on the first GPU, through the driver's libcuda. With --emulate they run on emulator.py.
"""

import argparse
import ctypes
import random
import struct
import subprocess
import sys
from array import array
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import emulator


@dataclass
class Case:
    grid: emulator.Shape
    block: emulator.Shape
    arguments: list[emulator.Argument]
    expected: list[float]  # The last argument, afterwards. Inputs are chosen so that it is exact.


def numbers(count: int, limit: int) -> list[int]:
    return [random.randrange(-limit, limit) for _ in range(count)]


def saxpy() -> Case:
    x, y = numbers(300, 1000), numbers(300, 1000)
    scalars = [struct.pack("i", len(x)), struct.pack("f", 2.5)]
    expected = [2.5 * a + b for a, b in zip(x, y, strict=True)]
    return Case((2, 1, 1), (64, 1, 1), [*scalars, array("f", x), array("f", y)], expected)


def reduce() -> Case:
    values = numbers(300, 10**6)
    count = struct.pack("i", len(values))
    return Case((3, 1, 1), (128, 1, 1), [array("i", values), count, array("i", [0])], [sum(values)])


def matmul() -> Case:
    n = 13
    a, b = numbers(n * n, 100), numbers(n * n, 100)
    cells = [divmod(cell, n) for cell in range(n * n)]
    product: list[float] = [sum(a[i * n + k] * b[k * n + j] for k in range(n)) for i, j in cells]
    matrices = [array("f", a), array("f", b), array("f", [0] * n * n)]
    return Case((2, 2, 1), (8, 8, 1), [struct.pack("i", n), *matrices], product)


def histogram() -> Case:
    classes = [0, 1, 1, 2, 3, 5, -1, 7, 4, 4, 6, -1, 2, 0, 7, 3]
    data = random.randbytes(500)
    found = [classes[byte >> 4] for byte in data]
    inputs: list[emulator.Argument] = [array("B", data), struct.pack("q", len(data)), b"\1"]
    counts: list[float] = [found.count(each) for each in range(8)]
    return Case((3, 1, 1), (32, 1, 1), [*inputs, array("i", [0] * 8)], counts)


def medians() -> Case:
    width, rows = 11, [numbers(11, 1000) for _ in range(8)]
    expected: list[float] = []
    for row in rows:
        steps = sum(row[j] < row[i] for i in range(width) for j in range(i))
        expected += [max(row), steps, sorted(row, reverse=True)[width // 2] * 0.25]
    cells = array("i", [cell for row in rows for cell in row])
    options = struct.pack("hbd", width, 1, 0.25)
    return Case((2, 1, 1), (4, 1, 1), [cells, options, array("d", [0] * 24)], expected)


CASES: list[Callable[[], Case]] = [saxpy, reduce, matmul, histogram, medians]


class Gpu:
    def __init__(self) -> None:
        self.driver = ctypes.CDLL("libcuda.so.1")
        device, context = ctypes.c_int(), ctypes.c_void_p()
        self.call("cuInit", 0)
        self.call("cuDeviceGet", ctypes.byref(device), 0)
        self.call("cuDevicePrimaryCtxRetain", ctypes.byref(context), device)
        self.call("cuCtxSetCurrent", context)
        # The driver cannot work out how much stack a recursive function needs.
        self.call("cuCtxSetLimit", 0, ctypes.c_size_t(8192))

    def call(self, name: str, *arguments: object) -> None:
        if status := getattr(self.driver, name)(*arguments):
            raise OSError(f"{name} gave CUDA error {status}")

    def launch(self, ptx: str, name: str, case: Case) -> None:
        module, kernel = ctypes.c_void_p(), ctypes.c_void_p()
        self.call("cuModuleLoadData", ctypes.byref(module), ptx.encode())
        self.call("cuModuleGetFunction", ctypes.byref(kernel), module, name.encode())
        values, copies = [], []
        for argument in case.arguments:
            if isinstance(argument, array):
                start, count = argument.buffer_info()
                host, size = ctypes.c_void_p(start), ctypes.c_size_t(count * argument.itemsize)
                device = ctypes.c_uint64()
                self.call("cuMemAlloc_v2", ctypes.byref(device), size)
                self.call("cuMemcpyHtoD_v2", device, host, size)
                copies.append((host, device, size))
                argument = bytes(device)
            values.append(ctypes.create_string_buffer(argument))
        pointers = (ctypes.c_void_p * len(values))(*map(ctypes.addressof, values))
        self.call("cuLaunchKernel", kernel, *case.grid, *case.block, 0, None, pointers, None)
        self.call("cuCtxSynchronize")
        for host, device, size in copies:
            self.call("cuMemcpyDtoH_v2", host, device, size)
            self.call("cuMemFree_v2", device)


def emulate(ptx: str, name: str, case: Case) -> None:
    emulator.Machine(ptx).launch(name, case.grid, case.block, case.arguments)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--isel", default="isel", help="the compiler's command")
    parser.add_argument("--ptx", type=Path, help="a folder of NAME.ptx to run, already compiled")
    parser.add_argument("--emulate", action="store_true")
    options = parser.parse_args()
    try:
        launch = emulate if options.emulate else Gpu().launch
    except OSError as error:
        sys.exit(f"no GPU can be used: {error}")
    failures = 0
    for make in CASES:
        random.seed(1)
        name, case = make.__name__, make()
        if options.ptx:
            ptx = (options.ptx / f"{name}.ptx").read_text()
        else:
            source = Path(__file__).parent / "kernels" / f"{name}.ll"
            ptx = subprocess.check_output([options.isel, source, "-o", "-"], text=True)
        launch(ptx, name, case)
        is_right = list(case.arguments[-1]) == case.expected
        print(name, "passed" if is_right else "FAILED")
        failures += not is_right
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
