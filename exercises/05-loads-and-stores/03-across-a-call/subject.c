void notify(void);
void watch(int *place);

static int events;
static void count_event(void) { events++; }
int events_so_far(void) { return events; }

int around_unknown(const int *level) {
    int before = *level;
    notify();
    return before + *level;
}

int around_known(const int *level) {
    int before = *level;
    count_event();
    return before + *level;
}

int after_watching(void) {
    int mine = 0;
    watch(&mine);
    mine = {{level}};
    notify();
    return mine;
}
