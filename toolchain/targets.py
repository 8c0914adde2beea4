"""The systems that the core is built for."""

import platform
import sys
import sysconfig
from typing import NamedTuple

X86_LEVELS = ("x86_64_v2", "x86_64_v3", "x86_64_v4")  # in the order of `width` in glue.c


class Target(NamedTuple):
    triple: str
    processors: tuple[str, ...]
    """The library has a copy of the core for each of these processors."""
    library: str
    wheel_tag: str
    """Empty for a target that has no wheel, and is only shipped in games."""


TARGETS = {
    "linux-x86_64": Target(
        "x86_64-linux-gnu.2.17", X86_LEVELS, "libtdg.so", "manylinux_2_17_x86_64"
    ),
    "linux-arm64": Target(
        "aarch64-linux-gnu.2.17", ("generic",), "libtdg.so", "manylinux_2_17_aarch64"
    ),
    "windows-x86_64": Target("x86_64-windows-gnu", X86_LEVELS, "tdg.dll", "win_amd64"),
    "macos-x86_64": Target(
        "x86_64-macos.11.0", X86_LEVELS[:2], "libtdg.dylib", "macosx_11_0_x86_64"
    ),
    "macos-arm64": Target("aarch64-macos.11.0", ("apple_m1",), "libtdg.dylib", "macosx_11_0_arm64"),
    "android-arm64": Target("aarch64-linux-android.24", ("generic",), "libtdg_core.so", ""),
}


def this_system() -> str:
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    machine = "x86_64" if sysconfig.get_platform() == "win-amd64" else platform.machine().lower()
    name = f"{system}-{machine.replace('aarch64', 'arm64')}"
    if name not in TARGETS:
        raise SystemExit(f"The core cannot be built for {name}, only for {', '.join(TARGETS)}.")
    return name
