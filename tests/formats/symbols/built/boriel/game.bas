DIM score AS UBYTE

FUNCTION twice(n AS UBYTE) AS UBYTE
    RETURN n * 2
END FUNCTION

SUB bonus()
    score = score + 1
END SUB

start:
score = twice(21)
bonus()
IF score = 0 THEN GOTO start
10 POKE 40000, score
