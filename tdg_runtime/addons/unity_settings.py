"""The .meta file that tells Unity which platform and processor a library is for."""

import hashlib

import yaml

# For each platform: its build target, its processor, and the editor's system if it has one.
_TARGETS = {
    "windows": ({"Standalone": "Win64"}, "x86_64", "Windows"),
    "macos": ({"Standalone": "OSXUniversal"}, "AnyCPU", "OSX"),
    "linux": ({"Standalone": "Linux64"}, "x86_64", "Linux"),
    "android": ({"Android": "Android"}, "ARM64", None),
}


def import_settings(platform: str) -> str:
    def entry(target: object, enabled: bool, **settings: object) -> object:
        return {"first": target, "second": {"enabled": int(enabled), "settings": settings}}

    own, processor, system = _TARGETS[platform]
    others = [target for target, _, _ in _TARGETS.values() if target != own] + [
        {"Standalone": "Win"}
    ]
    in_editor = {"CPU": processor, "OS": system} if system else {}
    entries = [
        entry({"Any": None}, False),
        entry({"Editor": "Editor"}, bool(system), DefaultValueInitialized=True, **in_editor),
        entry(own, True, CPU=processor),
        *(entry(target, False, CPU="None") for target in others),
    ]
    settings = {
        "fileFormatVersion": 2,
        # The same in every project and release, so that an update breaks no reference.
        "guid": hashlib.sha256(f"com.tdg.runtime {platform}".encode()).hexdigest()[:32],
        "PluginImporter": {"serializedVersion": 2, "isPreloaded": 0, "platformData": entries},
    }
    return yaml.safe_dump(settings, sort_keys=False).replace("Any: null", "Any: ")
