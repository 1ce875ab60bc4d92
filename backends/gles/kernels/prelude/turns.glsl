// Ends every program.

#if TURNS > 1
#undef main
void main() {
    for (turn = 0; turn < TURNS; ++turn) {
        take_turn();
    }
}
#endif
