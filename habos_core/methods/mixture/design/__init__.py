"""From a table to the design matrix that the model is fitted to."""
