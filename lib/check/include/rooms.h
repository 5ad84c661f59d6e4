/* Under --check, the two headers beside this one stand before the C library's. Their macros tell
 * lib/check/strings.c the size of an array of char, which matters if it lies within a struct. */
#pragma once

char *__check_note_room(const void *start, __SIZE_TYPE__ size);

/* The struct lets this compile for a flexible array member, which sizeof would refuse. */
#define CHECK_SIZE(array)                    \
    (sizeof(struct __attribute__((packed)) { \
         char first;                         \
         __typeof__(array) rest;             \
     }) -                                    \
     1)
/* An array of one is the old way to write a flexible member. An array of unknown or variable length
 * is compatible with it, and so is left out too. */
#define CHECK_HAS_TYPE(x, type) __builtin_types_compatible_p(__typeof__(x), type)
#define CHECK_ROOM(x)                                                               \
    __builtin_choose_expr(CHECK_HAS_TYPE(x, char[]) && !CHECK_HAS_TYPE(x, char[1]), \
                          __check_note_room((const void *)(__SIZE_TYPE__)(x), CHECK_SIZE(x)), (x))

/* For a format and the first six arguments after it. */
#define CHECK_ROOMS(format, ...) format __VA_OPT__(, CHECK_ROOMS_1(__VA_ARGS__))
#define CHECK_ROOMS_1(x, ...) CHECK_ROOM(x) __VA_OPT__(, CHECK_ROOMS_2(__VA_ARGS__))
#define CHECK_ROOMS_2(x, ...) CHECK_ROOM(x) __VA_OPT__(, CHECK_ROOMS_3(__VA_ARGS__))
#define CHECK_ROOMS_3(x, ...) CHECK_ROOM(x) __VA_OPT__(, CHECK_ROOMS_4(__VA_ARGS__))
#define CHECK_ROOMS_4(x, ...) CHECK_ROOM(x) __VA_OPT__(, CHECK_ROOMS_5(__VA_ARGS__))
#define CHECK_ROOMS_5(x, ...) CHECK_ROOM(x) __VA_OPT__(, CHECK_ROOMS_6(__VA_ARGS__))
#define CHECK_ROOMS_6(x, ...) CHECK_ROOM(x) __VA_OPT__(, __VA_ARGS__)
