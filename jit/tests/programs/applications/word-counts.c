#include <stdio.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
enum { SLOTS = 37 };
static struct entry { char word[11]; unsigned char count; } table[SLOTS];

static struct entry *find(const char *word) {
    unsigned hash = 7;
    for (const char *at = word; *at; at++) hash = (hash << 5 | hash >> 27) ^ *at;
    struct entry *entry = &table[hash % SLOTS];
    while (entry->count && strcmp(entry->word, word)) entry = table + (entry - table + 1) % SLOTS;
    return entry;
}
static int by_count(const void *left, const void *right) {
    const struct entry *a = left, *b = right;
    return a->count != b->count ? b->count - a->count : strcmp(a->word, b->word);
}

int main(void) {
    const char *text = "A load after a store needs no load; a store before a store needs no store.";
    while (*text) {
        char word[11] = "", *end = word;
        while (isalpha(*text)) *end++ = tolower(*text++);
        text++;
        if (end == word) continue;
        struct entry *entry = find(word);
        if (!entry->count++) memcpy(entry->word, word, sizeof word);
    }
    qsort(table, SLOTS, sizeof *table, by_count);
    for (struct entry *entry = table; entry->count; entry++) printf("%-8s%d\n", entry->word, entry->count);
}
