from PyInstaller.utils.hooks import collect_submodules, copy_metadata

excludedimports = ["tdg_runtime.study"]  # no game needs reports, and their libraries are large
hiddenimports = collect_submodules("tdg_games") + collect_submodules(
    "tdg_runtime", lambda name: not name.startswith(tuple(excludedimports))
)
datas = copy_metadata("tdg-runtime")
module_collection_mode = "py"  # numba keys its cache on source files
