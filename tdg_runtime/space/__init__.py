"""The space in which a device's paths are compared, whoever plays and wherever they stand."""
