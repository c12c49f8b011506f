#pragma once
#include <asif/base.h>
#include <asif/mbstate.h>
#ifndef __cplusplus
typedef int wchar_t;
#endif
typedef unsigned wint_t;
typedef struct _IO_FILE FILE;
struct tm;

#define WEOF 4294967295U
#define WCHAR_MIN (-2147483647 - 1)
#define WCHAR_MAX 2147483647

int wprintf(const wchar_t *, ...);
int wscanf(const wchar_t *, ...);
int fwprintf(FILE *, const wchar_t *, ...);
int fwscanf(FILE *, const wchar_t *, ...);
int swprintf(wchar_t *, size_t, const wchar_t *, ...);
int swscanf(const wchar_t *, const wchar_t *, ...);
int vwprintf(const wchar_t *, __builtin_va_list);
int vwscanf(const wchar_t *, __builtin_va_list);
int vfwprintf(FILE *, const wchar_t *, __builtin_va_list);
int vfwscanf(FILE *, const wchar_t *, __builtin_va_list);
int vswprintf(wchar_t *, size_t, const wchar_t *, __builtin_va_list);
int vswscanf(const wchar_t *, const wchar_t *, __builtin_va_list);
wint_t getwchar(void);
wint_t putwchar(wchar_t);
wint_t getwc(FILE *);
wint_t fgetwc(FILE *);
wint_t putwc(wchar_t, FILE *);
wint_t fputwc(wchar_t, FILE *);
wint_t ungetwc(wint_t, FILE *);
wchar_t *fgetws(wchar_t *, int, FILE *);
int fputws(const wchar_t *, FILE *);
int fwide(FILE *, int);

float wcstof(const wchar_t *, wchar_t **);
double wcstod(const wchar_t *, wchar_t **);
long double wcstold(const wchar_t *, wchar_t **);
long wcstol(const wchar_t *, wchar_t **, int);
long long wcstoll(const wchar_t *, wchar_t **, int);
unsigned long wcstoul(const wchar_t *, wchar_t **, int);
unsigned long long wcstoull(const wchar_t *, wchar_t **, int);

wchar_t *wcscpy(wchar_t *, const wchar_t *);
wchar_t *wcscat(wchar_t *, const wchar_t *);
wchar_t *wcsncpy(wchar_t *, const wchar_t *, size_t);
wchar_t *wcsncat(wchar_t *, const wchar_t *, size_t);
wchar_t *wmemcpy(wchar_t *, const wchar_t *, size_t);
wchar_t *wmemmove(wchar_t *, const wchar_t *, size_t);
wchar_t *wmemset(wchar_t *, wchar_t, size_t);
wchar_t *wcstok(wchar_t *, const wchar_t *, wchar_t **);
size_t wcsxfrm(wchar_t *, const wchar_t *, size_t);
size_t wcsftime(wchar_t *, size_t, const wchar_t *, const struct tm *);
__asif_pure size_t wcslen(const wchar_t *);
__asif_pure int wcscmp(const wchar_t *, const wchar_t *);
__asif_pure int wcscoll(const wchar_t *, const wchar_t *);
__asif_pure int wcsncmp(const wchar_t *, const wchar_t *, size_t);
__asif_pure int wmemcmp(const wchar_t *, const wchar_t *, size_t);
__asif_pure wchar_t *wcschr(const wchar_t *, wchar_t);
__asif_pure wchar_t *wcsrchr(const wchar_t *, wchar_t);
__asif_pure wchar_t *wcsstr(const wchar_t *, const wchar_t *);
__asif_pure wchar_t *wcspbrk(const wchar_t *, const wchar_t *);
__asif_pure size_t wcsspn(const wchar_t *, const wchar_t *);
__asif_pure size_t wcscspn(const wchar_t *, const wchar_t *);
__asif_pure wchar_t *wmemchr(const wchar_t *, wchar_t, size_t);

wint_t btowc(int);
int wctob(wint_t);
__asif_pure int mbsinit(const mbstate_t *);
size_t mbrlen(const char *, size_t, mbstate_t *);
size_t mbrtowc(wchar_t *, const char *, size_t, mbstate_t *);
size_t wcrtomb(char *, wchar_t, mbstate_t *);
size_t mbsrtowcs(wchar_t *, const char **, size_t, mbstate_t *);
size_t wcsrtombs(char *, const wchar_t **, size_t, mbstate_t *);
