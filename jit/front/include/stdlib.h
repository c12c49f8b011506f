#pragma once
#include <asif/base.h>
#ifndef __cplusplus
typedef int wchar_t;
#endif
typedef struct { int quot, rem; } div_t;
typedef struct { long quot, rem; } ldiv_t;
typedef struct { long long quot, rem; } lldiv_t;

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
size_t __ctype_get_mb_cur_max(void);
#define MB_CUR_MAX (__ctype_get_mb_cur_max())

__asif_malloc void *malloc(size_t);
__asif_malloc void *calloc(size_t, size_t);
__asif_malloc void *aligned_alloc(size_t, size_t);
void *realloc(void *, size_t);
void free(void *);

__asif_noreturn void abort(void);
__asif_noreturn void exit(int);
__asif_noreturn void _Exit(int);
__asif_noreturn void quick_exit(int);
int atexit(void (*)(void));
int __cxa_at_quick_exit(void (*)(void), void *);
#define at_quick_exit(handler) __cxa_at_quick_exit(handler, 0)
char *getenv(const char *);
int system(const char *);

__asif_pure double atof(const char *);
__asif_pure int atoi(const char *);
__asif_pure long atol(const char *);
__asif_pure long long atoll(const char *);
float strtof(const char *, char **);
double strtod(const char *, char **);
long double strtold(const char *, char **);
long strtol(const char *, char **, int);
long long strtoll(const char *, char **, int);
unsigned long strtoul(const char *, char **, int);
unsigned long long strtoull(const char *, char **, int);

int rand(void);
void srand(unsigned);
void *bsearch(const void *, const void *, size_t, size_t, int (*)(const void *, const void *));
void qsort(void *, size_t, size_t, int (*)(const void *, const void *));
__asif_const int abs(int);
__asif_const long labs(long);
__asif_const long long llabs(long long);
__asif_const div_t div(int, int);
__asif_const ldiv_t ldiv(long, long);
__asif_const lldiv_t lldiv(long long, long long);

int mblen(const char *, size_t);
int mbtowc(wchar_t *, const char *, size_t);
int wctomb(char *, wchar_t);
size_t mbstowcs(wchar_t *, const char *, size_t);
size_t wcstombs(char *, const wchar_t *, size_t);

#ifdef __ASIF_POSIX
#include <alloca.h>
#include <sys/types.h>
int posix_memalign(void **, size_t, size_t);
void *reallocarray(void *, size_t, size_t);
long random(void);
long lrand48(void);
void srandom(unsigned);
int rand_r(unsigned *);
double drand48(void);
void srand48(long);
int setenv(const char *, const char *, int);
int unsetenv(const char *);
int putenv(char *);
int mkstemp(char *);
char *realpath(const char *, char *);
#endif

#ifdef _GNU_SOURCE
void qsort_r(void *, size_t, size_t, int (*)(const void *, const void *, void *), void *);
#endif
