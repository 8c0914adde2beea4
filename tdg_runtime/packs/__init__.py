"""Packs and their files, options, settings, devices, and the built-in packs."""
