/* This library enters every process of a run, so it links none of ours. Its few messages are
 * translated only where the program has chosen a locale. */
#include <libintl.h>

#include "core/base/i18n.h"

char *ws_gettext(const char *text)
{
    return dgettext(PACKAGE, text);
}
