/* OTF2's enumerations as words: each enumerator's name, in lower case and without its prefix. */
#ifndef FORMATS_OTF2_WORDS_H
#define FORMATS_OTF2_WORDS_H

#include <stddef.h>

struct vocabulary {
    const char *const *words; /* by number, which no version of OTF2 changes */
    size_t count;
};

extern const struct vocabulary paradigm_words, paradigm_class_words, paradigm_property_words,
    io_paradigm_class_words, io_paradigm_property_words, type_words, parameter_type_words, domain_words,
    location_group_type_words, location_type_words, region_role_words, interrupt_mode_words, group_type_words,
    metric_type_words, metric_mode_words, metric_timing_words, occurrence_words, recorder_kind_words,
    scope_words, access_mode_words, measurement_words, collective_words, lock_words, rma_sync_words,
    atomic_words, whence_words, io_mode_words;

#endif
