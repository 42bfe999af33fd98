extern void music_play(void);
unsigned char score;

static int twice(int n)
{
    return n + n;
}

int main(void)
{
    score = twice(21);
    if (score == 0)
        music_play();
    return score;
}
