#include "tdl/settings.h"

const char *settings_find(struct settings settings, struct text option, struct text key)
{
    for (size_t i = settings.count; i-- > 0;) {
        const struct read_setting *setting = &settings.items[i];
        bool names_file = strcmp(setting->option, "pcf") == 0 || strcmp(setting->option, "row") == 0;
        if (names_file && text_is(option, "set") && text_is(key, setting->option))
            return setting->text;
        if (text_is(option, setting->option) && strlen(setting->text) > key.length &&
            setting->text[key.length] == '=' &&
            text_equals_any_case((struct text){setting->text, key.length}, key))
            return setting->text + key.length + 1;
    }
    return NULL;
}
