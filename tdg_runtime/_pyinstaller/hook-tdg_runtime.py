from PyInstaller.utils.hooks import collect_submodules, copy_metadata

# No game needs these, and their libraries are large.
excludedimports = [
    "tdg_runtime.study",
    "tdg_runtime.camera.training",
    "tdg_runtime.hub.server",
    "tdg_runtime.hub.cluster",
]
hiddenimports = collect_submodules("tdg_games") + collect_submodules(
    "tdg_runtime", lambda name: not name.startswith(tuple(excludedimports))
)
datas = copy_metadata("tdg-runtime")
module_collection_mode = "py"  # numba keys its cache on source files
