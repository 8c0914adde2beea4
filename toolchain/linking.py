"""Turns the core's IR into a shared library for one system, with zig's compiler and linker."""

import subprocess
import sys
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from toolchain.bindings import godot_methods
from toolchain.header import dispatchers, header
from toolchain.targets import Target
from toolchain.translate import WIDTH_MARK

_TUNING = {"x86_64_v4": "-prefer_256_bit"}  # use AVX-512's full width, which 16 lanes fill
# What the core may call on Android. Anything else fails the link.
_BIONIC = {
    "libc.so": "calloc clock_gettime free memcpy memmove memset",
    "libm.so": "acos atan2 cos exp exp2 fmod hypot log log2 pow sin sincos",
}
# Newer phones have pages of 16 KB, and refuse a library that is laid out for smaller ones.
_ANDROID_RULES = "-z max-page-size=16384 -z common-page-size=16384 -z now -z defs --build-id"


def zig(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "ziglang", *map(str, arguments)], check=True)


def link(ir: str, target: Target, library: Path, checked: bool) -> None:
    """Compile `ir` for each of the target's processors, and link `library`. "native" is this machine's."""
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as threads:
        scratch, shared = (
            Path(folder),
            ["cc", "-target", target.triple, "-fPIC", "-g0", "-fno-sanitize=all"],
        )

        shared += ["-nostdlib", "-fno-stack-protector"] * ("android" in target.triple)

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
        if "macos" in target.triple:  # with room for the signature that an app's own build adds
            options += [f"-Wl,-install_name,@rpath/{target.library}", "-Wl,-headerpad,4096"]
        if "android" in target.triple:
            _link_for_android(shared, objects, built)
        else:
            zig(*shared, *options, scratch / "glue.c", *objects, "-o", built)
        library.parent.mkdir(parents=True, exist_ok=True)
        draft = library.with_suffix(".new")
        draft.write_bytes(built.read_bytes())
        draft.replace(library)


def _link_for_android(compiler: list[str], objects: Iterable[Path], built: Path) -> None:
    """zig has no copy of Android's libraries, so link against stubs that export the same names."""

    def compiled(source: Path) -> Path:
        zig(*compiler, "-O2", "-fno-builtin", "-w", "-c", source, "-o", source.with_suffix(".o"))
        return source.with_suffix(".o")

    stand_ins = [built.with_name(name) for name in _BIONIC]
    for path, functions in zip(stand_ins, _BIONIC.values(), strict=True):
        text = "".join(f"void {each}(void) {{}}\n" for each in functions.split())
        path.with_suffix(".c").write_text(text, encoding="utf-8")
        zig("ld.lld", "-shared", "-soname", path.name, compiled(path.with_suffix(".c")), "-o", path)
    compiler = [*compiler, "-fvisibility=hidden"]
    objects = [compiled(built.with_name("glue.c")), *objects, *stand_ins]
    zig(
        "ld.lld",
        "-shared",
        "-s",
        "-soname",
        built.name,
        *_ANDROID_RULES.split(),
        *objects,
        "-o",
        built,
    )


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
            Path(__file__).with_name("godot.c").read_text(encoding="utf-8"),
            godot_methods(),
        ]
    )
