#define _GNU_SOURCE
#include <stdio.h>
#include <time.h>

int main(void) {
    char text[200];
    for (time_t time = -20000000000; time < 20000000000; time += 123456789) {
        struct tm date = *gmtime(&time);
        strftime(text, sizeof text, "%c|%A %B %C %D %F %I %j %p %r %R %u %U %w %W %z %Z %%", &date);
        date.tm_mon += 14, date.tm_mday -= 45;
        printf("%s %ld", text, mktime(&date));
        printf(" %s", asctime(&date));
    }
    for (time_t time = 951700000; time < 951900000; time += 43200) printf("%s", ctime(&time));
    printf("%zu\n", strftime(text, 4, "%Y", localtime(&(time_t){0})));
}
