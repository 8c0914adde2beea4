"""Stands in for Wekinator in its dynamic time warping mode."""

from tdg_runtime.core.interface import WORST_SCORE
from tdg_runtime.osc.dialects.base import Dialect
from tdg_runtime.osc.packets import Message, Refused
from tdg_runtime.osc.router import Router
from tdg_runtime.osc.sending import Sender
from tdg_runtime.session.events import Gesture

SOURCE = "wekinator"
MOST_OUTPUTS = 128
# The fewest seconds between two /wek/outputs messages while nothing matches.
OUTPUT_INTERVAL = 1 / 60


class Wekinator(Dialect):
    prefixes = ("/wek/", "/wekinator/")
    ports = (6448, 12000)

    def __init__(self, router: Router, sender: Sender) -> None:
        super().__init__(router, sender)
        self._running, self._recording, self._output_at = True, False, 0.0
        router.on_gesture.append(self._announce)

    def handle(self, message: Message) -> None:
        match message.address.removeprefix("/wekinator/control/"):
            case "/wek/inputs":
                self._input(message.numbers())
            case "startDtwRecording":
                self.router.ask_for_example(self._name(message), SOURCE)
                self._recording = True
                self.router.leave(SOURCE)
                self.router.begin(SOURCE)
            case "stopDtwRecording":
                self._recording = False
                try:
                    self.router.end(SOURCE)
                    self.router.finish_lessons(self.router.sender)
                finally:
                    self.router.lessons.drop(SOURCE)
            case "startRunning" | "stopRunning" as order:
                self._running = order == "startRunning"
            case "deleteAllExamples":
                self.router.forget()
            case "deleteExamplesForOutput":
                self.router.forget(self._name(message))
            case "train":
                pass  # each example was learned as it came
            case _:
                raise Refused("unknown address")

    def _input(self, point: list[float]) -> None:
        if self._running or self._recording:
            self.router.point(SOURCE, point)
        if (
            self._running
            and not self._recording
            and self.router.now - self._output_at >= OUTPUT_INTERVAL
        ):
            self._send_distances()

    def _announce(self, gesture: Gesture) -> None:
        if gesture.source == SOURCE and self._running:
            self._send_distances(gesture.name)
            if number := self._numbers().get(gesture.name):
                self.sender.send(f"/output_{number}")

    def _send_distances(self, matched: str | None = None) -> None:
        if not self.packs.session:
            return
        self._output_at, scores = self.router.now, self.packs.session.scores(SOURCE)
        by_number = {
            number: 0.0 if name == matched else scores.get(name, WORST_SCORE)
            for name, number in self._numbers().items()
        }
        self.sender.send(
            "/wek/outputs",
            *(by_number.get(number, WORST_SCORE) for number in range(1, max(by_number) + 1)),
        )

    def _numbers(self) -> dict[str, int]:
        """Each gesture's output number: its name if that is a number, or else the next free one."""
        names = self.packs.taught.names
        free = (number for number in range(1, MOST_OUTPUTS + 1) if str(number) not in names)
        own = {str(number): number for number in range(1, MOST_OUTPUTS + 1) if str(number) in names}
        return own | dict(zip((name for name in names if name not in own), free, strict=False))

    def _name(self, message: Message) -> str:
        (number,) = message.take("n")
        if number not in range(1, MOST_OUTPUTS + 1):
            raise Refused("no such output")
        return next(
            (name for name, each in self._numbers().items() if each == number), str(int(number))
        )
