/* The dates of <time.h>. As in the sandbox, local time is UTC. */
#include <time.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR, THURSDAY = 4 };
static const char weekdays[][10] = {"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};
static const char months[][10] = {"January", "February", "March",     "April",   "May",      "June",
                                  "July",    "August",   "September", "October", "November", "December"};

static long floor_divide(long a, long b) { return a / b - (a % b < 0); }

/* The days from the start of 1970 to the start of a month, counted from January of the year 0. */
static long days_before(long month) {
    /* A year that starts in March has its leap day last, and its months average 30.6 days. */
    long year = floor_divide(month - 2, 12), since_march = month - 2 - 12 * year;
    long leap_days = floor_divide(year, 4) - floor_divide(year, 100) + floor_divide(year, 400);
    return 365 * year + leap_days + (306 * since_march + 5) / 10 - 719468;
}

struct tm *gmtime_r(const time_t *time, struct tm *date) {
    long day = floor_divide(*time, DAY), second = *time - day * DAY;
    /* There are 4,800 months in 146,097 days, so this guess is at most two too late. */
    long month = 1970 * 12 + floor_divide(day * 4800, 146097) + 1;
    while (days_before(month) > day) month--;
    long year = floor_divide(month, 12);
    if (year - 1900 != (int)(year - 1900)) return fail(EOVERFLOW), NULL;
    *date = (struct tm){
        .tm_sec = second % MINUTE,
        .tm_min = second % HOUR / MINUTE,
        .tm_hour = second / HOUR,
        .tm_mday = day - days_before(month) + 1,
        .tm_mon = month - 12 * year,
        .tm_year = year - 1900,
        .tm_wday = ((day + THURSDAY) % 7 + 7) % 7,
        .tm_yday = day - days_before(12 * year),
        .tm_zone = "GMT",
    };
    return date;
}

struct tm *localtime_r(const time_t *time, struct tm *date) {
    return gmtime_r(time, date) ? date->tm_zone = "UTC", date : NULL;
}

static struct tm shared_date;
struct tm *gmtime(const time_t *time) { return gmtime_r(time, &shared_date); }
struct tm *localtime(const time_t *time) { return localtime_r(time, &shared_date); }
void tzset(void) {}

time_t timegm(struct tm *date) {
    long day = days_before(12 * (date->tm_year + 1900L) + date->tm_mon) + date->tm_mday - 1;
    time_t time = day * DAY + (long)date->tm_hour * HOUR + (long)date->tm_min * MINUTE + date->tm_sec;
    return gmtime_r(&time, date) ? time : -1;
}

time_t mktime(struct tm *date) {
    if (date->tm_isdst > 0) date->tm_hour--;
    time_t time = timegm(date);
    date->tm_zone = "UTC";
    return time;
}

/* Writes what one conversion of strftime stands for, which takes less than 64 bytes. */
static void spell_date(char *to, char specifier, const struct tm *date) {
    const char *weekday = date->tm_wday < 7U ? weekdays[date->tm_wday] : "?";
    const char *month = date->tm_mon < 12U ? months[date->tm_mon] : "?";
    long year = date->tm_year + 1900L;
    switch (specifier) {
    case 'a': sprintf(to, "%.3s", weekday); break;
    case 'A': strcpy(to, weekday); break;
    case 'b': case 'h': sprintf(to, "%.3s", month); break;
    case 'B': strcpy(to, month); break;
    case 'c': strftime(to, 64, "%a %b %e %T %Y", date); break;
    case 'C': sprintf(to, "%ld", floor_divide(year, 100)); break;
    case 'd': sprintf(to, "%02d", date->tm_mday); break;
    case 'D': case 'x': strftime(to, 64, "%m/%d/%y", date); break;
    case 'e': sprintf(to, "%2d", date->tm_mday); break;
    case 'F': strftime(to, 64, "%Y-%m-%d", date); break;
    case 'H': sprintf(to, "%02d", date->tm_hour); break;
    case 'I': sprintf(to, "%02d", date->tm_hour % 12 ?: 12); break;
    case 'j': sprintf(to, "%03d", date->tm_yday + 1); break;
    case 'm': sprintf(to, "%02d", date->tm_mon + 1); break;
    case 'M': sprintf(to, "%02d", date->tm_min); break;
    case 'n': strcpy(to, "\n"); break;
    case 'p': strcpy(to, date->tm_hour < 12 ? "AM" : "PM"); break;
    case 'r': strftime(to, 64, "%I:%M:%S %p", date); break;
    case 'R': strftime(to, 64, "%H:%M", date); break;
    case 'S': sprintf(to, "%02d", date->tm_sec); break;
    case 't': strcpy(to, "\t"); break;
    case 'T': case 'X': strftime(to, 64, "%H:%M:%S", date); break;
    case 'u': sprintf(to, "%d", date->tm_wday ?: 7); break;
    case 'U': sprintf(to, "%02d", (date->tm_yday + 7 - date->tm_wday) / 7); break;
    case 'w': sprintf(to, "%d", date->tm_wday); break;
    case 'W': sprintf(to, "%02d", (date->tm_yday + 7 - (date->tm_wday + 6) % 7) / 7); break;
    case 'y': sprintf(to, "%02ld", year - 100 * floor_divide(year, 100)); break;
    case 'Y': sprintf(to, "%ld", year); break;
    case 'z': strcpy(to, "+0000"); break;
    case 'Z': sprintf(to, "%.60s", date->tm_zone ?: "UTC"); break;
    case '%': strcpy(to, "%"); break;
    default:
        sprintf(to, "the conversion `%%%c` of `strftime`", specifier);
        machine_lack(to);
    }
}

size_t strftime(char *to, size_t room, const char *format, const struct tm *date) {
    size_t length = 0;
    if (room) *to = 0;
    for (; *format; format++) {
        char piece[64] = {*format};
        if (*format == '%' && format[1]) spell_date(piece, *++format, date);
        if (length + strlen(piece) >= room) return 0;
        length = stpcpy(to + length, piece) - to;
    }
    return length;
}

char *asctime(const struct tm *date) {
    static char text[64];
    strftime(text, sizeof text, "%c\n", date);
    return text;
}

char *ctime(const time_t *time) { return asctime(localtime(time)); }
