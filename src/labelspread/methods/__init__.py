"""The estimators, a file each, with their kernels beside them."""
