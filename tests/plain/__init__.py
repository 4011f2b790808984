"""The mathematics, written plainly in float64. Tests compare results with it, and benchmarks compare speed."""
