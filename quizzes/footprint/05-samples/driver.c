int every_fourth(const short *samples, int n), above_mean(const int *samples, int n), mix(int tracks[3][128]);

_Alignas(64) short narrow[{{n}}];
_Alignas(64) int wide[{{n}}], tracks[3][128];

int main(void) {
    return every_fourth(narrow, {{n}}) + above_mean(wide, {{n}}) + mix(tracks);
}
