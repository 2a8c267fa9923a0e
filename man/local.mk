# Manual pages, in mdoc.
dist_man_MANS += man/travert-counters.1
dist_man_MANS += man/travert-roofs.1
dist_man_MANS += man/travert.1
dist_man_MANS += man/travert-convert.1
dist_man_MANS += man/travert-info.1
dist_man_MANS += man/travert-stats.1
dist_man_MANS += man/travert-check.1
