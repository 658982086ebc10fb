"""The latent class model of HABOS+, which `methods/habos_plus.py` fits in these steps.

design/              turns a table into a design matrix
initialisation.py    builds the trees whose cuts start EM
em.py                is the EM loop, over one class in emissions/ for each kind of column
search.py            runs EM at each k, on a sample of the rows
model_selection.py   scores each k
refinement.py        carries the chosen fit to all rows, and gives the posterior that labels them
diagnostics/         say whether the clusters are groups, slices of a gradient or response styles
"""
