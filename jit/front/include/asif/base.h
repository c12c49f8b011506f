/* What nearly every header needs. Prototypes name no parameters, since a macro could spoil one. */
#pragma once
typedef unsigned long size_t;
#ifdef __cplusplus
#define NULL 0L
#else
#define NULL ((void *)0)
#endif

#define __asif_const __attribute__((__const__))
#define __asif_pure __attribute__((__pure__))
#define __asif_malloc __attribute__((__malloc__))
#define __asif_noreturn __attribute__((__noreturn__))

/* As with glibc, a strict -std leaves the names of POSIX to the program unless it asks for them. */
#if !defined __STRICT_ANSI__ || defined _GNU_SOURCE || defined _DEFAULT_SOURCE \
    || defined _POSIX_C_SOURCE || defined _POSIX_SOURCE || defined _XOPEN_SOURCE
#define __ASIF_POSIX 1
#endif
