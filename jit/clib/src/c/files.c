/* Files for a program that has no file system. Each is in the program's own memory. A name with a `/`
   stops the emulator, as it would the sandbox. The abstract machine goes on, unless the file should
   have been on the disk already. */

void machine_forbid_opening(void);
void machine_forbid_changing(void);

struct named_file { char *volatile name; volatile struct contents *volatile contents; struct named_file *volatile next; };
static struct named_file *volatile named_files;

/* The link that leads to the file, or the null one at the end of the list. */
static struct named_file *volatile *find_file(const char *name) {
    struct named_file *volatile *link = &named_files;
    machine_acquire(&named_files);
    while (*link && strcmp((*link)->name, name)) link = &(*link)->next;
    machine_release(&named_files);
    return link;
}

static int is_missing(const char *name) {
    if (strchr(name, '/')) machine_lack("the files on the disk");
    return fail(ENOENT);
}

FILE *fopen(const char *name, const char *how) {
    if (strchr(name, '/')) machine_forbid_opening();
    int mode = *how == 'r' ? READS : *how == 'w' ? WRITES : *how == 'a' ? WRITES | APPENDS : 0;
    struct named_file *volatile *link = find_file(name);
    REQUIRE(mode, "has a mode that does not begin with `r`, `w` or `a`");
    if (!mode) return fail(EINVAL), NULL;
    if (!*link && *how == 'r') return is_missing(name), NULL;
    if (*link && *how == 'w' && strchr(how, 'x')) return fail(EEXIST), NULL;
    if (!*link) {
        *link = malloc(sizeof **link);
        **link = (struct named_file){strdup(name), calloc(1, sizeof(struct contents))};
        (*link)->contents->users++;
        machine_release(&named_files);
    }
    if (*how == 'w') (*link)->contents->size = 0;
    return open_stream((*link)->contents, strchr(how, '+') ? mode | READS | WRITES : mode);
}

int remove(const char *name) {
    if (strchr(name, '/')) machine_forbid_changing();
    struct named_file *volatile *link = find_file(name), *file = *link;
    if (!file) return is_missing(name);
    *link = file->next;
    let_go(file->contents);
    free(file->name);
    free(file);
    return 0;
}

int rename(const char *old_name, const char *new_name) {
    if (strchr(old_name, '/') || strchr(new_name, '/')) machine_forbid_changing();
    struct named_file *file = *find_file(old_name), *replaced = *find_file(new_name);
    if (!file) return is_missing(old_name);
    if (replaced && replaced != file) remove(new_name);
    free(file->name);
    file->name = strdup(new_name);
    return 0;
}

char *tmpnam(char *name) {
    static unsigned count;
    if (!name) name = malloc(L_tmpnam);
    sprintf(name, "t-%x", count++);
    return name;
}

FILE *fmemopen(void *bytes, size_t size, const char *how) {
    if (*how != 'r' || strchr(how, '+') || !bytes) machine_lack("`fmemopen` for writing");
    struct contents *contents = calloc(1, sizeof *contents);
    *contents = (struct contents){memcpy(malloc(size), bytes, size), size, size};
    return open_stream(contents, READS);
}

int fgetpos(FILE *stream, fpos_t *position) { return (position->__opaque[0] = ftell(stream)) < 0 ? -1 : 0; }
int fsetpos(FILE *stream, const fpos_t *position) { return fseek(stream, position->__opaque[0], SEEK_SET); }
int fseeko(FILE *stream, off_t offset, int whence) { return fseek(stream, offset, whence); }
off_t ftello(FILE *stream) { return ftell(stream); }
int getc_unlocked(FILE *stream) { return getc(stream); }
int getchar_unlocked(void) { return getchar(); }
int putc_unlocked(int c, FILE *stream) { return putc(c, stream); }
int putchar_unlocked(int c) { return putchar(c); }
int vscanf(const char *format, va_list arguments) { return vfscanf(stdin, format, arguments); }

ssize_t getdelim(char **line, size_t *room, int last, FILE *stream) {
    size_t length = 0;
    if (!*line) *room = 0;
    for (int c = EOF; c != last || !length;) {
        if (length + 2 > *room) *line = realloc(*line, *room = 2 * length + 120);
        if ((c = fgetc(stream)) == EOF) break;
        (*line)[length++] = c;
    }
    (*line)[length] = 0;
    return length ? length : -1;
}

ssize_t getline(char **line, size_t *room, FILE *stream) { return getdelim(line, room, '\n', stream); }

int vasprintf(char **text, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    return vsprintf(*text = malloc(vsnprintf(NULL, 0, format, again) + 1), format, arguments);
}

int asprintf(char **text, const char *format, ...) WITH_ARGUMENTS(vasprintf(text, format, arguments))
