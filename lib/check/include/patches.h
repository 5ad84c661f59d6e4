/* What tools/cutaway/toolchain/checking.py writes into a copy of a source file. */
#pragma once

/* gcc would return NULL in place of a local's address. It cannot see through this. */
#ifdef __cplusplus
template <class T> T &&__check_as_it_is(T &&value)
{
    return static_cast<T &&>(value);
}
#else
#define __check_as_it_is(...)                 \
    __extension__({                           \
        __auto_type __result = (__VA_ARGS__); \
        __result;                             \
    })
void __check_no_result(void);
#endif
