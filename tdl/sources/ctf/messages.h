/* Shows libbabeltrace2's messages to an extractor, with the members that travert-tdl(5) lists. */
#ifndef TDL_SOURCES_CTF_MESSAGES_H
#define TDL_SOURCES_CTF_MESSAGES_H

#include <babeltrace2/babeltrace.h>

#include "tdl/sources/structured/extractor.h"

/* These take an event, or a message of lost events or packets. */

/* Of an event, or the start of a loss. Gives 1, 0 if it has none, or -1 if it is too large. */
int ctf_message_time(const bt_message *message, int64_t *nanoseconds);
/* 0 if the number is unknown. */
uint64_t ctf_loss_count(const bt_message *message);
void ctf_message_show(struct extractor *extractor, const bt_message *message, const char *stream);

#endif
