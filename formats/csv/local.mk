# Tables of intervals to read, and tidy tables to write.
dist_descriptions_DATA += formats/csv/csv.tdl
libcore_la_SOURCES += formats/csv/writer.c formats/csv/writer.h
