/* Files of data are the same in every locale, with the texts in them. */
#pragma once

#include <locale.h>

static inline void ws_restore_locale(const locale_t *earlier)
{
    freelocale(uselocale(*earlier));
}

/* Until the end of the scope, this thread translates nothing. */
#define WS_UNTRANSLATED \
    __attribute__((cleanup(ws_restore_locale), unused)) locale_t earlier_locale = \
        uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0))
