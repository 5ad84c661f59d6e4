/* What gcc's -fsanitize=undefined and libstdc++'s assertions call. */
#include <string.h>

#include "lib/check/check.h"

struct place {
    const char *file;
    uint32_t line, column;
};

struct type {
    uint16_t kind, info; /* INFO is twice the logarithm of the width, plus 1 if it is signed */
    char name[];
};

struct operation {
    struct place place;
    const struct type *left, *right; /* only shifts and subscripts have the second */
};

/* A number that is wider than a pointer comes by its address. */
static int64_t number(const struct type *type, uint32_t value)
{
    unsigned width = 1u << type->info / 2;
    if (width > 32)
        return *(int64_t *)value;
    int32_t with_sign = (int32_t)(value << (32 - width)) >> (32 - width);
    return type->info % 2 ? (int64_t)with_sign : (int64_t)value;
}

static void note(const struct type *type, int64_t left, char operation, int64_t right)
{
    mistake.function = NULL;
    mistake.type = type->name;
    mistake.size = 1u << type->info / 2;
    mistake.left = left;
    mistake.operation = operation;
    mistake.right = right;
}

#define HANDLER(name, ...) \
    EXPORTED void __ubsan_handle_##name##_abort(const struct operation *data, __VA_ARGS__)
#define OVERFLOW_HANDLER(name, sign)                                                      \
    HANDLER(name##_overflow, uint32_t left, uint32_t right)                               \
    {                                                                                     \
        ENTER();                                                                          \
        note(data->left, number(data->left, left), sign, number(data->left, right));      \
        stop(OVERFLOW, "signed-overflow", "computed a number that its type cannot hold"); \
    }

OVERFLOW_HANDLER(add, '+')
OVERFLOW_HANDLER(sub, '-')
OVERFLOW_HANDLER(mul, '*')

/* A division by zero is not asked about, and traps as it does without --check. */
OVERFLOW_HANDLER(divrem, '/')

HANDLER(negate_overflow, uint32_t value)
{
    ENTER();
    note(data->left, number(data->left, value), '~', 0);
    stop(OVERFLOW, "signed-overflow", "computed a number that its type cannot hold");
}

HANDLER(shift_out_of_bounds, uint32_t left, uint32_t right)
{
    ENTER();
    note(data->left, number(data->left, left), 0, number(data->right, right));
    stop(BAD_SHIFT, "bad-shift", "made a shift that C does not define");
}

HANDLER(out_of_bounds, uint32_t index)
{
    ENTER();
    note(data->left, number(data->right, index), 0, 0);
    stop(BAD_INDEX, "out-of-bounds", "used an index that is outside its array");
}

HANDLER(vla_bound_not_positive, uint32_t length)
{
    ENTER();
    note(data->left, number(data->left, length), 0, 0);
    stop(BAD_LENGTH, "out-of-bounds", "declared an array whose length is not positive");
}

EXPORTED void __ubsan_handle_missing_return(void)
{
    ENTER();
    mistake.function = NULL;
    stop(NO_RESULT, "uninitialised", "reached its end without returning a value");
}

/* std::__glibcxx_assert_fail */
WRAPPER(void, _ZSt21__glibcxx_assert_failPKciS0_S0_, const char *file, int line,
        const char *function, const char *condition)
{
    ENTER();
    (void)file, (void)line, (void)function;
    mistake.function = NULL;
    mistake.type = condition;
    if (strstr(condition, "null") || strstr(condition, "pointer()"))
        stop(BAD_ARGUMENT, "null-pointer", "was used on a smart pointer that is null");
    if (!strstr(condition, "size()") && !strstr(condition, "empty()") && !strstr(condition, "_Nm"))
        stop(BAD_ARGUMENT, "abort", "was given arguments that it does not allow");
    stop(BAD_ARGUMENT, "out-of-bounds", "was asked for an element that does not exist");
}
