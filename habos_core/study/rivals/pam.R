# Partitioning around medoids on Gower's distance. The silhouette chooses k.
# Rscript pam.R {input} {kinds} {output} {n_clusters} {max_clusters} {seed}
args <- commandArgs(trailingOnly = TRUE)
classes <- ifelse(readLines(args[2]) == "nominal", "factor", "numeric")
x <- read.csv(args[1], colClasses = classes, na.strings = "", blank.lines.skip = FALSE)
k <- as.integer(args[4])
set.seed(as.integer(args[6]))

distances <- cluster::daisy(x, "gower", warnType = FALSE)
distances[is.na(distances)] <- 1 # two rows with no answer in common
ks <- if (k > 0) k else 2:min(as.integer(args[5]), nrow(x) - 1)
fits <- lapply(ks, function(k) cluster::pam(distances, k, variant = "faster"))
best <- if (k > 0) 1 else which.max(sapply(fits, function(fit) fit$silinfo$avg.width))
write(fits[[best]]$clustering, args[3], ncolumns = 1)
