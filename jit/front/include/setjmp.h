#pragma once
#include <asif/base.h>
typedef struct __jmp_buf_tag { long __opaque[25]; } jmp_buf[1];

__attribute__((__returns_twice__)) int _setjmp(jmp_buf);
#define setjmp(buffer) _setjmp(buffer)
__asif_noreturn void longjmp(jmp_buf, int);

#ifdef __ASIF_POSIX
typedef jmp_buf sigjmp_buf;
__attribute__((__returns_twice__)) int __sigsetjmp(sigjmp_buf, int);
#define sigsetjmp(buffer, save_mask) __sigsetjmp(buffer, save_mask)
__asif_noreturn void siglongjmp(sigjmp_buf, int);
__asif_noreturn void _longjmp(jmp_buf, int);
#endif
