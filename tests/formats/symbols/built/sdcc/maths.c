static int clamp(int n)
{
    return n < 0 ? 0 : n;
}

int twice(int n)
{
    return clamp(n) * 2;
}
