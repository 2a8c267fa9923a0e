#include "cli/span_options.h"

int option_bound(void *member, const char *argument, struct error *error)
{
    if (bound_parse(text_of(argument), member))
        return 0;
    return fail_usage(error, "`%s` is no time from 0 up with a unit (2s, 1.5ms, 10us, 7ns), nor 0%% to 100%%",
                      argument);
}

int check_span(const struct cut_options *cut, struct error *error)
{
    bool are_alike = cut->begin.kind == cut->end.kind && text_equals(cut->begin.region, cut->end.region);
    if (cut->end.kind && cut->end.amount <= (are_alike ? cut->begin.amount : 0))
        return fail_usage(error, "the cut's end must come after its beginning");
    return 0;
}
