#include "core/base/i18n.h"

#include <errno.h>
#include <langinfo.h>
#include <libintl.h>
#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "core/base/paths.h"

static locale_t users_locale;

static void load_users_locale(void)
{
    users_locale = newlocale(LC_MESSAGES_MASK, "", (locale_t)0);
}

/* Gives the locale to go back to. A thread that has one of its own keeps it. */
static locale_t use_users_language(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_bool is_bound;
    locale_t host = uselocale((locale_t)0);
    int callers_errno = errno; /* a message's arguments may not have read it yet */

    /* Not under `once`: this takes the loader's lock, which another caller may hold. */
    if (!is_bound) {
        ws_bind_translations();
        is_bound = true;
    }
    if (host == LC_GLOBAL_LOCALE && strcmp(nl_langinfo(NL_LOCALE_NAME(LC_MESSAGES)), "C") == 0) {
        pthread_once(&once, load_users_locale);
        uselocale(users_locale); /* null, for one that the system lacks, changes nothing */
    }
    errno = callers_errno;
    return host;
}

char *ws_gettext(const char *text)
{
    locale_t host = use_users_language();
    char *translation = dgettext(PACKAGE, text);

    uselocale(host);
    return translation;
}

char *ws_ngettext(const char *one, const char *many, unsigned long count)
{
    locale_t host = use_users_language();
    char *translation = dngettext(PACKAGE, one, many, count);

    uselocale(host);
    return translation;
}
