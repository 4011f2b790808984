"""Verified downloads, readers and generators."""
