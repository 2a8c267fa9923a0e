examplesdir = $(docdir)/examples
dist_examples_DATA =
dist_examples_DATA += examples/README.md
dist_examples_DATA += examples/entries.c
dist_examples_DATA += examples/example-roofs.csv
dist_examples_DATA += examples/ring.paje
EXTRA_DIST += examples/kernels
