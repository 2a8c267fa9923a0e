#include "formats/otf2/write/omissions.h"

#include "model/spell.h"

static const char *const phrases[OMISSION_COUNT] = {
    [OMITTED_LIVES] = "creations and destructions of containers are left out of OTF2",
    [OMITTED_DERIVED] = "states that the reader derived are left out of OTF2",
    [OMITTED_WIRING] = "links only describe a network, and are left out of OTF2",
    [OMITTED_LAUNCHES] = "links from a call to its device's work are left out of OTF2",
    [OMITTED_COMPLETIONS] = "requests end but were never posted, and are left out of OTF2",
    [OMITTED_HALVES] = "sends and receives have no known peer, and are left out of OTF2",
    [OMITTED_CPUS] = "events lose their cpu in OTF2",
    [OMITTED_TAGS] = "messages have a tag or a size outside OTF2's range, and get 0",
    [OMITTED_SEND_TIMES] = "sends lose their logical time in OTF2, because no call begins then",
    [OMITTED_ROOTS] = "collective calls name no root in OTF2, because no member says that it is",
    [OMITTED_INTERCOMMUNICATORS] = "intercommunicators are left out of OTF2; their messages use the world's",
    [OMITTED_FIELDS] = "fields repeat a name or do not fit their event, and are left out of OTF2",
    [OMITTED_TEXT] = "texts are cut short in OTF2",
    [OMITTED_COLOURS] = "states lose their colour in OTF2",
    [OMITTED_NESTING] = "states are left and entered again in OTF2, which has one stack for all channels",
};

void omissions_report(const struct omissions *omissions, struct report *report)
{
    static const bool is_routine[OMISSION_COUNT] = {
        [OMITTED_LIVES] = true,    [OMITTED_DERIVED] = true, [OMITTED_WIRING] = true,
        [OMITTED_LAUNCHES] = true, [OMITTED_CPUS] = true,    [OMITTED_SEND_TIMES] = true,
        [OMITTED_COLOURS] = true,
    };
    report_wrapped_counts(report, omissions->counts[OMITTED_WRAPPED]);
    for (size_t i = 0; i < OMITTED_WRAPPED; i++)
        report_count(report, is_routine[i] ? ROUTINE_LEFT_OUT : FINDING_LEFT_OUT, phrases[i],
                     omissions->counts[i], NULL);
}
