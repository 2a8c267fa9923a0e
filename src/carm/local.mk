# The cache-aware roofline model.
libanalysis_la_SOURCES += src/carm/analysis.h
libanalysis_la_SOURCES += src/carm/metrics.h
libanalysis_la_SOURCES += src/carm/roofline.h
libanalysis_la_SOURCES += src/carm/windows.h
