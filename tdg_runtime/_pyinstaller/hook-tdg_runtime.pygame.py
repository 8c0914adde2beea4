# It is imported here only for annotations. A game that uses a camera imports it itself.
excludedimports = ["tdg_runtime.camera"]
