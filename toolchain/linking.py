"""Turns the core's IR into a shared library for one system, with zig's compiler and linker."""

import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from toolchain.header import dispatchers, header
from toolchain.targets import Target
from toolchain.translate import WIDTH_MARK

_TUNING = {"x86_64_v4": "-prefer_256_bit"}  # lanes are 512 bits wide anyway


def zig(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "ziglang", *map(str, arguments)], check=True)


def link(ir: str, target: Target, library: Path, checked: bool) -> None:
    """A processor called "native" is this machine's."""
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as threads:
        scratch, shared = (
            Path(folder),
            ["cc", "-target", target.triple, "-fPIC", "-g0", "-fno-sanitize=all"],
        )

        def compile_for(processor: str) -> Path:
            source = scratch / f"{processor}.ll"
            source.write_text(ir.replace(WIDTH_MARK, f"_{processor}"), encoding="utf-8")
            options = [
                "-O2" if checked else "-O3",
                "-Wno-override-module",
                f"-mcpu={processor}{_TUNING.get(processor, '')}",
            ]
            zig(*shared, *options, "-c", source, "-o", source.with_suffix(".o"))
            return source.with_suffix(".o")

        objects = threads.map(compile_for, target.processors)
        (scratch / "glue.c").write_text(_glue(target, checked), encoding="utf-8")
        built = scratch / target.library
        options = ["-O2", "-shared", "-s", "-fvisibility=hidden", "-mcpu=baseline"]
        options += (
            [f"-Wl,-install_name,@rpath/{target.library}"] if "macos" in target.triple else []
        )
        zig(*shared, *options, scratch / "glue.c", *objects, "-o", built)
        library.parent.mkdir(parents=True, exist_ok=True)
        draft = library.with_suffix(".new")
        draft.write_bytes(built.read_bytes())
        draft.replace(library)


def _glue(target: Target, checked: bool) -> str:
    exported = (
        "__declspec(dllexport)"
        if "windows" in target.triple
        else '__attribute__((visibility("default")))'
    )
    return "\n".join(
        [
            f"#define TDG_API {exported}",
            f"#define TDG_WIDTHS {len(target.processors)}",
            "#define TDG_CHECKED" * checked,
            header(),
            Path(__file__).with_name("glue.c").read_text(encoding="utf-8"),
            dispatchers(list(target.processors)),
        ]
    )
