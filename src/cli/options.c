#include "cli/options.h"

#include <stdio.h>

enum { HELP_COLUMN = 28 };

void options_print_help(const struct option_group *group)
{
    printf("\n%s:\n", group->title);
    for (size_t i = 0; i < group->count; i++) {
        const struct option_row *row = &group->rows[i];
        int width =
            row->letter ? printf("  -%c, --%s", row->letter, row->name) : printf("      --%s", row->name);
        if (row->argument)
            width += printf(" %s", row->argument);
        if (width > HELP_COLUMN - 2) {
            putchar('\n');
            width = 0;
        }
        printf("%*s%s\n", HELP_COLUMN - width, "", row->help);
    }
}
