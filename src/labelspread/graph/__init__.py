"""Graphs, neighbours, triangles and hyperedges. Imports nothing else of labelspread."""
