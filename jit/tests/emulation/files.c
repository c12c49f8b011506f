#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    FILE *file = fopen("notes", "w");
    fprintf(file, "%d apples\nand %.2f pears\n", 3, 1.5);
    printf("%d %ld\n", fgetc(file), (long)(ferror(file) != 0));
    fclose(file);
    file = fopen("notes", "a+");
    fputs("last", file);
    rewind(file);
    char *line = NULL;
    size_t room = 0;
    for (long length; (length = getline(&line, &room, file)) >= 0;) printf("%ld [%s]\n", length, line);
    printf("%d %d\n", rename("notes", "kept"), remove("notes") < 0 && errno == ENOENT);
    printf("%d %d\n", !fopen("kept", "wx"), fputc('x', fopen("kept", "r")));
    printf("%d\n", remove("kept"));
    rewind(file);
    printf("%c\n", fgetc(file));
    asprintf(&line, "%5s|", "ab");
    puts(line);
    fopen("/etc/passwd", "r");
}
