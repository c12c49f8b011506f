#pragma once
#include <asif/base.h>

void *memcpy(void *, const void *, size_t);
void *memmove(void *, const void *, size_t);
void *memset(void *, int, size_t);
__asif_pure int memcmp(const void *, const void *, size_t);
__asif_pure void *memchr(const void *, int, size_t);
char *strcpy(char *, const char *);
char *strcat(char *, const char *);
char *strtok(char *, const char *);
char *strncpy(char *, const char *, size_t);
char *strncat(char *, const char *, size_t);
__asif_pure size_t strlen(const char *);
__asif_pure int strcmp(const char *, const char *);
__asif_pure int strcoll(const char *, const char *);
__asif_pure int strncmp(const char *, const char *, size_t);
__asif_pure char *strchr(const char *, int);
__asif_pure char *strrchr(const char *, int);
__asif_pure char *strstr(const char *, const char *);
__asif_pure char *strpbrk(const char *, const char *);
__asif_pure size_t strspn(const char *, const char *);
__asif_pure size_t strcspn(const char *, const char *);
size_t strxfrm(char *, const char *, size_t);
char *strerror(int);

#if defined __ASIF_POSIX || __STDC_VERSION__ >= 202311L
void *memset_explicit(void *, int, size_t);
void *memccpy(void *, const void *, int, size_t);
__asif_malloc char *strdup(const char *);
__asif_malloc char *strndup(const char *, size_t);
#endif

#if defined __ASIF_POSIX || __STDC_WANT_LIB_EXT1__
int memset_s(void *, size_t, int, size_t);
#endif
#if __STDC_WANT_LIB_EXT1__
typedef int errno_t;
typedef size_t rsize_t;
#define RSIZE_MAX (__SIZE_MAX__ >> 1)
#endif

#ifdef __ASIF_POSIX
#include <strings.h>
void explicit_bzero(void *, size_t);
__asif_pure size_t strnlen(const char *, size_t);
char *stpcpy(char *, const char *);
char *stpncpy(char *, const char *, size_t);
char *strtok_r(char *, const char *, char **);
char *strsep(char **, const char *);
char *strsignal(int);
#endif

#ifdef _GNU_SOURCE
void *mempcpy(void *, const void *, size_t);
__asif_pure void *memrchr(const void *, int, size_t);
__asif_pure void *memmem(const void *, size_t, const void *, size_t);
__asif_pure char *strchrnul(const char *, int);
__asif_pure char *strcasestr(const char *, const char *);
#endif
