# The page: the overview and the roofline.
libanalysis_la_SOURCES += src/view/access.c src/view/access.h
libanalysis_la_SOURCES += src/view/columns.c src/view/columns.h
libanalysis_la_SOURCES += src/view/json.c src/view/json.h
libanalysis_la_SOURCES += src/view/outline.c src/view/outline.h
libanalysis_la_SOURCES += src/view/overview/elements.c src/view/overview/elements.h
libanalysis_la_SOURCES += src/view/overview/figures.c src/view/overview/figures.h
libanalysis_la_SOURCES += src/view/overview/names.c src/view/overview/names.h
libanalysis_la_SOURCES += src/view/overview/overview.c src/view/overview/overview.h
libanalysis_la_SOURCES += src/view/overview/picture.c src/view/overview/picture.h
libanalysis_la_SOURCES += src/view/overview/series.c src/view/overview/series.h
libanalysis_la_SOURCES += src/view/overview/sums.c src/view/overview/sums.h
libanalysis_la_SOURCES += src/view/packed.c src/view/packed.h
libanalysis_la_SOURCES += src/view/page.c src/view/page.h
libanalysis_la_SOURCES += src/view/reading.c src/view/reading.h
libanalysis_la_SOURCES += src/view/server.h
libanalysis_la_SOURCES += src/view/sync.c src/view/sync.h
libanalysis_la_SOURCES += src/view/view.h
if HAVE_MICROHTTPD
libanalysis_la_SOURCES += src/view/server.c
endif
dist_bin_SCRIPTS += src/view/Paraver_CARM.py

embedded += src/view/web/page.html
# A later style sheet overrides an earlier one.
embedded += src/view/web/theme.css
embedded += src/view/web/controls.css
embedded += src/view/web/layout.css
embedded += src/view/web/timeline.css
embedded += src/view/web/plot.css
embedded += src/view/web/table.css
embedded += src/view/web/overview/overview.css

embedded += src/view/web/axes.js
embedded += src/view/web/caption.js
embedded += src/view/web/cards.js
embedded += src/view/web/colour.js
embedded += src/view/web/colourings.js
embedded += src/view/web/controls.js
embedded += src/view/web/dom.js
embedded += src/view/web/dots.js
embedded += src/view/web/figure.js
embedded += src/view/web/format.js
embedded += src/view/web/frame.js
embedded += src/view/web/labels.js
embedded += src/view/web/legend.js
embedded += src/view/web/main.js
embedded += src/view/web/marks.js
embedded += src/view/web/names.js
embedded += src/view/web/paraver.js
embedded += src/view/web/picture.js
embedded += src/view/web/plot.js
embedded += src/view/web/points.js
embedded += src/view/web/regions.js
embedded += src/view/web/roofline.js
embedded += src/view/web/scene.js
embedded += src/view/web/selection.js
embedded += src/view/web/settings.js
embedded += src/view/web/state.js
embedded += src/view/web/status.js
embedded += src/view/web/sums.js
embedded += src/view/web/table.js
embedded += src/view/web/timeline.js
embedded += src/view/web/tooltip.js
embedded += src/view/web/trace.js
embedded += src/view/web/windows.js

embedded += src/view/web/overview/data.js
embedded += src/view/web/overview/gestures.js
embedded += src/view/web/overview/matrix.js
embedded += src/view/web/overview/overview.js
embedded += src/view/web/overview/palette.js
embedded += src/view/web/overview/panels.js
embedded += src/view/web/overview/spot.js
embedded += src/view/web/overview/timeline.js
