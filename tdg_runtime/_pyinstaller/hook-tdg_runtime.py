from PyInstaller.utils.hooks import collect_dynamic_libs

# No game needs these, and their libraries are large.
excludedimports = [
    "tdg_runtime.study",
    "tdg_runtime.camera.training",
    "tdg_runtime.hub.server",
    "tdg_runtime.hub.cluster",
]
binaries = collect_dynamic_libs("tdg_runtime.native")
