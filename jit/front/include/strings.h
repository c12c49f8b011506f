#pragma once
#include <asif/base.h>

__asif_pure int strcasecmp(const char *, const char *);
__asif_pure int strncasecmp(const char *, const char *, size_t);
__asif_const int ffs(int);
__asif_const int ffsl(long);
__asif_const int ffsll(long long);
void bzero(void *, size_t);
void bcopy(const void *, void *, size_t);
__asif_pure int bcmp(const void *, const void *, size_t);
__asif_pure char *index(const char *, int);
__asif_pure char *rindex(const char *, int);
