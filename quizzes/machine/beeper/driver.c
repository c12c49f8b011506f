void beep(void);

int main(void) {
    for (int i = 0; i < {{times}}; i++)
        beep();
    return 0;
}
