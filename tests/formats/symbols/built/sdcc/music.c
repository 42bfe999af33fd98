unsigned char tune(void)
{
    return 7;
}
