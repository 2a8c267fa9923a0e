#include "model/event.h"

#include <assert.h>

static_assert(sizeof(struct event) % 8 == 0 && sizeof(struct link) % 8 == 0 &&
                  sizeof(struct collective) % 8 == 0 && sizeof(struct request) % 8 == 0 &&
                  sizeof(struct field) % 8 == 0,
              "the parts of an event keep each other aligned");

const char *const event_kind_names[EVENT_KIND_COUNT] = {
    [EVENT_CREATE] = "create",
    [EVENT_DESTROY] = "destroy",
    [EVENT_PUSH] = "push",
    [EVENT_POP] = "pop",
    [EVENT_SET] = "set",
    [EVENT_RESET] = "reset",
    [EVENT_INTERVAL] = "interval",
    [EVENT_POINT] = "point",
    [EVENT_SAMPLE] = "sample",
    [EVENT_SEND] = "send",
    [EVENT_RECEIVE] = "receive",
    [EVENT_MESSAGE] = "message",
    [EVENT_COLLECTIVE] = "collective",
    [EVENT_REQUEST] = "request",
};

const char *const request_step_names[REQUEST_STEP_COUNT] = {"send_posted", "send_completed", "receive_posted",
                                                            "tested", "cancelled"};
