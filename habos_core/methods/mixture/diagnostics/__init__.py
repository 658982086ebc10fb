"""What the clusters of a fit are: groups, slices of a gradient, or response styles."""
