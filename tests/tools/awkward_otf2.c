/* Writes an archive of one location in an awkward shape. A tick is a microsecond.
 *
 *   awkward_otf2 FOLDER irecv|fifo|window|shuffled N
 *
 * irecv posts N receives and completes none, as EZTrace does. The others enter region i of N and leave it
 * later: fifo after all are entered and in the same order, shuffled likewise but in random order, and
 * window once a tenth of all have been entered after it. */
#include <otf2/otf2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static OTF2_EvtWriter *events;
static OTF2_TimeStamp now;

static OTF2_FlushType always_flush(void *data, OTF2_FileType type, OTF2_LocationRef location, void *caller,
                                   bool final)
{
    (void)data, (void)type, (void)location, (void)caller, (void) final;
    return OTF2_FLUSH;
}

static void post_receives(uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        OTF2_EvtWriter_Enter(events, NULL, now++, 0);
        OTF2_EvtWriter_MpiIrecvRequest(events, NULL, now++, i + 1);
        OTF2_EvtWriter_Leave(events, NULL, now++, 0);
    }
}

static void cross_regions(uint32_t count, uint32_t open_at_once, bool shuffles)
{
    uint32_t *exits = calloc(count + 1, sizeof *exits);
    if (!exits)
        abort();
    uint64_t seed = 1;
    for (uint32_t i = 0; i < count; i++) {
        seed = seed * 6364136223846793005U + 1442695040888963407U;
        uint32_t other = shuffles ? (uint32_t)(seed >> 33) % (i + 1) : i;
        exits[i] = exits[other];
        exits[other] = i;
    }
    for (uint32_t step = 0; step < count + open_at_once; step++) {
        if (step >= open_at_once)
            OTF2_EvtWriter_Leave(events, NULL, now++, exits[step - open_at_once]);
        if (step < count)
            OTF2_EvtWriter_Enter(events, NULL, now++, step);
    }
    free(exits);
}

static void define(OTF2_GlobalDefWriter *writer, uint32_t regions, bool is_mpi, uint64_t event_count)
{
#if OTF2_VERSION_MAJOR >= 3
#define SINCE_OTF2_3(...) __VA_ARGS__
#else
#define SINCE_OTF2_3(...)
#endif
    const uint64_t member = 0;
    OTF2_GlobalDefWriter_WriteClockProperties(writer, 1000000, 0,
                                              now SINCE_OTF2_3(, OTF2_UNDEFINED_TIMESTAMP));
    OTF2_GlobalDefWriter_WriteString(writer, 0, "x");
    for (uint32_t i = 0; i < regions; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "f%u", (unsigned)i);
        OTF2_GlobalDefWriter_WriteString(writer, i + 1, is_mpi ? "MPI_Irecv" : name);
        OTF2_GlobalDefWriter_WriteRegion(writer, i, i + 1, i + 1, 0, OTF2_REGION_ROLE_FUNCTION,
                                         is_mpi ? OTF2_PARADIGM_MPI : OTF2_PARADIGM_USER, 0, 0, 0, 0);
    }
    OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 0, 0, 0, OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    OTF2_GlobalDefWriter_WriteLocationGroup(writer, 0, 0, OTF2_LOCATION_GROUP_TYPE_PROCESS,
                                            0 SINCE_OTF2_3(, OTF2_UNDEFINED_LOCATION_GROUP));
    OTF2_GlobalDefWriter_WriteLocation(writer, 0, 0, OTF2_LOCATION_TYPE_CPU_THREAD, event_count, 0);
    OTF2_GlobalDefWriter_WriteGroup(writer, 0, 0, OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI, 0, 1,
                                    &member);
    OTF2_GlobalDefWriter_WriteGroup(writer, 1, 0, OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI, 0, 1,
                                    &member);
    OTF2_GlobalDefWriter_WriteComm(writer, 0, 0, 1, OTF2_UNDEFINED_COMM SINCE_OTF2_3(, 0));
}

int main(int argc, char **argv)
{
    static const OTF2_FlushCallbacks flush = {always_flush, NULL};
    uint32_t count = argc == 4 ? (uint32_t)strtoul(argv[3], NULL, 10) : 0;
    if (count < 10) {
        fputs("usage: awkward_otf2 FOLDER irecv|fifo|window|shuffled N\n", stderr);
        return 2;
    }
    OTF2_Archive *archive = OTF2_Archive_Open(argv[1], "traces", OTF2_FILEMODE_WRITE, 1 << 20, 1 << 20,
                                              OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    if (!archive || OTF2_Archive_SetFlushCallbacks(archive, &flush, NULL) ||
        OTF2_Archive_SetSerialCollectiveCallbacks(archive) || OTF2_Archive_OpenEvtFiles(archive))
        return 1;
    events = OTF2_Archive_GetEvtWriter(archive, 0);
    bool is_mpi = strcmp(argv[2], "irecv") == 0;
    if (is_mpi)
        post_receives(count);
    else
        cross_regions(count, strcmp(argv[2], "window") == 0 ? count / 10 : count,
                      strcmp(argv[2], "shuffled") == 0);
    OTF2_Archive_CloseEvtWriter(archive, events);
    OTF2_Archive_CloseEvtFiles(archive);
    define(OTF2_Archive_GetGlobalDefWriter(archive), is_mpi ? 1 : count, is_mpi, now);
    return OTF2_Archive_Close(archive) != OTF2_SUCCESS;
}
