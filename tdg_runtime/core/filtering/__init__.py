"""Noise removal, in front of everything else."""
