# ROCK. It takes `input: onehot`, and ends with more than k clusters if it runs out of links.
# Rscript rock.R {input} {output} {n_clusters} {theta}
suppressPackageStartupMessages(library(cba))
args <- commandArgs(trailingOnly = TRUE)
x <- as.matrix(read.csv(args[1])) > 0

fit <- rockCluster(x, n = as.integer(args[3]), theta = as.numeric(args[4]))
write(as.integer(fit$cl), args[2], ncolumns = 1)
