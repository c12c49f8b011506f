#pragma once
#include <asif/base.h>
__asif_pure int isalnum(int);
__asif_pure int isalpha(int);
__asif_pure int isblank(int);
__asif_pure int iscntrl(int);
__asif_const int isdigit(int);
__asif_pure int isgraph(int);
__asif_pure int islower(int);
__asif_pure int isprint(int);
__asif_pure int ispunct(int);
__asif_pure int isspace(int);
__asif_pure int isupper(int);
__asif_const int isxdigit(int);
__asif_pure int tolower(int);
__asif_pure int toupper(int);
#ifdef __ASIF_POSIX
__asif_const int isascii(int);
__asif_const int toascii(int);
#endif
