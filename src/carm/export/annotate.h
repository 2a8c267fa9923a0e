/* The trace in Paraver's format with the windows' values as events, for Paravers that import no CSV. */
#ifndef CARM_EXPORT_ANNOTATE_H
#define CARM_EXPORT_ANNOTATE_H

#include "carm/export/windows.h"
#include "formats/write.h"

/* The analysis has kept its trace. Writes and commits the trace, with a view of each metric. */
MUST_CHECK int write_annotated_trace(const struct analysis *analysis, const struct window_options *windows,
                                     const struct write_options *options, struct error *error);

#endif
