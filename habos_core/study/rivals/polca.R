# Latent classes. BIC chooses k, and the search ends three steps after the best.
# It takes `input: categories`. A missing cell is a category: told to skip such cells, poLCA stops
# on a division by zero once a class has no answer in some column.
# Rscript polca.R {input} {output} {n_clusters} {max_clusters} {seed} {starts}
args <- commandArgs(trailingOnly = TRUE)
x <- read.csv(args[1], colClasses = "factor", na.strings = NULL, blank.lines.skip = FALSE)
x <- as.data.frame(lapply(x[sapply(x, nlevels) > 1], as.integer))
k <- as.integer(args[3])
set.seed(as.integer(args[5]))

items <- as.formula(sprintf("cbind(%s) ~ 1", paste(names(x), collapse = ", ")))
best <- NULL
for (classes in if (k > 0) k else seq_len(as.integer(args[4]))) {
  fit <- poLCA::poLCA(items, x, classes,
    nrep = as.integer(args[6]), calc.se = FALSE, verbose = FALSE
  )
  if (is.null(best) || isTRUE(fit$bic < best$bic)) best <- fit
  if (classes - length(best$P) >= 3) break
}
write(best$predclass, args[2], ncolumns = 1)
