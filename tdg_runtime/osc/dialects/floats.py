from tdg_runtime.osc.dialects.base import Dialect
from tdg_runtime.osc.packets import Message


class Floats(Dialect):
    """Any other address that carries one point, such as a phone's sensor. Each is a source."""

    prefixes = ("/",)

    def handle(self, message: Message) -> None:
        self.router.point(message.address, message.numbers())
