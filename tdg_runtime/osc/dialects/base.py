from abc import ABC, abstractmethod
from typing import ClassVar

from tdg_runtime.osc.packets import Message
from tdg_runtime.osc.router import Router
from tdg_runtime.osc.sending import Sender


class Dialect(ABC):
    prefixes: ClassVar[tuple[str, ...]]
    ports: ClassVar[tuple[int, int]] = (9000, 9001)
    """The ports that this dialect's programs usually send to and listen on."""

    def __init__(self, router: Router, sender: Sender) -> None:
        self.router, self.packs, self.sender = router, router.packs, sender

    @abstractmethod
    def handle(self, message: Message) -> None:
        """Raises `Refused` for a message that is dropped."""
