"""The build's own steps."""

import os
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BuildHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sys.path.insert(0, self.root)
        from toolchain import building, targets

        if version == "editable":
            self._link_renamed_folders()
            building.refresh()
            return
        system = os.environ.get(building.TARGET_VARIABLE) or targets.this_system()
        library = building.library_for(system)
        build_data["force_include"][str(library)] = f"tdg_runtime/native/{library.name}"
        libraries = building.game_libraries()
        build_data["force_include"][str(libraries)] = f"tdg_runtime/engines/{libraries.name}"
        # The library does not depend on Python's version, so one wheel serves a system.
        build_data["tag"], build_data["pure_python"] = (
            f"py3-none-{targets.TARGETS[system].wheel_tag}",
            False,
        )

    def _link_renamed_folders(self) -> None:
        """An editable install copies nothing, so `games` gets the name `tdg_games` from a link.

        Unlike an import hook, a link is also followed by mypy, editors and PyInstaller.
        """
        links = Path(self.root, ".editable")
        links.mkdir(exist_ok=True)
        for folder, package in self.build_config.target_config["sources"].items():
            link = links / package
            link.unlink(missing_ok=True)
            if sys.platform == "win32":  # where a symbolic link takes special rights
                from _winapi import CreateJunction

                CreateJunction(str(Path(self.root, folder)), str(link))
            else:
                link.symlink_to(Path("..", folder))
