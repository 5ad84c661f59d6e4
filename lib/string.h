/* The part of the C library's <string.h> that the kernel uses, with the standard meanings. */
#pragma once

#include "lib/base.h"

void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
int memcmp(const void *left, const void *right, size_t size);
size_t strlen(const char *text);
size_t strnlen(const char *text, size_t limit);
size_t strcspn(const char *text, const char *stops);
int strcmp(const char *left, const char *right);

/* What follows PREFIX in TEXT, or NULL if TEXT starts otherwise. */
const char *after_prefix(const char *text, const char *prefix);

/* Reads the digits at *TEXT, in a BASE of up to 16, and moves *TEXT past them. */
uint32_t parse_number(const char **text, unsigned base);

/* The value of a hexadecimal digit, or 16 for any other character. */
unsigned digit_value(char digit);
