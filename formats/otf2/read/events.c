#include "formats/otf2/read/events.h"

#include "formats/otf2/read/kinds.h"

/* Room for a record and for the location's end, and for a short list. */
enum { RECORD_MARGIN = 2 * RECORD_CELL_LIMIT, ITEM_MARGIN = 64 };

void recorder_start_page(struct recorder *recorder, struct page *page)
{
    recorder->page = page;
    recorder->instant = recorder->begin = NULL;
}

bool recorder_is_full(const struct recorder *recorder)
{
    const struct page *page = recorder->page;
    return page->end - page->next < RECORD_MARGIN || page->item_room < ITEM_MARGIN;
}

static void count_strays(struct recorder *recorder, uint64_t count, uint64_t position)
{
    if (recorder->strays == 0)
        recorder->stray_position = position;
    recorder->strays += count;
}

/* libotf2 writes a location's events in order, so one of two timestamps is damaged. If this one
 * follows the last but one, it was the last that jumped ahead, and its events are removed. */
static bool accept_step_back(struct recorder *recorder, uint64_t ticks, uint64_t position)
{
    if (!recorder->skips_strays || ticks < recorder->earlier_ticks)
        return false;
    if (recorder->instant) {
        recorder->page->next = recorder->instant;
        count_strays(recorder, position - recorder->instant_position, recorder->instant_position);
    }
    recorder->ticks = recorder->earlier_ticks;
    return true;
}

static bool advance_clock(struct recorder *recorder, uint64_t ticks, uint64_t position)
{
    struct cell time = cell_of_moment(recorder->page, ticks);
    if (UNLIKELY(time.kind == CELL_MISSING) ||
        (UNLIKELY(ticks < recorder->ticks) && !accept_step_back(recorder, ticks, position))) {
        count_strays(recorder, 1, position);
        return false;
    }
    if (UNLIKELY(recorder->begin && recorder->page->next == recorder->begin + 1))
        *recorder->begin = time;
    recorder->earlier_ticks = recorder->ticks;
    recorder->ticks = ticks;
    recorder->time = time;
    recorder->instant = recorder->page->next;
    recorder->instant_position = position;
    return true;
}

/* Where the event's own fields go, or NULL for a stray. */
static inline struct cell *begin_event(struct recorder *recorder, enum otf2_kind kind, uint64_t ticks,
                                       uint64_t position)
{
    recorder->position = position;
    if ((ticks != recorder->ticks || recorder->time.kind == CELL_MISSING) &&
        !advance_clock(recorder, ticks, position))
        return NULL;
    struct cell *record = recorder->page->next;
    CLAIM_AHEAD(record);
    record[0] = head_cell(kind, position);
    record[1] = recorder->time;
    return record + 2;
}

static inline OTF2_CallbackCode end_event(struct recorder *recorder, struct cell *out,
                                          const OTF2_AttributeList *attributes)
{
    if (UNLIKELY(!out))
        return recorder->skips_strays ? OTF2_CALLBACK_SUCCESS : OTF2_CALLBACK_INTERRUPT;
    size_t count = OTF2_AttributeList_GetNumberOfElements(attributes);
    *out = LIKELY(count == 0) ? missing_cell() : list_of_attributes(recorder->page, count, attributes);
    recorder->page->next = out + 1;
    return recorder_is_full(recorder) ? OTF2_CALLBACK_INTERRUPT : OTF2_CALLBACK_SUCCESS;
}

#include "formats/otf2/read/callbacks.h"
#define OWN(name, fields)
#define DEFINITION(name, fields)
#define EVENT(name, fields)                                                                                  \
    static OTF2_CallbackCode on_##name(OTF2_LocationRef where, OTF2_TimeStamp ticks, uint64_t position,      \
                                       void *data, OTF2_AttributeList *attributes PARAMETERS(fields))        \
    {                                                                                                        \
        struct page *page = ((struct recorder *)data)->page;                                                 \
        struct cell *out = begin_event(data, RECORDED_##name, ticks, position);                              \
        (void)where, (void)page;                                                                             \
        if (LIKELY(out)) {                                                                                   \
            STATEMENTS(fields)                                                                               \
        }                                                                                                    \
        return end_event(data, out, attributes);                                                             \
    }
#include "formats/otf2/read/records.def"

#define OTF2_EvtReaderCallbacks_SetUnknownEventCallback OTF2_EvtReaderCallbacks_SetUnknownCallback

OTF2_EvtReaderCallbacks *recorder_callbacks(void)
{
    OTF2_EvtReaderCallbacks *callbacks = OTF2_EvtReaderCallbacks_New();
    if (!callbacks)
        return NULL;
#include "formats/otf2/read/callbacks.h"
#define OWN(name, fields)
#define DEFINITION(name, fields)
#define EVENT(name, fields) OTF2_EvtReaderCallbacks_Set##name##Callback(callbacks, on_##name);
#include "formats/otf2/read/records.def"
    return callbacks;
}

static void record_location(struct recorder *recorder, enum otf2_kind kind)
{
    struct page *page = recorder->page;
    *page->next++ = head_cell(kind, recorder->position);
    *page->next++ = cell_of_uint64(page, page->location->id);
    *page->next++ = cell_of_optional32(page, page->location->group);
    *page->next++ = recorder->time;
}

void record_location_begin(struct recorder *recorder)
{
    record_location(recorder, OWN_LocationBegin);
    recorder->begin = recorder->page->next - 1;
}

void record_location_end(struct recorder *recorder, bool is_last_of_group)
{
    struct page *page = recorder->page;
    record_location(recorder, OWN_LocationEnd);
    *page->next++ = cell_of_uint8(page, is_last_of_group);
}
