# The interactive roofline.
libanalysis_la_SOURCES += src/view/access.c src/view/access.h
libanalysis_la_SOURCES += src/view/columns.c src/view/columns.h
libanalysis_la_SOURCES += src/view/outline.c src/view/outline.h
libanalysis_la_SOURCES += src/view/page.c src/view/page.h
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
