#include "io/folders.h"

#include <stdlib.h>

const char installed_data_folder[] = PKGDATADIR;

bool user_data_folder(struct buffer *out)
{
    const char *data = getenv("XDG_DATA_HOME");
    const char *home = getenv("HOME");

    if (data && *data)
        buffer_printf(out, "%s/travert", data);
    else if (home && *home)
        buffer_printf(out, "%s/.local/share/travert", home);
    else
        return false;
    return true;
}
