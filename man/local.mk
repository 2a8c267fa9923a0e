# Manual pages, in mdoc.
dist_man_MANS += man/travert-counters.1
dist_man_MANS += man/travert-roofs.1
dist_man_MANS += man/travert.1
dist_man_MANS += man/travert-convert.1
dist_man_MANS += man/travert-info.1
dist_man_MANS += man/travert-stats.1
dist_man_MANS += man/travert-check.1
dist_man_MANS += man/travert-cut.1
dist_man_MANS += man/travert-dump.1
dist_man_MANS += man/travert-filter.1
dist_man_MANS += man/travert-merge.1
dist_man_MANS += man/travert-stream.5
dist_man_MANS += man/travert-text.5
dist_man_MANS += man/libtravert.3
dist_man_MANS += man/travert-carm.1
dist_man_MANS += man/travert-view.1
