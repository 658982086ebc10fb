"""The thresholds and weights that HABOS+ judges by; docs/method.md describes the method.

Limits of work and of floating point stand beside the code that they limit.
"""

import numpy as np

SAMPLE_ROWS = 4000  # distinct ones, which stand for a larger table
FEW_ROWS = 5  # fewer are outliers: they set no variance, and found no cluster
DECISIVE_NATS = 15  # among so many rows or pairs, some gain less than that by accident
USUAL_CLUSTERS = 12  # at most: so many strata, or distinct rows, may be the clusters themselves
BINS = 8  # of equal size, where a measurement is taken as categories

# Duplicate rows and redundant columns
RARE_DUPLICATES = 0.05  # duplicate rows count once when fewer than this are expected by chance
TIED, COPIED = 0.5, 0.9  # shares of a column's entropy that another explains
MAX_COPIES = 3  # of one column; clusters would fix many

# The model
CONCENTRATIONS = 2.0 ** np.arange(10)  # the candidates for a column's Dirichlet prior, in rows
USUAL_CATEGORIES = 16  # past that the concentrations grow, or rare categories would be clusters
MAX_SKEWNESS = 1.0  # past that a normal density would spend clusters on the tail
MAX_DEVIATIONS = 4.0  # a normal sample has few values further out
MIN_VARIANCE = 0.005  # of a column's own: no cluster is narrower than about a fourteenth of it
MIN_ITEMS = 3  # on one scale: a habit shows only across several questions
MIN_BATTERY, MIN_ORDERED_SHARE = 10, 0.4  # so many ratings are numbers, if their order tells
MIN_RATING_VARIANCE = 0.4  # ratings come in lumps, and parting two must gain less than it costs

# The search, and the choice of k
COMPONENTS, POWER_STEPS = 24, 8  # principal components, and the subspace iterations that find them
CHANCE_OF_NOMINAL, CHANCE_OF_SCALE = 0.38, 0.5  # what a column of noise gains, in log k nats
CHANCE_ERRORS = 4.0  # standard errors by which a sum over columns of noise may pass its mean
# Standard errors of the pairs' chi-squares, within which the model fits. With few patterns, the
# classes' parameters leave the test few degrees of freedom, and a long tail.
MAX_RESIDUAL, MAX_RESIDUAL_OF_FEW_PATTERNS = 2.0, 5.0
POWER_OF_K, WEIGHT_OF_ENTROPY = 0.2, 0.75
MISFIT_PER_COLUMN = 1.5  # nats below the mean row: ordinary tails stop well short of that

# Verdicts
MIN_DIP_ERRORS, MAX_DIP_SHARE = 4.0, 2 / 3  # a gap, in standard errors and of the lower peak
BLUR = 0.4  # of a step: then evenly spaced values ripple by under a fifth, too little for a gap
MIN_SHIFT = 0.15  # of clusters by style, in root mean square on a scale from -1 to 1
MIN_HABIT = 0.05  # the mean correlation of how far answers go
