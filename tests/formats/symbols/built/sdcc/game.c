unsigned char score;
const char title[] = "game";
int twice(int n);

static int clamp(int n)
{
    if (n > 100)
        return 100;
    return n;
}

int sum_to_a_number_with_a_name_longer_than_the_map_has_room_for(int n)
{
    int sum = 0;
    for (int i = 1; i <= n; i++)
        sum += i;
    return sum;
}

int main(void)
{
    score = clamp(twice(21));
    return score;
}
