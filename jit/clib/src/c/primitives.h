/* What the abstract machine or the emulator does for the C library. The library is one translation
   unit: this file, and then the others.

   No other thread runs while library code does, unless it waits or calls back into the program. So
   it needs no locks. Its own state is `volatile`, which here means that no race on it is looked for. */
#define _GNU_SOURCE
#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NEVER (-1UL)
#define UNLIMITED (-1UL)
#define SECOND 1000000000UL

void *machine_allocate(size_t size, size_t alignment, int is_zeroed);

/* Descriptors 1 and 2 can be written, and stdin is read a byte at a time. */
int machine_print(int descriptor, const char *format, va_list arguments);
long machine_write(int descriptor, const void *bytes, size_t size, int is_buffered);
/* These two are about stdout's buffer. */
void machine_flush(void);
void machine_buffer(int mode);
int machine_read(void);

/* These two return how many characters the number took, and set errno. */
union number { long integer; float single; double twice; long double extended; };
size_t machine_parse_integer(const char *text, union number *result, int base, int is_signed);
size_t machine_parse_float(const char *text, union number *result, size_t size);
void machine_describe_error(char *text, int error);

/* Nanoseconds since the program began. */
unsigned long machine_now(void);

_Noreturn void machine_abort(void);
/* Gives up, for want of what is named. */
_Noreturn void machine_lack(const char *what);

/* Only the abstract machine heeds these. The complaint is about the program's call. */
#define REQUIRE(condition, complaint) __builtin_asif_require(condition, "invalid-argument", complaint)
#define MARK __builtin_asif_mark

/* Gives an error or zero. A size of zero asks for the usual stack. */
int machine_spawn(void (*function)(void *), void *argument, size_t stack_size);
_Noreturn void machine_finish(void);
/* Sleeps until the address is woken or the time has come. */
void machine_wait(const volatile void *address, unsigned long until);
void machine_wake(const volatile void *address);
/* What comes before a release happens before what follows a later acquire of the same address. */
void machine_release(const volatile void *address);
void machine_acquire(const volatile void *address);

_Thread_local int __errno;
int *__errno_location(void) { return &__errno; }

static int fail(int error) {
    errno = error;
    return -1;
}
