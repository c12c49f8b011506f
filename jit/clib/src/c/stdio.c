/* <stdio.h>, for the three standard streams and for files in memory. */

/* A file's bytes, which last while it has a name or a stream. */
struct contents { unsigned char *bytes; size_t size, room, users; };

/* A stream of such a file has no descriptor. */
#define IN_MEMORY (-1)
enum { READS = 1, WRITES = 2, APPENDS = 4 };
struct _IO_FILE {
    volatile int descriptor, mode, pushed_back, is_at_end, has_failed;
    volatile struct contents *volatile contents;
    volatile size_t position;
    /* Whether it has been read or written since it was last flushed or moved. */
    volatile int last_use, flushes_seen, is_closed;
};
static FILE streams[] = {{0, READS, EOF}, {1, WRITES, EOF}, {2, WRITES, EOF}};
FILE *stdin = &streams[0], *stdout = &streams[1], *stderr = &streams[2];

int fileno(FILE *stream) { return stream->descriptor; }
int feof(FILE *stream) { return stream->is_at_end; }
int ferror(FILE *stream) { return stream->has_failed; }
void clearerr(FILE *stream) { stream->is_at_end = stream->has_failed = 0; }

static volatile int flushes_of_all;

static int allows(FILE *stream, int use) {
    if (stream->last_use == WRITES && stream->flushes_seen != flushes_of_all) stream->last_use = 0;
    stream->flushes_seen = flushes_of_all;
    REQUIRE(!stream->is_closed, "uses a stream that has been closed");
    REQUIRE((use != READS) | (stream->last_use != WRITES), "reads straight after writing, with no `fflush` or `fseek` between");
    REQUIRE((use != WRITES) | (stream->last_use != READS) | stream->is_at_end, "writes straight after reading, with no `fseek` between");
    stream->last_use = stream->mode == use ? 0 : stream->mode & use;
    if (!(stream->mode & use)) stream->has_failed = -fail(EBADF);
    return stream->mode & use;
}

/* Only stdout has a buffer. */
int fflush(FILE *stream) {
    if (stream) REQUIRE(stream->mode & WRITES, "flushes a stream that is only for input");
    if (stream && stream->last_use == WRITES) stream->last_use = 0;
    if (!stream) flushes_of_all++;
    if (!stream || fileno(stream) == 1) machine_flush();
    return 0;
}

int setvbuf(FILE *stream, char *buffer, int mode, size_t size) {
    if (fileno(stream) == 1) machine_buffer(mode);
    return 0;
}

void setbuf(FILE *stream, char *buffer) { setvbuf(stream, buffer, buffer ? _IOFBF : _IONBF, BUFSIZ); }

ssize_t write(int descriptor, const void *bytes, size_t size) {
    long written = machine_write(descriptor, bytes, size, 0);
    return written < 0 ? fail(EBADF) : written;
}

static FILE *open_stream(volatile struct contents *contents, int mode) {
    FILE *stream = malloc(sizeof *stream);
    *stream = (FILE){IN_MEMORY, mode, EOF, .contents = contents};
    contents->users++;
    return stream;
}

FILE *tmpfile(void) { return open_stream(calloc(1, sizeof(struct contents)), READS | WRITES); }

static void let_go(volatile struct contents *contents) {
    if (--contents->users) return;
    free(contents->bytes);
    free((void *)contents);
}

int fclose(FILE *stream) {
    REQUIRE(!stream->is_closed, "closes a stream a second time");
    stream->is_closed = 1;
    if (fileno(stream) == 1) machine_flush();
    if (fileno(stream) != IN_MEMORY) return 0;
    let_go(stream->contents);
    free(stream);
    return 0;
}

long ftell(FILE *stream) {
    return fileno(stream) == IN_MEMORY ? stream->position - (stream->pushed_back != EOF) : fail(ESPIPE);
}

int fseek(FILE *stream, long offset, int whence) {
    if (fileno(stream) != IN_MEMORY) return fail(ESPIPE);
    offset += whence == SEEK_END ? stream->contents->size : whence == SEEK_CUR ? ftell(stream) : 0;
    if (offset < 0) return fail(EINVAL);
    stream->position = offset;
    stream->pushed_back = EOF;
    stream->is_at_end = stream->last_use = 0;
    return 0;
}

void rewind(FILE *stream) { fseek(stream, 0, SEEK_SET), clearerr(stream); }

static void keep_byte(FILE *stream, unsigned char byte) {
    volatile struct contents *file = stream->contents;
    if (stream->mode & APPENDS) stream->position = file->size;
    if (stream->position >= file->room) {
        file->room = 2 * stream->position + 64;
        file->bytes = realloc(file->bytes, file->room);
    }
    volatile unsigned char *bytes = file->bytes;
    while (file->size <= stream->position) bytes[file->size++] = 0;
    bytes[stream->position++] = byte;
}

size_t fwrite(const void *items, size_t size, size_t count, FILE *stream) {
    if (!allows(stream, WRITES)) return 0;
    if (fileno(stream) == IN_MEMORY) {
        for (size_t at = 0; at < size * count; at++) keep_byte(stream, ((const unsigned char *)items)[at]);
        return size ? count : 0;
    }
    return machine_write(fileno(stream), items, size * count, 1) > 0 ? count : 0;
}

int fputc(int c, FILE *stream) {
    unsigned char byte = c;
    return fwrite(&byte, 1, 1, stream) ? byte : EOF;
}

int putc(int c, FILE *stream) { return fputc(c, stream); }
int putchar(int c) { return fputc(c, stdout); }
int fputs(const char *text, FILE *stream) { return fprintf(stream, "%.*s", (int)strlen(text), text) < 0 ? EOF : 1; }
int puts(const char *text) { return printf("%.*s\n", (int)strlen(text), text); }

void perror(const char *text) {
    if (text && *text) fprintf(stderr, "%s: ", text);
    fprintf(stderr, "%s\n", strerror(errno));
}

/* The body of a function whose last named parameter is `format`. */
#define WITH_ARGUMENTS(call) { \
    va_list arguments; \
    va_start(arguments, format); \
    return call; \
}

int vfprintf(FILE *stream, const char *format, va_list arguments) {
    if (!allows(stream, WRITES)) return -1;
    if (fileno(stream) != IN_MEMORY) return machine_print(fileno(stream), format, arguments);
    va_list again;
    va_copy(again, arguments);
    char text[vsnprintf(NULL, 0, format, again) + 1];
    return fwrite(text, 1, vsnprintf(text, sizeof text, format, arguments), stream);
}

int vprintf(const char *format, va_list arguments) { return vfprintf(stdout, format, arguments); }
int vsprintf(char *to, const char *format, va_list arguments) { return vsnprintf(to, UNLIMITED, format, arguments); }
int printf(const char *format, ...) WITH_ARGUMENTS(vprintf(format, arguments))
int fprintf(FILE *stream, const char *format, ...) WITH_ARGUMENTS(vfprintf(stream, format, arguments))
int sprintf(char *to, const char *format, ...) WITH_ARGUMENTS(vsprintf(to, format, arguments))
int snprintf(char *to, size_t room, const char *format, ...) WITH_ARGUMENTS(vsnprintf(to, room, format, arguments))

int fgetc(FILE *stream) {
    if (!allows(stream, READS)) return EOF;
    volatile struct contents *file = stream->contents;
    int c = stream->pushed_back;
    stream->pushed_back = EOF;
    if (c == EOF && fileno(stream) == 0) c = machine_read();
    if (c == EOF && file && stream->position < file->size)
        c = ((volatile unsigned char *)file->bytes)[stream->position++];
    stream->is_at_end = c == EOF;
    return c;
}

int getc(FILE *stream) { return fgetc(stream); }
int getchar(void) { return fgetc(stdin); }

int ungetc(int c, FILE *stream) {
    if (c == EOF) return EOF;
    stream->is_at_end = 0;
    return stream->pushed_back = (unsigned char)c;
}

char *fgets(char *to, int room, FILE *stream) {
    int length = 0;
    for (int c = 0; length < room - 1 && c != '\n' && (c = fgetc(stream)) != EOF;) to[length++] = c;
    if (length == 0 && room != 1) return NULL;
    to[length] = 0;
    return to;
}

size_t fread(void *to, size_t size, size_t count, FILE *stream) {
    size_t length = 0;
    for (int c; length < size * count && (c = fgetc(stream)) != EOF;) ((char *)to)[length++] = c;
    return size ? length / size : 0;
}

/* Reads from `stream` if there is one, and otherwise from `text`. */
struct scanner {
    FILE *stream;
    const char *text;
    int count;
    /* The field that is being read: how much more of it there may be, and a number's characters. */
    size_t room, length;
    char number[128];
};

static int peek(struct scanner *in) {
    if (in->stream) return ungetc(fgetc(in->stream), in->stream);
    return in->text[in->count] ? (unsigned char)in->text[in->count] : EOF;
}

static int take(struct scanner *in) {
    int c = in->stream ? fgetc(in->stream) : in->text[in->count];
    in->count++;
    in->room--;
    return c;
}

static void skip_space(struct scanner *in) {
    while (isspace(peek(in))) take(in);
}

/* Adds the next character to the number if, in lower case, it is in `set`. */
static int accept(struct scanner *in, const char *set) {
    if (!in->room || in->length + 1 == sizeof in->number) return 0;
    if (peek(in) <= 0 || !strchr(set, tolower(peek(in)))) return 0;
    in->number[in->length++] = take(in);
    in->number[in->length] = 0;
    return 1;
}

static void accept_digits(struct scanner *in, int base) {
    while (accept(in, base == 8 ? "01234567" : base == 16 ? "0123456789abcdef" : "0123456789")) {}
}

static size_t scan_integer(struct scanner *in, char specifier, union number *result) {
    int base = specifier == 'i' ? 0 : specifier == 'o' ? 8 : strchr("du", specifier) ? 10 : 16;
    accept(in, "+-");
    if (base % 16 == 0 && accept(in, "0")) base = accept(in, "x") || base ? 16 : 8;
    accept_digits(in, base);
    return machine_parse_integer(in->number, result, base, specifier == 'd' || specifier == 'i');
}

static size_t scan_float(struct scanner *in, size_t size, union number *result) {
    accept(in, "+-");
    if (accept(in, "in")) {
        while (accept(in, "afinty")) {}
    } else {
        int base = accept(in, "0") && accept(in, "x") ? 16 : 10;
        accept_digits(in, base);
        if (accept(in, ".")) accept_digits(in, base);
        if (accept(in, base == 16 ? "p" : "e")) accept(in, "+-");
        accept_digits(in, 10);
    }
    return machine_parse_float(in->number, result, size);
}

/* Whether the conversion `%c`, `%s` or `%[...]` from `specifier` to `last` takes `c`. */
static int matches(const char *specifier, const char *last, int c) {
    if (*specifier != '[') return *specifier == 'c' || !isspace(c);
    int is_negated = specifier[1] == '^';
    for (const unsigned char *at = (const void *)(specifier + 1 + is_negated); (const char *)at < last; at++) {
        int is_range = at[1] == '-' && (const char *)at + 2 < last;
        if (is_range ? at[0] <= c && c <= at[2] : *at == c) return !is_negated;
        at += 2 * is_range;
    }
    return is_negated;
}

/* Reads characters into `to`, if it is not null. Leaves `*format` at the conversion's last character. */
static size_t scan_text(struct scanner *in, const char **format, char *to) {
    const char *specifier = *format;
    if (*specifier == '[') *format = strchr(specifier + 2 + (specifier[1] == '^'), ']');
    size_t length = 0;
    for (; in->room && peek(in) != EOF && matches(specifier, *format, peek(in)); length++) {
        int c = take(in);
        if (to) to[length] = c;
    }
    if (to && length && *specifier != 'c') to[length] = 0;
    return length;
}

/* The size of what a conversion stores, given its length modifiers. */
static size_t stored_size(const char *modifiers, char specifier, int is_float) {
    if (*modifiers == 'h') return modifiers[1] == 'h' ? 1 : 2;
    if (*modifiers == 'L' && is_float) return sizeof(long double);
    return *modifiers == specifier && specifier != 'p' ? 4 : 8;
}

/* Tells the abstract machine what the argument is taken to point to. */
static void expect_number(void *to, size_t size, int is_float) {
    if (is_float && size == sizeof(float)) MARK("scanned_float", (float *)to);
    else if (is_float && size == sizeof(double)) MARK("scanned_float", (double *)to);
    else if (is_float) MARK("scanned_float", (long double *)to);
    else if (size == sizeof(short)) MARK("scanned_integer", (short *)to);
    else if (size == sizeof(int)) MARK("scanned_integer", (int *)to);
    else if (size == sizeof(long)) MARK("scanned_integer", (long *)to);
}

/* Reads one field, and says whether there was one. */
static int scan_field(struct scanner *in, const char **format, void *to) {
    const char *modifiers;
    size_t width = strtoul(*format, (char **)&modifiers, 10);
    *format = modifiers + strspn(modifiers, "hljztL");
    char specifier = **format;
    if (!strchr("c[n", specifier)) skip_space(in);
    in->room = width ? width : specifier == 'c' ? 1 : UNLIMITED;
    in->length = in->number[0] = 0;
    if (strchr("cs[", specifier)) return scan_text(in, format, to) > 0;

    int is_float = strchr("aefg", tolower(specifier)) != NULL;
    size_t size = stored_size(modifiers, specifier, is_float);
    union number number = {in->count};
    if (specifier != 'n' && !(is_float ? scan_float(in, size, &number) : scan_integer(in, specifier, &number)))
        return 0;
    if (!to) return 1;
    REQUIRE((specifier != 'd') | (size != sizeof(int)) | (number.integer == (int)number.integer),
            "reads a number that an `int` cannot hold");
    expect_number(to, size, is_float);
    memcpy(to, &number, size);
    return 1;
}

static int scan(struct scanner in, const char *format, va_list arguments) {
    int stored = 0;
    for (; *format; format++) {
        if (isspace(*format)) {
            skip_space(&in);
        } else if (*format != '%' || *++format == '%') {
            if (*format == '%') skip_space(&in);
            if (peek(&in) != (unsigned char)*format) break;
            take(&in);
        } else {
            int is_skipped = *format == '*';
            format += is_skipped;
            void *to = is_skipped ? NULL : va_arg(arguments, void *);
            REQUIRE(is_skipped | (to != NULL), "is given a null pointer to store through");
            if (!scan_field(&in, &format, to)) break;
            stored += !is_skipped && *format != 'n';
        }
    }
    return !stored && *format && peek(&in) == EOF ? EOF : stored;
}

int vfscanf(FILE *stream, const char *format, va_list arguments) {
    return scan((struct scanner){.stream = stream}, format, arguments);
}

int vsscanf(const char *text, const char *format, va_list arguments) {
    return scan((struct scanner){.text = text}, format, arguments);
}

int scanf(const char *format, ...) WITH_ARGUMENTS(vfscanf(stdin, format, arguments))
int fscanf(FILE *stream, const char *format, ...) WITH_ARGUMENTS(vfscanf(stream, format, arguments))
int sscanf(const char *text, const char *format, ...) WITH_ARGUMENTS(vsscanf(text, format, arguments))
