#include <stdio.h>
#include <stdlib.h>
#include <string.h>
struct entry { struct entry *next; char *word; int count; };
struct table { struct entry **buckets; int size, entries; };

static int bucket_of(const struct table *table, const char *word) {
    unsigned long hash = 5381;
    for (; *word; word++) hash = hash * 33 + *word;
    return hash % table->size;
}

static struct entry *entry_of(struct table *table, const char *word) {
    int bucket = bucket_of(table, word);
    for (struct entry *entry = table->buckets[bucket]; entry; entry = entry->next)
        if (strcmp(entry->word, word) == 0) return entry;
    struct entry *entry = malloc(sizeof *entry);
    *entry = (struct entry){table->buckets[bucket], strdup(word), 0};
    table->entries++;
    return table->buckets[bucket] = entry;
}

int main(void) {
    static char text[100000];
    unsigned state = 1;
    for (size_t i = 0; i < sizeof text; i++) text[i] = "acgt"[(state = state * 1103515245 + 12345) >> 30];
    struct table table = {calloc(49157, sizeof *table.buckets), 49157, 0};
    long total = 0;
    for (int round = 0; round < 30; round++) {
        int length = 3 + round % 5;
        char word[8];
        for (size_t at = 0; at + length <= sizeof text; at++) {
            for (int i = 0; i < length; i++) word[i] = text[at + i];
            word[length] = 0;
            total += ++entry_of(&table, word)->count;
        }
    }
    printf("%d %ld\n", table.entries, total);
}
