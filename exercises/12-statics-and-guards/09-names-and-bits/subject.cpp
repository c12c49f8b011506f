int muted;
static int timeout, level, ticks;

void mute() { muted = 1; }
void go_slow() { timeout = 250; }
void warn() { level = 1; }
void fail() { level = 2; }
void tick() { ticks++; }

int status() { return muted + timeout + level + ticks; }
