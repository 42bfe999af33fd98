/* A game's scoring. */

#include <stdint.h>

#define TABLE_SIZE 3

uint16_t high_scores[TABLE_SIZE];

/* Each alien of a chain is worth twice the one before, up to 160 points. */
uint16_t chain_points(uint8_t aliens)
{
    uint16_t total = 0, points = 10;
    while (aliens--) {
        total += points;
        if (points < 160)
            points *= 2;
    }
    return total;
}

/* Writes five digits, and a zero byte. */
void format_score(uint16_t score, char *text)
{
    text[5] = 0;
    for (int8_t place = 4; place >= 0; place--) {
        text[place] = '0' + score % 10;
        score /= 10;
    }
}

/* Returns the score's rank from 1, or 0 if it is too low for the table. */
uint8_t enter_score(uint16_t score)
{
    uint8_t rank = TABLE_SIZE;
    if (score <= high_scores[TABLE_SIZE - 1])
        return 0;
    while (rank > 1 && score > high_scores[rank - 2]) {
        high_scores[rank - 1] = high_scores[rank - 2];
        rank--;
    }
    high_scores[rank - 1] = score;
    return rank;
}
