/* Which of a GPU's metrics to record, and which a trace lacks. */
#ifndef CARM_DEVICE_ADVICE_H
#define CARM_DEVICE_ADVICE_H

#include "carm/device/counts.h"

/* Appends the commands that record a roofline, if `vendor` is "nvidia" or "amd-gpu", and gives whether it is.
 */
bool advise_device(const char *vendor, struct buffer *out);

/* Unless the kernels count both FLOPs and bytes, appends which metrics to add, and gives true. */
bool device_explain_missing(const struct device *device, const struct kernel_work *total, struct buffer *out);
/* Notes the FLOPs that are not counted, and an intensity that is not over the cores' bytes. */
void device_report(const struct device *device, struct report *report);
/* Notes what the kernels need of a roof, and this one lacks. */
void device_report_roof(const struct device *device, const struct kernel_work *total, const struct roof *roof,
                        struct report *report);

#endif
