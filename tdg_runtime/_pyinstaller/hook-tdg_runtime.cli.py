from PyInstaller.utils.hooks import collect_submodules, copy_metadata

# The command finds these through our entry points, and not by importing them.
hiddenimports = collect_submodules("tdg_games") + collect_submodules("tdg_apps")
datas = copy_metadata("tdg-runtime")
