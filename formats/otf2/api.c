#include "formats/otf2/api.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

static _Thread_local char complaint[512];

PRINTF_LIKE(6, 0)
static OTF2_ErrorCode record_complaint(void *data, const char *file, uint64_t line, const char *function,
                                       OTF2_ErrorCode code, const char *format, va_list arguments)
{
    (void)data, (void)file, (void)line, (void)function;
    if (complaint[0] || code == OTF2_WARNING || code == OTF2_DEPRECATED)
        return code;
    char detail[400] = "";
    if (format)
        (void)vsnprintf(detail, sizeof detail, format, arguments);
    (void)snprintf(complaint, sizeof complaint, "%s (%s)", OTF2_Error_GetDescription(code), detail);
    return code;
}

static void register_callback(void)
{
    OTF2_Error_RegisterCallback(record_complaint, NULL);
}

void libotf2_listen(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, register_callback);
    complaint[0] = '\0';
}

bool libotf2_complained(void)
{
    return complaint[0] != '\0';
}

int fail_libotf2(struct error *error, const char *format, ...)
{
    char place[sizeof error->text];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    fail(error, "%s: %s", place, complaint[0] ? complaint : "libotf2 gives no reason");
    complaint[0] = '\0';
    return -1;
}

OTF2_ErrorCode libotf2_read_globals(OTF2_Reader *reader, OTF2_GlobalDefReaderCallbacks *callbacks, void *data,
                                    uint64_t count)
{
    OTF2_GlobalDefReader *definitions = OTF2_Reader_GetGlobalDefReader(reader);
    OTF2_ErrorCode code = OTF2_ERROR_INVALID;
    if (definitions)
        code = OTF2_Reader_RegisterGlobalDefCallbacks(reader, definitions, callbacks, data);
    OTF2_GlobalDefReaderCallbacks_Delete(callbacks);
    if (code == OTF2_SUCCESS)
        code = OTF2_Reader_ReadGlobalDefinitions(reader, definitions, count, &count);
    if (definitions)
        (void)OTF2_Reader_CloseGlobalDefReader(reader, definitions);
    return code;
}
