# Gaussian mixtures. BIC chooses k and the form of the covariances. It takes `input: numeric`.
# Rscript mclust.R {input} {output} {n_clusters} {max_clusters} {seed}
suppressPackageStartupMessages(library(mclust))
args <- commandArgs(trailingOnly = TRUE)
x <- as.matrix(read.csv(args[1]))
k <- as.integer(args[3])
set.seed(as.integer(args[5]))

# One-hot columns add up to 1, which would make every full covariance singular.
independent <- qr(scale(x, scale = FALSE))
x <- x[, independent$pivot[seq_len(independent$rank)], drop = FALSE]
fit <- Mclust(x, G = if (k > 0) k else seq_len(as.integer(args[4])), verbose = FALSE)
if (is.null(fit)) stop("no model could be fitted")
write(fit$classification, args[2], ncolumns = 1)
