"""Datagrams to messages, and back."""

from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import quote

from pythonosc import osc_message
from pythonosc.osc_message_builder import OscMessageBuilder

DEEPEST_BUNDLE = 8  # levels of nested bundles allowed
_PLAIN = "".join(chr(code) for code in range(0x20, 0x7F) if chr(code) != "%")


class Refused(Exception):
    """A message is dropped. The text is the cause, by which drops are counted."""


class Message(NamedTuple):
    address: str
    args: list[Any]

    def take(self, kinds: str) -> list[Any]:
        """The first arguments, which must be of `kinds`: "s" for text and "n" for any number."""
        args = self.args[: len(kinds)]
        if "".join(_KINDS.get(type(arg), "?") for arg in args) != kinds:
            raise Refused("wrong argument types")
        return args

    def numbers(self, first: int = 0) -> list[float]:
        rest = self.args[first:]
        if not _NUMBERS.issuperset(map(type, rest)):
            raise Refused("wrong argument types")
        return rest


_KINDS = {str: "s", int: "n", float: "n", bool: "n"}
_NUMBERS = frozenset((int, float, bool))


def unpack(datagram: bytes, depth: int = 0) -> Iterator[Message]:
    """Yield a datagram's messages.

    Bundles are parsed here because python-osc loops forever on one with a negative size. Their time
    tags are ignored, since input is wanted at once and a sender's clock may be far off.
    """
    if not datagram.startswith(b"#bundle\0"):
        yield _parse(datagram)
        return
    if depth >= DEEPEST_BUNDLE or len(datagram) < 16:
        raise Refused("not OSC")
    start = 16
    while start < len(datagram):
        end = start + 4 + int.from_bytes(datagram[start : start + 4])
        if end > len(datagram):
            raise Refused("not OSC")
        yield from unpack(datagram[start + 4 : end], depth + 1)
        start = end


def _parse(datagram: bytes) -> Message:
    try:
        if datagram.startswith(b"/"):
            message = osc_message.OscMessage(datagram)
            return Message(message.address, message.params)
    except (osc_message.ParseError, ValueError, OverflowError):
        pass
    raise Refused("not OSC")


def pack(address: str, *args: str | int | float) -> bytes:
    """Encode a message with only the types `i`, `f` and ASCII `s`, which every receiver reads."""
    builder = OscMessageBuilder(address)
    for arg in args:
        if isinstance(arg, str):
            builder.add_arg(quote(arg, safe=_PLAIN), "s")
        elif isinstance(arg, float):
            builder.add_arg(arg, "f")
        else:
            builder.add_arg((int(arg) + 2**31) % 2**32 - 2**31, "i")
    return builder.build().dgram
