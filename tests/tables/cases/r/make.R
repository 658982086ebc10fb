# Writes the files beside it: Rscript make.R
n <- 12
survey <- data.frame(
  cup = factor(rep(c("tall", "venti", NA, "tall"), 3), c("tall", "grande", "venti"), ordered = TRUE),
  town = factor(rep(c("Malmö", "Lund", "NA"), 4)),
  visits = rep(c(0L, 1L, 2L, NA), 3), height = 150.5 + 1:n, member = rep(c(TRUE, FALSE, NA), 4),
  drink = rep(c("tea", "café", NA), 4), joined = as.Date("2030-01-01") + 1:n,
  seen = as.POSIXct("2030-01-01 08:00", tz = "UTC") + 3600 * 1:n, row.names = sprintf("p%02d", 1:n))
attr(survey$height, "label") <- "Height in cm"
survey$view <- structure(rep(c(1, 2, 3, 9), 3), label = "Your view?", na_values = 9,
  labels = c(Disagree = 1, Neutral = 2, Agree = 3, Refused = 9),
  class = c("haven_labelled_spss", "haven_labelled", "vctrs_vctr", "double"))
saveRDS(survey, "survey.rds")
note <- "no table"
f <- function(x) x + 1
save(survey, note, f, file = "one.rda", compress = "xz")
towns <- data.frame(town = c("Lund", "Malmö"), size = c(1, 2))
save(survey, towns, note, file = "two.rda")
