# No game needs these, and their libraries are large.
excludedimports = [
    "tdg_runtime.study",
    "tdg_runtime.camera.training",
    "tdg_runtime.hub.server",
    "tdg_runtime.hub.cluster",
]
module_collection_mode = "py"  # numba keys its cache on source files
