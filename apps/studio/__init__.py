"""`tdg studio`: make a gesture set, and know that it will work."""

from contextlib import ExitStack, closing
from pathlib import Path

from tdg_apps.studio.document import Document
from tdg_apps.studio.pads import OscPad, Pad, PointerPad
from tdg_apps.studio.scene import Studio
from tdg_games.kit.app import open_app
from tdg_runtime import InputError
from tdg_runtime.osc import Listener
from tdg_runtime.pygame import save_screenshot


def run(
    pack: str,
    device: str | None,
    listen: str | None,
    seconds: float,
    headless: bool,
    screenshot: Path | None,
) -> None:
    if headless and not screenshot:
        raise InputError("Nobody can draw without a window. Add --screenshot.")
    document = Document.open(pack, device, "generic" if listen else "pointer")
    with open_app("tdg studio", headless) as app, ExitStack() as stack:
        pad: Pad = PointerPad(document)
        if listen:
            listener = stack.enter_context(closing(Listener(listen, document.pack.dimensions)))
            pad = OscPad(document, listener, listen, seconds)
        app.scene = studio = Studio(app, document, pad)
        if headless:
            studio.state.checker.finish()
        app.run()
        if screenshot:
            save_screenshot(app.screen, screenshot)
