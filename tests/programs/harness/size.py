"""`run size`: each program's code size, against the figure that is kept for it."""

import json
from collections.abc import Sequence

from . import build, cache, suite
from .bench import text_bytes
from .build import Build
from .process import tool

RECORD = suite.HOME / "sizes.json"
# Another clang writes other IR, so then only a larger change can be laid at our door.
OTHER_CLANG_MARGIN = 0.01


def measure(case: Build, isel: str) -> int:
    with cache.scratch() as folder:
        objects = [folder / f"{index}.o" for index, _ in enumerate(case.units())]
        for unit, out in zip(case.units(), objects, strict=True):
            tool(build.compile_command(isel, "-O2", case.target, "obj", unit, out))
        return sum(map(text_bytes, objects))


def run(cases: Sequence[Build], isel: str, update: bool) -> int:
    record = json.loads(RECORD.read_text())
    clang = tool([build.CLANG, "-dumpversion"]).stdout.decode().strip()
    sizes = {str(case): measure(case, isel) for case in cases}
    if update:
        kept = record["bytes"] if clang == record["clang"] else {}
        RECORD.write_text(json.dumps({"clang": clang, "bytes": kept | sizes}, indent=2) + "\n")
        return 0
    margin = 0.0
    if clang != record["clang"]:
        margin = OTHER_CLANG_MARGIN
        print(f"the sizes are for clang {record['clang']}, so they may differ by {margin:.0%}")
    changed = 0
    for name, size in sizes.items():
        known = record["bytes"].get(name, 0)
        if abs(size - known) > margin * known:
            print(f"FAIL {name}: {size} bytes of code, not {known}; if that is meant, use --update")
            changed += 1
    print(f"{len(sizes) - changed} unchanged, {changed} changed")
    return 1 if changed else 0
