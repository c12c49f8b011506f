// The built-in headers must agree with glibc, whose code receives these types and values.
#define _GNU_SOURCE
#include <alloca.h>
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <fenv.h>
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <locale.h>
#include <malloc.h>
#include <math.h>
#include <memory.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <setjmp.h>
#include <signal.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/types.h>
#include <sys/wait.h>
#include <threads.h>
#include <time.h>
#include <uchar.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

#define TYPE_OF(x) _Generic((x), signed char: "hh", unsigned char: "uhh", short: "h", \
    unsigned short: "uh", int: "i", unsigned: "u", long: "l", unsigned long: "ul", \
    long long: "ll", unsigned long long: "ull", float: "f", double: "d", long double: "ld")
#define LAYOUT(type) printf("%s: %zu by %zu\n", #type, sizeof(type), _Alignof(type))
#define INTEGER(type) printf("%s: %s\n", #type, TYPE_OF((type)0))
#define AT(type, member) printf("%s at %zu\n", #member, offsetof(type, member))
#define IS(name) printf("%s = %lld %s\n", #name, (long long)(name), TYPE_OF(name))
#define REAL(name) printf("%s = %La %s\n", #name, (long double)(name), TYPE_OF(name))
#define FORMATS(width) puts(PRId##width PRIi##width PRIo##width PRIu##width PRIx##width \
    PRIX##width SCNd##width SCNi##width SCNo##width SCNu##width SCNx##width)

int main(void) {
    LAYOUT(size_t); LAYOUT(ptrdiff_t); LAYOUT(wchar_t); LAYOUT(wint_t); LAYOUT(max_align_t);
    LAYOUT(fpos_t); LAYOUT(mbstate_t); LAYOUT(fenv_t); LAYOUT(fexcept_t); LAYOUT(div_t);
    LAYOUT(ldiv_t); LAYOUT(lldiv_t); LAYOUT(imaxdiv_t); LAYOUT(jmp_buf); LAYOUT(sigjmp_buf);
    LAYOUT(sigset_t); LAYOUT(siginfo_t); LAYOUT(va_list); LAYOUT(sem_t); LAYOUT(thrd_t);
    LAYOUT(tss_t); LAYOUT(mtx_t); LAYOUT(cnd_t); LAYOUT(once_flag); LAYOUT(atomic_flag);
    LAYOUT(wctype_t); LAYOUT(wctrans_t); LAYOUT(pthread_t); LAYOUT(pthread_key_t);
    LAYOUT(pthread_once_t); LAYOUT(pthread_spinlock_t); LAYOUT(pthread_attr_t);
    LAYOUT(pthread_mutex_t); LAYOUT(pthread_mutexattr_t); LAYOUT(pthread_cond_t);
    LAYOUT(pthread_condattr_t); LAYOUT(pthread_rwlock_t); LAYOUT(pthread_rwlockattr_t);
    LAYOUT(pthread_barrier_t); LAYOUT(pthread_barrierattr_t); LAYOUT(struct tm);
    LAYOUT(struct timespec); LAYOUT(struct timeval); LAYOUT(struct lconv); LAYOUT(struct sigaction);
    LAYOUT(struct stat);

    INTEGER(pid_t); INTEGER(clockid_t); INTEGER(uid_t); INTEGER(gid_t); INTEGER(mode_t);
    INTEGER(useconds_t); INTEGER(ssize_t); INTEGER(off_t); INTEGER(time_t); INTEGER(clock_t);
    INTEGER(suseconds_t); INTEGER(blksize_t); INTEGER(blkcnt_t); INTEGER(dev_t); INTEGER(ino_t);
    INTEGER(nlink_t); INTEGER(sig_atomic_t); INTEGER(char16_t); INTEGER(char32_t); INTEGER(int8_t);
    INTEGER(uint8_t); INTEGER(int16_t); INTEGER(uint16_t); INTEGER(int32_t); INTEGER(uint32_t);
    INTEGER(int64_t); INTEGER(uint64_t); INTEGER(int_least8_t); INTEGER(uint_least8_t);
    INTEGER(int_least16_t); INTEGER(uint_least16_t); INTEGER(int_least32_t);
    INTEGER(uint_least32_t); INTEGER(int_least64_t); INTEGER(uint_least64_t); INTEGER(int_fast8_t);
    INTEGER(uint_fast8_t); INTEGER(int_fast16_t); INTEGER(uint_fast16_t); INTEGER(int_fast32_t);
    INTEGER(uint_fast32_t); INTEGER(int_fast64_t); INTEGER(uint_fast64_t); INTEGER(intptr_t);
    INTEGER(uintptr_t); INTEGER(intmax_t); INTEGER(uintmax_t);

    AT(struct tm, tm_mday); AT(struct tm, tm_isdst); AT(struct tm, tm_gmtoff);
    AT(struct tm, tm_zone); AT(struct lconv, grouping); AT(struct lconv, currency_symbol);
    AT(struct lconv, negative_sign); AT(struct lconv, frac_digits); AT(struct lconv, n_sign_posn);
    AT(struct lconv, int_n_sign_posn); AT(struct sigaction, sa_handler);
    AT(struct sigaction, sa_sigaction); AT(struct sigaction, sa_mask);
    AT(struct sigaction, sa_flags); AT(siginfo_t, si_code); AT(siginfo_t, si_pid);
    AT(siginfo_t, si_uid); AT(siginfo_t, si_status); AT(siginfo_t, si_addr);
    AT(struct stat, st_nlink); AT(struct stat, st_mode); AT(struct stat, st_gid);
    AT(struct stat, st_rdev); AT(struct stat, st_size); AT(struct stat, st_blocks);
    AT(struct stat, st_mtime); AT(struct stat, st_ctim); AT(ldiv_t, rem);

    IS(S_IRWXU); IS(S_IRUSR); IS(S_IWUSR); IS(S_IXUSR); IS(S_IRWXG); IS(S_IRGRP); IS(S_IWGRP);
    IS(S_IXGRP); IS(S_IRWXO); IS(S_IROTH); IS(S_IWOTH); IS(S_IXOTH); IS(EPERM); IS(ENOENT);
    IS(ESRCH); IS(EINTR); IS(EIO); IS(ENXIO); IS(E2BIG); IS(ENOEXEC); IS(EBADF); IS(ECHILD);
    IS(EAGAIN); IS(EWOULDBLOCK); IS(ENOMEM); IS(EACCES); IS(EFAULT); IS(EBUSY); IS(EEXIST);
    IS(EXDEV); IS(ENODEV); IS(ENOTDIR); IS(EISDIR); IS(EINVAL); IS(ENFILE); IS(EMFILE); IS(ENOTTY);
    IS(ETXTBSY); IS(EFBIG); IS(ENOSPC); IS(ESPIPE); IS(EROFS); IS(EMLINK); IS(EPIPE); IS(EDOM);
    IS(ERANGE); IS(EDEADLK); IS(ENAMETOOLONG); IS(ENOLCK); IS(ENOSYS); IS(ENOTEMPTY); IS(ELOOP);
    IS(ENOMSG); IS(ENODATA); IS(EPROTO); IS(EBADMSG); IS(EOVERFLOW); IS(EILSEQ); IS(ENOTSOCK);
    IS(EMSGSIZE); IS(ENOTSUP); IS(EOPNOTSUPP); IS(EADDRINUSE); IS(ENETUNREACH); IS(ECONNABORTED);
    IS(ECONNRESET); IS(ENOBUFS); IS(ENOTCONN); IS(ETIMEDOUT); IS(ECONNREFUSED); IS(EALREADY);
    IS(EINPROGRESS); IS(ECANCELED); IS(EOWNERDEAD); IS(O_RDONLY); IS(O_WRONLY); IS(O_RDWR);
    IS(O_ACCMODE); IS(O_CREAT); IS(O_EXCL); IS(O_NOCTTY); IS(O_TRUNC); IS(O_APPEND); IS(O_NONBLOCK);
    IS(O_DIRECTORY); IS(O_NOFOLLOW); IS(O_CLOEXEC); IS(O_SYNC); IS(F_DUPFD); IS(F_GETFD);
    IS(F_SETFD); IS(F_GETFL); IS(F_SETFL); IS(FD_CLOEXEC); IS(AT_FDCWD); IS(FE_INVALID);
    IS(FE_DIVBYZERO); IS(FE_OVERFLOW); IS(FE_UNDERFLOW); IS(FE_INEXACT); IS(FE_ALL_EXCEPT);
    IS(FE_TONEAREST); IS(FE_DOWNWARD); IS(FE_UPWARD); IS(FE_TOWARDZERO); IS(FLT_RADIX);
    IS(FLT_ROUNDS); IS(FLT_EVAL_METHOD); IS(DECIMAL_DIG); IS(FLT_DIG); IS(FLT_DECIMAL_DIG);
    IS(FLT_MIN_EXP); IS(FLT_MAX_EXP); IS(FLT_MIN_10_EXP); IS(FLT_MAX_10_EXP); IS(FLT_HAS_SUBNORM);
    IS(DBL_DIG); IS(DBL_DECIMAL_DIG); IS(DBL_MIN_EXP); IS(DBL_MAX_EXP); IS(DBL_MIN_10_EXP);
    IS(DBL_MAX_10_EXP); IS(DBL_HAS_SUBNORM); IS(LDBL_DIG); IS(LDBL_DECIMAL_DIG); IS(LDBL_MIN_EXP);
    IS(LDBL_MAX_EXP); IS(LDBL_MIN_10_EXP); IS(LDBL_MAX_10_EXP); IS(LDBL_HAS_SUBNORM); IS(CHAR_BIT);
    IS(MB_LEN_MAX); IS(CHAR_MIN); IS(CHAR_MAX); IS(SCHAR_MIN); IS(SCHAR_MAX); IS(UCHAR_MAX);
    IS(SHRT_MIN); IS(SHRT_MAX); IS(USHRT_MAX); IS(INT_MIN); IS(INT_MAX); IS(UINT_MAX); IS(LONG_MIN);
    IS(LONG_MAX); IS(ULONG_MAX); IS(LLONG_MIN); IS(LLONG_MAX); IS(ULLONG_MAX); IS(CHAR_WIDTH);
    IS(SCHAR_WIDTH); IS(UCHAR_WIDTH); IS(SHRT_WIDTH); IS(USHRT_WIDTH); IS(INT_WIDTH);
    IS(UINT_WIDTH); IS(LONG_WIDTH); IS(ULONG_WIDTH); IS(LLONG_WIDTH); IS(ULLONG_WIDTH);
    IS(SSIZE_MAX); IS(PATH_MAX); IS(NAME_MAX); IS(PIPE_BUF); IS(LINE_MAX); IS(LC_CTYPE);
    IS(LC_NUMERIC); IS(LC_TIME); IS(LC_COLLATE); IS(LC_MONETARY); IS(LC_MESSAGES); IS(LC_ALL);
    IS(FP_NAN); IS(FP_INFINITE); IS(FP_ZERO); IS(FP_SUBNORMAL); IS(FP_NORMAL); IS(FP_ILOGB0);
    IS(FP_ILOGBNAN); IS(MATH_ERRNO); IS(MATH_ERREXCEPT); IS(math_errhandling);
    IS(PTHREAD_ONCE_INIT); IS(PTHREAD_CREATE_JOINABLE); IS(PTHREAD_CREATE_DETACHED);
    IS(PTHREAD_MUTEX_DEFAULT); IS(PTHREAD_MUTEX_NORMAL); IS(PTHREAD_MUTEX_RECURSIVE);
    IS(PTHREAD_MUTEX_ERRORCHECK); IS(PTHREAD_PROCESS_PRIVATE); IS(PTHREAD_PROCESS_SHARED);
    IS(PTHREAD_BARRIER_SERIAL_THREAD); IS(SIGHUP); IS(SIGINT); IS(SIGQUIT); IS(SIGILL); IS(SIGTRAP);
    IS(SIGABRT); IS(SIGBUS); IS(SIGFPE); IS(SIGKILL); IS(SIGUSR1); IS(SIGSEGV); IS(SIGUSR2);
    IS(SIGPIPE); IS(SIGALRM); IS(SIGTERM); IS(SIGCHLD); IS(SIGCONT); IS(SIGSTOP); IS(SIGTSTP);
    IS(SIGXCPU); IS(SIGVTALRM); IS(SIGPROF); IS(SIGWINCH); IS(SIGSYS); IS(SA_SIGINFO);
    IS(SA_ONSTACK); IS(SA_RESTART); IS(SA_NODEFER); IS(SA_RESETHAND); IS(SIG_BLOCK);
    IS(SIG_UNBLOCK); IS(SIG_SETMASK); IS(INT8_MIN); IS(INT8_MAX); IS(UINT8_MAX); IS(INT16_MIN);
    IS(INT16_MAX); IS(UINT16_MAX); IS(INT32_MIN); IS(INT32_MAX); IS(UINT32_MAX); IS(INT64_MIN);
    IS(INT64_MAX); IS(UINT64_MAX); IS(INT_LEAST8_MIN); IS(INT_LEAST8_MAX); IS(UINT_LEAST8_MAX);
    IS(INT_LEAST16_MIN); IS(INT_LEAST16_MAX); IS(UINT_LEAST16_MAX); IS(INT_LEAST32_MIN);
    IS(INT_LEAST32_MAX); IS(UINT_LEAST32_MAX); IS(INT_LEAST64_MIN); IS(INT_LEAST64_MAX);
    IS(UINT_LEAST64_MAX); IS(INT_FAST8_MIN); IS(INT_FAST8_MAX); IS(UINT_FAST8_MAX);
    IS(INT_FAST16_MIN); IS(INT_FAST16_MAX); IS(UINT_FAST16_MAX); IS(INT_FAST32_MIN);
    IS(INT_FAST32_MAX); IS(UINT_FAST32_MAX); IS(INT_FAST64_MIN); IS(INT_FAST64_MAX);
    IS(UINT_FAST64_MAX); IS(INTPTR_MIN); IS(INTPTR_MAX); IS(UINTPTR_MAX); IS(INTMAX_MIN);
    IS(INTMAX_MAX); IS(UINTMAX_MAX); IS(PTRDIFF_MIN); IS(PTRDIFF_MAX); IS(SIZE_MAX);
    IS(SIG_ATOMIC_MIN); IS(SIG_ATOMIC_MAX); IS(WCHAR_MIN); IS(WCHAR_MAX); IS(WINT_MIN);
    IS(WINT_MAX); IS(EOF); IS(BUFSIZ); IS(_IOFBF); IS(_IOLBF); IS(_IONBF); IS(SEEK_SET);
    IS(SEEK_CUR); IS(SEEK_END); IS(FOPEN_MAX); IS(FILENAME_MAX); IS(L_tmpnam); IS(TMP_MAX);
    IS(EXIT_SUCCESS); IS(EXIT_FAILURE); IS(RAND_MAX); IS(PROT_NONE); IS(PROT_READ); IS(PROT_WRITE);
    IS(PROT_EXEC); IS(MAP_SHARED); IS(MAP_PRIVATE); IS(MAP_FIXED); IS(MAP_ANONYMOUS); IS(MAP_ANON);
    IS(MAP_NORESERVE); IS(MAP_POPULATE); IS(MADV_NORMAL); IS(MADV_DONTNEED); IS(S_IFMT);
    IS(S_IFIFO); IS(S_IFCHR); IS(S_IFDIR); IS(S_IFREG); IS(S_IFLNK); IS(WNOHANG); IS(WUNTRACED);
    IS(TSS_DTOR_ITERATIONS); IS(CLOCKS_PER_SEC); IS(TIME_UTC); IS(CLOCK_REALTIME);
    IS(CLOCK_MONOTONIC); IS(CLOCK_PROCESS_CPUTIME_ID); IS(CLOCK_THREAD_CPUTIME_ID);
    IS(CLOCK_MONOTONIC_RAW); IS(STDIN_FILENO); IS(STDOUT_FILENO); IS(STDERR_FILENO); IS(F_OK);
    IS(X_OK); IS(W_OK); IS(R_OK); IS(_SC_CLK_TCK); IS(_SC_PAGESIZE); IS(_SC_PAGE_SIZE);
    IS(_SC_NPROCESSORS_CONF); IS(_SC_NPROCESSORS_ONLN); IS(_POSIX_VERSION); IS(WEOF); IS(thrd_busy);
    IS(thrd_nomem); IS(thrd_timedout); IS(mtx_recursive); IS(mtx_timed); IS(memory_order_seq_cst);
    IS(UINT32_C(1)); IS(INT64_C(1)); IS(UINT8_C(1));

    REAL(M_E); REAL(M_LOG2E); REAL(M_LOG10E); REAL(M_LN2); REAL(M_LN10); REAL(M_PI); REAL(M_PI_2);
    REAL(M_PI_4); REAL(M_1_PI); REAL(M_2_PI); REAL(M_2_SQRTPI); REAL(M_SQRT2); REAL(M_SQRT1_2);
    REAL(FLT_MAX); REAL(FLT_MIN); REAL(FLT_EPSILON); REAL(FLT_TRUE_MIN); REAL(FLT_MANT_DIG);
    REAL(DBL_MAX); REAL(DBL_MIN); REAL(DBL_EPSILON); REAL(DBL_TRUE_MIN); REAL(DBL_MANT_DIG);
    REAL(LDBL_MAX); REAL(LDBL_MIN); REAL(LDBL_EPSILON); REAL(LDBL_TRUE_MIN); REAL(LDBL_MANT_DIG);
    REAL(HUGE_VAL); REAL(HUGE_VALF); REAL(HUGE_VALL); REAL(INFINITY); REAL(NAN);

    FORMATS(8); FORMATS(16); FORMATS(32); FORMATS(64); FORMATS(LEAST8); FORMATS(LEAST16);
    FORMATS(LEAST32); FORMATS(LEAST64); FORMATS(FAST8); FORMATS(FAST16); FORMATS(FAST32);
    FORMATS(FAST64); FORMATS(PTR); FORMATS(MAX);
}
