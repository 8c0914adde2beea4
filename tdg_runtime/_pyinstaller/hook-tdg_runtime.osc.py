from PyInstaller.utils.hooks import copy_metadata

# It is imported here only for annotations. A program that uses a camera imports it itself.
excludedimports = ["tdg_runtime.camera"]
datas = copy_metadata("tdg-runtime")  # the bridge tells its clients our version
