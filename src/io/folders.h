/* Where travert's data files are looked for at run time. */
#ifndef IO_FOLDERS_H
#define IO_FOLDERS_H

#include "base/buffer.h"

/* PREFIX/share/travert */
extern const char installed_data_folder[];

/* Appends $XDG_DATA_HOME/travert, or else $HOME/.local/share/travert; false if neither is set. */
bool user_data_folder(struct buffer *out);

#endif
