#include "model/feed.h"

uint32_t definitions_count(const struct definitions *definitions, unsigned kind)
{
    const uint32_t counts[DEFINITION_KIND_COUNT] = {
        [DEFINITION_CONTAINER] = definitions->container_count,
        [DEFINITION_CHANNEL] = definitions->channel_count,
        [DEFINITION_VALUE] = definitions->value_count,
        [DEFINITION_COMMUNICATOR] = definitions->communicator_count,
    };
    return kind < DEFINITION_KIND_COUNT ? counts[kind] : 0;
}

static void emit_next(struct feed *feed, enum definition_kind kind)
{
    feed->tell(feed, kind, feed->told[kind] + 1);
    feed->told[kind]++;
}

static void feed_containers(struct feed *feed, uint32_t last)
{
    const struct container *containers = feed->definitions->containers;
    uint32_t first = feed->told[DEFINITION_CONTAINER] + 1;
    for (uint32_t id = first; id <= last; id++) {
        emit_next(feed, DEFINITION_CONTAINER);
        if (containers[id].host > last)
            last = containers[id].host;
    }
    for (uint32_t id = first; id <= last; id++) {
        if (containers[id].host >= id)
            feed->tell(feed, DEFINITION_CONTAINER, id);
    }
}

static void feed_references(struct feed *feed, enum definition_kind kind, uint32_t id)
{
    const struct definitions *definitions = feed->definitions;
    if (kind == DEFINITION_CONTAINER) {
        feed_containers(feed, definitions->containers[id].host);
    } else if (kind == DEFINITION_VALUE) {
        while (feed->told[DEFINITION_CHANNEL] < definitions->values[id].channel)
            emit_next(feed, DEFINITION_CHANNEL);
    } else if (kind == DEFINITION_COMMUNICATOR) {
        const struct communicator *communicator = &definitions->communicators[id];
        feed_containers(feed, communicator->application);
        for (uint32_t rank = 0; rank < communicator->member_count; rank++)
            feed_containers(feed, communicator->members[rank]);
    }
}

void feed_more(struct feed *feed, enum definition_kind kind, uint32_t id)
{
    if (kind == DEFINITION_CONTAINER)
        feed_containers(feed, id);
    while (feed->told[kind] < id) {
        feed_references(feed, kind, feed->told[kind] + 1);
        emit_next(feed, kind);
    }
}

void feed_amendments(struct feed *feed)
{
    /* What an amendment refers to is emitted in its latest form, and needs no amendment itself. */
    struct feed before = *feed;
    struct definition_change latest = {0};
    for (; feed->changes_seen < feed->definitions->change_count; feed->changes_seen++) {
        struct definition_change change = feed->definitions->changes[feed->changes_seen];
        if (change.kind == DEFINITION_FACTS)
            change.id = 1;
        if (change.id > before.told[change.kind] || (change.kind == latest.kind && change.id == latest.id))
            continue;
        feed_references(feed, change.kind, change.id);
        feed->tell(feed, change.kind, change.id);
        latest = change;
    }
}

void feed_everything(struct feed *feed)
{
    feed_amendments(feed);
    feed_more(feed, DEFINITION_FACTS, 1);
    for (enum definition_kind kind = DEFINITION_CONTAINER; kind <= DEFINITION_COMMUNICATOR; kind++)
        feed_more(feed, kind, definitions_count(feed->definitions, kind));
}

uint32_t feed_host(const struct feed *feed, uint32_t container)
{
    uint32_t host = feed->definitions->containers[container].host;
    return host <= feed->told[DEFINITION_CONTAINER] ? host : 0;
}
