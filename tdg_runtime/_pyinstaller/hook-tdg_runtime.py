from PyInstaller.utils.hooks import collect_submodules, copy_metadata

hiddenimports = collect_submodules("tdg_runtime") + collect_submodules("tdg_games")
datas = copy_metadata("tdg-runtime")
module_collection_mode = "py"  # numba keys its cache on source files
